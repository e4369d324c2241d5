// Package watch works out which scenario files a saved file affects.
//
// [Run] keeps the version of every file that a scenario file reads, and listens to the folders of those files. An event
// from the system only says when to scan. The scan finds what has changed by comparing each file with its version, so
// a change whose event was lost is found by the next scan.
package watch

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/rehearse/rehearse/internal/scenario"
)

const (
	// settle is how long a save may take: editors write a file in several steps.
	settle = 80 * time.Millisecond
	// longestWait bounds the wait for changes that never settle.
	longestWait = time.Second
)

// Options says how to watch.
type Options struct {
	// Loader loads each scenario file, to learn what it reads.
	Loader scenario.Loader
	// WritesGoldens says that a rerun may write goldens. Those writes then cause no further rerun.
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
	w := watcher{
		Options: options,
		paths:   paths,
		working: working,
		rerun:   rerun,
	}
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
	working string // the path of the working folder
	rerun   func(paths []string)

	files    map[string]inputs // by scenario file
	places   places
	notifier *fsnotify.Watcher

	// Both timers are nil unless a scan is due. The first to fire starts it.
	settled <-chan time.Time // restarted by each event
	overdue <-chan time.Time // started by the first event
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

// lookSoon has the next scan wait until the events have stopped, or have gone on for too long.
func (w *watcher) lookSoon() {
	w.settled = w.After(settle)
	if w.overdue == nil {
		w.overdue = w.After(longestWait)
	}
}

// look scans, and reruns what has changed. It listens before it scans, so that no change falls between the two.
func (w *watcher) look() error {
	w.settled = nil
	w.overdue = nil
	if err := w.listen(); err != nil {
		return err
	}
	before := w.places
	affected := w.scan()
	if len(affected) > 0 {
		w.run(affected, affected)
	}
	if !before.sameFolders(w.places) {
		w.lookSoon() // to listen to the new folders
	}
	return nil
}

// run reruns some paths. If that may write goldens, it then takes new versions of the goldens of the scenario files
// under those paths, so that the writes do not count as changes.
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
