package watch

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// inputs is what a scenario file reads, as it was when the file was last run.
type inputs struct {
	sources versions // the file itself, and its trees
	goldens versions
}

// scan returns the scenario files that are new or read a changed file, and notes the places that matter now.
func (w *watcher) scan() (affected []string) {
	w.places = newPlaces()
	w.places.addTrail(w.working)
	paths := w.enterWorkingFolder()
	found := scenario.Find(source.Disk{}, paths, scenario.IsScenarioFile)
	now := versions{}
	files := map[string]inputs{}
	for _, path := range found.Files {
		in, known := w.files[path]
		if !known || in.sources.differFrom(now) || in.goldens.differFrom(now) {
			in = w.readInputs(path, now)
			affected = append(affected, path)
		}
		files[path] = in
	}
	w.files = files
	w.notePlaces(paths, found.Folders)
	return affected
}

// notePlaces adds the paths that were given, the folders that were searched, and the inputs of every scenario file.
func (w *watcher) notePlaces(paths, searched []string) {
	for _, path := range paths {
		w.places.addTrail(path)
	}
	for _, folder := range searched {
		w.places.addSearched(folder)
	}
	for _, in := range w.files {
		w.places.addFiles(in.sources)
		w.places.addFiles(in.goldens)
	}
}

// enterWorkingFolder moves into the folder that now has the working folder's path. Otherwise the process would stay
// in a folder that was renamed or deleted, and relative paths would lead there.
// It returns the paths that can be searched: while the folder is missing, only the absolute ones.
func (w *watcher) enterWorkingFolder() []string {
	err := os.Chdir(w.working)
	if !errors.Is(err, fs.ErrNotExist) {
		return w.paths
	}
	return slices.DeleteFunc(slices.Clone(w.paths), func(path string) bool { return !filepath.IsAbs(path) })
}

// readInputs loads a scenario file to learn which files it reads, and takes their versions.
func (w *watcher) readInputs(path string, now versions) inputs {
	// The file's version is taken first, so that a save during the load counts as a change.
	in := inputs{sources: versions{path: now.get(path)}, goldens: versions{}}
	file, _ := w.Loader.Load(path) // the rerun reports its errors
	for _, read := range file.Sources {
		in.sources[read] = now.get(read)
	}
	for _, sc := range file.Scenarios {
		if sc.Golden != "" {
			distinct := scenario.DistinctGoldenPath(file.Disk, path, sc.Name)
			in.goldens[sc.Golden] = now.get(sc.Golden)
			in.goldens[distinct] = now.get(distinct)
		}
	}
	return in
}
