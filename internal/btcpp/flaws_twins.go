package btcpp

import (
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/source"
)

// Two keys are twins if one slip makes one of the other.
// Keys that are meant to differ often do so in a number or a lone letter, as pos_x and pos_y do. Those are no twins.
// Nor are words that rhyme, such as locked and docked.

const (
	shortestTwin = 4 // bytes of the longer key
	longestTwin  = 64
)

// twinIndex has the entries that may be written, under each text that dropping at most one letter of a key gives.
// Twins always have such a text in common.
type twinIndex map[blackboard.Place][]*entryMentions

func indexTwins(keys *keySurvey) twinIndex {
	index := twinIndex{}
	for _, e := range keys.entries {
		if e.has(creates | unknown) {
			for _, place := range shortened(e.place) {
				index[place] = append(index[place], e)
			}
		}
	}
	return index
}

func shortened(place blackboard.Place) []blackboard.Place {
	key := source.Fold(place.Key)
	places := []blackboard.Place{{Board: place.Board, Key: key}}
	for i := 0; i < len(key) && len(key) <= longestTwin; i++ {
		places = append(places, blackboard.Place{Board: place.Board, Key: key[:i] + key[i+1:]})
	}
	return places
}

// writtenTwinOf returns the entry that is likely meant in place of one that nothing is known to create, or nil.
func (index twinIndex) writtenTwinOf(e *entryMentions) *entryMentions {
	const mostToCompare = 16
	for _, place := range shortened(e.place) {
		for _, other := range index[place][:min(len(index[place]), mostToCompare)] {
			if areTwins(e.place.Key, other.place.Key) && isMeantFor(other, e) {
				return other
			}
		}
	}
	return nil
}

// isMeantFor reports whether what is written to one entry seems meant for the readers of its twin.
func isMeantFor(written, read *entryMentions) bool {
	isUnread := written.access == creates
	isPlural := written.place.Key+"s" == read.place.Key || read.place.Key+"s" == written.place.Key
	switch {
	case read.has(unknown):
		return isUnread && len(read.all) == 1
	case isPlural:
		return isUnread
	default:
		return true
	}
}

func areTwins(a, b string) bool {
	if a == b || max(len(a), len(b)) < shortestTwin {
		return false
	}
	if source.Fold(a) == source.Fold(b) {
		return true
	}
	at := 0
	for at < min(len(a), len(b)) && a[at] == b[at] {
		at++
	}
	inA, inB := withoutCommonEnd(a[at:], b[at:])
	isSwap := len(inA) == 2 && len(inB) == 2 && inA[0] == inB[1] && inA[1] == inB[0]
	isRhyme := at == 0 && len(inA) == 1 && len(inB) == 1
	isOneSlip := isSwap || len(inA) <= 1 && len(inB) <= 1 && !isRhyme
	isNumber := strings.ContainsFunc(inA+inB, unicode.IsDigit)
	return isOneSlip && !isNumber && (inA == "" || !isLoneLetter(a, at)) && (inB == "" || !isLoneLetter(b, at))
}

func withoutCommonEnd(a, b string) (restOfA, restOfB string) {
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a = a[:len(a)-1]
		b = b[:len(b)-1]
	}
	return a, b
}

// isLoneLetter reports whether a byte of a key is a word to itself, as in pos_x and posX.
func isLoneLetter(key string, at int) bool {
	isLower := func(i int) bool { return 0 <= i && i < len(key) && unicode.IsLower(rune(key[i])) }
	isUpper := func(i int) bool { return 0 <= i && i < len(key) && unicode.IsUpper(rune(key[i])) }
	beginsWord := !isUpper(at-1) && (!isLower(at-1) || isUpper(at))
	endsWord := !isLower(at+1) && (!isUpper(at+1) || isLower(at) || isLower(at+2))
	return beginsWord && endsWord
}
