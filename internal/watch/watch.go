// Package watch works out which scenario files a saved file affects.
//
// An event from the system says only when to look. What has changed is found by
// comparing each file with how it was, so no change depends on a single event.
package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// settle is how long a save may take: editors write a file in several steps.
	settle = 80 * time.Millisecond
	// longestWait bounds the wait for changes that never settle.
	longestWait = time.Second
)

// Options says how to watch.
type Options struct {
	// WritesGoldens says that a rerun may write goldens. That is then no reason for another.
	WritesGoldens bool
	// After is time.After, if nil.
	After func(time.Duration) <-chan time.Time
}

// Run calls rerun with the paths themselves, and then, until ctx ends, with the
// scenario files under them that each change affects.
// If another folder takes the place of the working folder, the process moves into it.
func Run(ctx context.Context, paths []string, options Options, rerun func(paths []string)) error {
	working, err := os.Getwd()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	if options.After == nil {
		options.After = time.After
	}
	w := watcher{Options: options, paths: paths, working: working, rerun: rerun}
	defer w.stopListening()
	affected := w.scan()
	if err := w.listen(); err != nil {
		return err
	}
	w.run(paths, affected)
	w.lookSoon() // a file may have changed before its folder was watched
	return w.loop(ctx)
}

type watcher struct {
	Options
	paths   []string
	working string
	rerun   func(paths []string)

	files    map[string]inputs // by scenario file
	places   places
	notifier *fsnotify.Watcher

	settled, overdue <-chan time.Time // nil unless a look is due
}

func (w *watcher) loop(ctx context.Context) error {
	for {
		var err error
		select {
		case <-ctx.Done():
			return nil
		case event := <-w.notifier.Events:
			if w.places.concern(event) {
				w.lookSoon()
			}
		case lost := <-w.notifier.Errors:
			if !errors.Is(lost, fsnotify.ErrEventOverflow) {
				return fmt.Errorf("cannot watch files: %w", lost)
			}
			w.lookSoon()
		case <-w.settled:
			err = w.look()
		case <-w.overdue:
			err = w.look()
		}
		if err != nil {
			return err
		}
	}
}

func (w *watcher) lookSoon() {
	w.settled = w.After(settle)
	if w.overdue == nil {
		w.overdue = w.After(longestWait)
	}
}

// look reruns what has changed. It listens before it scans, so that no change falls between the two.
func (w *watcher) look() error {
	w.settled, w.overdue = nil, nil
	if err := w.listen(); err != nil {
		return err
	}
	before := w.places
	affected := w.scan()
	if len(affected) > 0 {
		w.run(affected, affected)
	}
	if !before.sameFolders(w.places) {
		w.lookSoon()
	}
	return nil
}

// run reruns some paths, which stand for some scenario files.
func (w *watcher) run(paths, files []string) {
	w.rerun(paths)
	if !w.WritesGoldens {
		return
	}
	for _, file := range files {
		goldens := w.files[file].goldens
		for path := range goldens {
			goldens[path] = versionOf(path)
		}
	}
}
