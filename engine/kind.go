package engine

import (
	"slices"
	"strings"
)

type kind uint8

const (
	kindCondition kind = iota
	kindAction
	kindWait
	kindParallel
	kindRepeat
	kindRetry
	kindCooldown
	kindTimeout
	kindFinally
	kindChance
	kindSequence
	kindSelector
	kindReactiveSequence
	kindReactiveSelector
	kindInvert
	kindSucceed
	kindSubtree // only in data
	kindCustom
)

// form is how a kind is written in data.
type form struct {
	name     string
	required []string
	optional []string
}

var forms = [kindCustom]form{
	kindCondition:        {"condition", []string{"name"}, nil},
	kindAction:           {"action", []string{"name"}, nil},
	kindWait:             {"wait", []string{"ms"}, nil},
	kindParallel:         {"parallel", []string{"children"}, []string{"succeed", "fail"}},
	kindRepeat:           {"repeat", []string{"times", "child"}, nil},
	kindRetry:            {"retry", []string{"times", "child"}, nil},
	kindCooldown:         {"cooldown", []string{"ms", "child"}, nil},
	kindTimeout:          {"timeout", []string{"ms", "child"}, nil},
	kindFinally:          {"finally", []string{"cleanup", "child"}, nil},
	kindChance:           {"chance", []string{"p", "child"}, nil},
	kindSequence:         {"sequence", []string{"children"}, nil},
	kindSelector:         {"selector", []string{"children"}, nil},
	kindReactiveSequence: {"reactiveSequence", []string{"children"}, []string{"haltFirst"}},
	kindReactiveSelector: {"reactiveSelector", []string{"children"}, []string{"haltFirst"}},
	kindInvert:           {"invert", []string{"child"}, nil},
	kindSucceed:          {"succeed", []string{"child"}, nil},
	kindSubtree:          {"tree", []string{"name"}, nil},
}

// kindOf reads a type's name in any letter case. Any other name is a custom type's.
func kindOf(name string) kind {
	name = fold(name)
	for k := range kindCustom {
		if strings.EqualFold(forms[k].name, name) {
			return k
		}
	}
	return kindCustom
}

func fold(word string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(word, "-", ""), "_", ""))
}

// needs reports whether a built-in kind must have the key.
func (k kind) needs(key string) bool {
	return k != kindCustom && slices.Contains(forms[k].required, key)
}

func (k kind) reactive() bool { return k == kindReactiveSequence || k == kindReactiveSelector }

// goesOn is the answer on which a sequence or selector moves to its next child.
func (k kind) goesOn() Status {
	switch k {
	case kindSequence, kindReactiveSequence:
		return Success
	case kindSelector, kindReactiveSelector:
		return Failure
	default:
		return 0
	}
}

// passOn is what a junction answers when the child that ends its walk answers s.
func (k kind) passOn(s Status) Status {
	switch {
	case s == Running || s == 0:
		return s
	case k == kindInvert:
		return statusOf(s == Failure)
	case k == kindSucceed:
		return Success
	default:
		return s
	}
}
