// Package cycle finds the stretches of a list that only repeat what comes before them.
package cycle

const (
	maxPeriod = 200 // items
	// A cycle is worth folding if it comes round so many times again, and that hides so many items.
	fewestRepeats = 2
	fewestHidden  = 4
)

// Repeat says that the items from Start up to End are whole copies of the Period items before Start.
type Repeat struct{ Start, End, Period int }

// Times is how many copies there are.
func (r Repeat) Times() int { return (r.End - r.Start) / r.Period }

// Find returns the repeats in a list, in order. One lies within another's first period, or wholly apart from it.
func Find[K comparable](keys []K) []Repeat {
	numbers := map[K]int{}
	items := make([]int, len(keys))
	for i, key := range keys {
		if _, known := numbers[key]; !known {
			numbers[key] = len(numbers)
		}
		items[i] = numbers[key]
	}
	return findFrom(items, 0)
}

func findFrom(items []int, from int) []Repeat {
	var repeats []Repeat
	for from < len(items) {
		repeat, found := longestAt(items, from)
		if !found {
			from++
			continue
		}
		repeats = append(repeats, findFrom(items[:repeat.Start], from)...)
		repeats = append(repeats, repeat)
		from = repeat.End
	}
	return repeats
}

// longestAt finds the cycle that begins at an item and hides the most.
func longestAt(items []int, from int) (best Repeat, found bool) {
	for period := 1; period <= maxPeriod && from+period < len(items); period++ {
		start := from + period
		matched := 0
		for start+matched < len(items) && items[start+matched] == items[from+matched] {
			matched++
		}
		times := matched / period
		hidden := times * period
		if times >= fewestRepeats && hidden >= fewestHidden && hidden > best.End-best.Start {
			best = Repeat{Start: start, End: start + hidden, Period: period}
			found = true
		}
	}
	return best, found
}
