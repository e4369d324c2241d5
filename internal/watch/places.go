package watch

import (
	"maps"
	"os"
	"path/filepath"

	"github.com/fsnotify/fsnotify"

	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/scenario"
)

// places is where a change can matter. Its paths are absolute, and their folders are free of links.
type places struct {
	entries  map[string]bool // the files that are read, and each folder and link on the way to them
	searched map[string]bool // the folders in which a new scenario file would be found
	folders  map[string]bool // those to watch: a watch on a file would end when an editor replaces it
}

func newPlaces() places {
	return places{
		entries:  map[string]bool{},
		searched: map[string]bool{},
		folders:  map[string]bool{},
	}
}

// addTrail adds a file, and each folder and link on the way to it.
func (p places) addTrail(path string) {
	for _, entry := range links.Trail(path) {
		if p.entries[entry] {
			continue
		}
		p.entries[entry] = true
		if folder := filepath.Dir(entry); isFolder(folder) {
			p.folders[folder] = true
		}
	}
}

func (p places) addFiles(files versions) {
	for path := range files {
		p.addTrail(path)
	}
}

func (p places) addSearched(folder string) {
	folder = links.Resolve(folder)
	p.entries[folder] = true
	p.searched[folder] = true
	p.folders[folder] = true
}

func (p places) sameFolders(other places) bool { return maps.Equal(p.folders, other.folders) }

// concern is false for an event that can affect no scenario file, such as a write to a log or a report.
func (p places) concern(event fsnotify.Event) bool {
	path := filepath.Clean(event.Name)
	switch {
	case event.Op == fsnotify.Chmod:
		return false
	case p.entries[path]:
		return true
	case !p.searched[filepath.Dir(path)]:
		return false
	}
	if scenario.IsScenarioFile(path) {
		return true
	}
	return event.Has(fsnotify.Create) && isFolder(path) // a new folder may have scenario files
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
