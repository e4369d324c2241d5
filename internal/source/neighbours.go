package source

import (
	"slices"
	"strings"
	"sync"
)

// Listings remembers what is in folders, so that a folder is listed once however many files are
// missing from it. It does not see later changes, so it serves one load. The zero value is ready to use.
type Listings struct {
	mutex   sync.Mutex
	folders map[string]*listing
}

// listing is the names in a folder, sorted by their folded text and by its reverse. A typo leaves a
// name's start or its end alone, so the right name sorts close to the wrong one in one of the two orders.
type listing struct{ forwards, backwards []sortedName }

type sortedName struct{ sortKey, name string }

// neighbours returns the names in a folder that a missing name is to be compared with.
func (d Disk) neighbours(folder, name string) []string {
	l := d.listing(folder)
	folded := Fold(name)
	names := slices.Concat(namesAround(l.forwards, folded), namesAround(l.backwards, reversed(folded)))
	slices.Sort(names)
	return slices.Compact(names)
}

func (d Disk) listing(folder string) *listing {
	known := d.Listings
	if known == nil {
		return d.newListing(folder)
	}
	known.mutex.Lock()
	defer known.mutex.Unlock()
	if known.folders == nil {
		known.folders = map[string]*listing{}
	}
	if known.folders[folder] == nil {
		known.folders[folder] = d.newListing(folder)
	}
	return known.folders[folder]
}

func (d Disk) newListing(folder string) *listing {
	entries, _ := d.ReadDir(folder) // a folder that cannot be listed has nothing to suggest
	l := new(listing)
	for _, entry := range entries {
		folded := Fold(entry.Name())
		l.forwards = append(l.forwards, sortedName{sortKey: folded, name: entry.Name()})
		l.backwards = append(l.backwards, sortedName{sortKey: reversed(folded), name: entry.Name()})
	}
	slices.SortFunc(l.forwards, compareSortKeys)
	slices.SortFunc(l.backwards, compareSortKeys)
	return l
}

// namesAround returns a fixed number of names around the place of a sort key, or all if there are fewer.
func namesAround(sorted []sortedName, sortKey string) []string {
	const count = 40
	place, _ := slices.BinarySearchFunc(sorted, sortedName{sortKey: sortKey}, compareSortKeys)
	from := max(0, min(place-count/2, len(sorted)-count))
	to := min(from+count, len(sorted))
	var names []string
	for _, near := range sorted[from:to] {
		names = append(names, near.name)
	}
	return names
}

func compareSortKeys(a, b sortedName) int { return strings.Compare(a.sortKey, b.sortKey) }

func reversed(text string) string {
	characters := []rune(text)
	slices.Reverse(characters)
	return string(characters)
}
