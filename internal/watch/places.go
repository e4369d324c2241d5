package watch

import (
	"errors"
	"fmt"
	"io/fs"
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
	return places{entries: map[string]bool{}, searched: map[string]bool{}, folders: map[string]bool{}}
}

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
	return scenario.IsScenarioFile(path) || event.Has(fsnotify.Create) && isFolder(path)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// listen watches the folders afresh, as a watch stays with a folder that is renamed and ends with one that is deleted.
func (w *watcher) listen() error {
	w.stopListening()
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	w.notifier = notifier
	for folder := range w.places.folders {
		err := notifier.Add(folder)
		// A folder may have gone since the scan, and one far above the project may be closed to this user.
		if errors.Is(err, fs.ErrNotExist) {
			delete(w.places.folders, folder)
		} else if err != nil && !errors.Is(err, fs.ErrPermission) && isFolder(folder) {
			return fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	return nil
}

func (w *watcher) stopListening() {
	if w.notifier != nil {
		_ = w.notifier.Close()
	}
}
