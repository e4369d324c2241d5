package watch

import (
	"errors"
	"fmt"
	"io/fs"

	"github.com/fsnotify/fsnotify"
)

// listen drops all watches and makes new ones.
// An old watch would follow a folder that is renamed, and end with one that is deleted.
func (w *watcher) listen() error {
	w.stopListening()
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	w.notifier = notifier
	for folder := range w.places.folders {
		err := notifier.Add(folder)
		switch {
		case errors.Is(err, fs.ErrNotExist): // the folder has gone since the scan
			delete(w.places.folders, folder)
		case errors.Is(err, fs.ErrPermission):
			// A folder far above the project may be closed to this user.
		case err != nil && isFolder(folder):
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
