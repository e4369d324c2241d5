// Package watch works out which scenario files a saved file affects.
package watch

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"github.com/fsnotify/fsnotify"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// settle is how long a save may take: editors write a file in several steps.
const settle = 80 * time.Millisecond

// Run calls rerun with the paths themselves, and then, until ctx ends, with the
// scenario files under them that each change affects.
func Run(ctx context.Context, paths []string, rerun func(paths []string)) error {
	notifier, err := fsnotify.NewWatcher()
	if err != nil {
		return fmt.Errorf("cannot watch files: %w", err)
	}
	defer func() { _ = notifier.Close() }()
	w := watcher{Watcher: notifier, paths: paths, inputs: map[string][]string{}}
	if _, err := w.update(nil); err != nil {
		return err
	}
	rerun(paths)
	changed := map[string]bool{}
	var settled <-chan time.Time
	for {
		select {
		case <-ctx.Done():
			return nil
		case err := <-w.Errors:
			return fmt.Errorf("cannot watch files: %w", err)
		case event := <-w.Events:
			if event.Op != fsnotify.Chmod {
				changed[source.Absolute(event.Name)], settled = true, time.After(settle)
			}
		case <-settled:
			affected, err := w.update(changed)
			if clear(changed); err != nil {
				return err
			}
			if len(affected) > 0 {
				rerun(affected)
			}
		}
	}
}

type watcher struct {
	*fsnotify.Watcher
	paths  []string
	inputs map[string][]string // by scenario file: all that it reads, itself included
}

// update returns the scenario files that are new or read a changed file, and watches what they read now.
// It watches folders, as many editors save by putting a new file in the old one's place.
func (w *watcher) update(changed map[string]bool) (affected []string, err error) {
	var loader scenario.Loader
	found := scenario.Find(loader.Disk, w.paths, scenario.IsScenarioFile)
	folders := found.Folders
	for _, path := range found.Files {
		if inputs, known := w.inputs[path]; known && !slices.ContainsFunc(inputs, func(input string) bool { return changed[input] }) {
			continue
		}
		file, _ := loader.Load(path) // the rerun reports its errors
		inputs := file.Sources
		for _, sc := range file.Scenarios {
			if sc.Golden != "" {
				inputs = append(inputs, sc.Golden)
			}
		}
		for i, input := range inputs {
			inputs[i], folders = source.Absolute(input), append(folders, filepath.Dir(input))
		}
		w.inputs[path], affected = inputs, append(affected, path)
	}
	for _, folder := range folders {
		if _, missing := loader.Disk.Stat(folder); missing != nil {
			continue
		}
		if err := w.Add(source.Absolute(folder)); err != nil {
			return nil, fmt.Errorf("cannot watch %s: %w", folder, err)
		}
	}
	return affected, nil
}
