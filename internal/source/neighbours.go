package source

import (
	"slices"
	"strings"
	"sync"
)

// Listings remembers what folders hold, so that a folder is listed once however many files are
// missing from it. It does not see later changes, so it serves one load. The zero value is ready to use.
type Listings struct {
	mutex   sync.Mutex
	folders map[string]*listing
}

// listing is the names in a folder. A slip leaves a name's start or its end
// alone, so the right name sorts close to the wrong one in one of two orders.
type listing struct{ forwards, backwards []sortedName }

type sortedName struct{ key, name string }

// neighbours returns the names in a folder that a missing name is to be compared with.
func (d Disk) neighbours(folder, name string) []string {
	l := d.listing(folder)
	key := Fold(name)
	names := slices.Concat(namesAround(l.forwards, key), namesAround(l.backwards, reversed(key)))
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
		key := Fold(entry.Name())
		l.forwards = append(l.forwards, sortedName{key, entry.Name()})
		l.backwards = append(l.backwards, sortedName{reversed(key), entry.Name()})
	}
	slices.SortFunc(l.forwards, compareKeys)
	slices.SortFunc(l.backwards, compareKeys)
	return l
}

// namesAround returns a fixed number of names about the place where a key would be, or all if there are fewer.
func namesAround(sorted []sortedName, key string) []string {
	const most = 40
	place, _ := slices.BinarySearchFunc(sorted, sortedName{key: key}, compareKeys)
	from := max(0, min(place-most/2, len(sorted)-most))
	var names []string
	for _, near := range sorted[from:min(from+most, len(sorted))] {
		names = append(names, near.name)
	}
	return names
}

func compareKeys(a, b sortedName) int { return strings.Compare(a.key, b.key) }

func reversed(text string) string {
	characters := []rune(text)
	slices.Reverse(characters)
	return string(characters)
}
