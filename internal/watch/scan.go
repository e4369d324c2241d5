package watch

import (
	"crypto/sha256"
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
			in = readInputs(path, now)
			affected = append(affected, path)
		}
		files[path] = in
	}
	w.files = files
	for _, path := range paths {
		w.places.addTrail(path)
	}
	for _, folder := range found.Folders {
		w.places.addSearched(folder)
	}
	for _, in := range files {
		w.places.addFiles(in.sources)
		w.places.addFiles(in.goldens)
	}
	return affected
}

// enterWorkingFolder returns the paths that can be searched: while the folder is missing, only the absolute ones.
// A process stays in a folder that is renamed or deleted, and relative paths would lead there.
func (w *watcher) enterWorkingFolder() []string {
	err := os.Chdir(w.working)
	if !errors.Is(err, fs.ErrNotExist) {
		return w.paths
	}
	return slices.DeleteFunc(slices.Clone(w.paths), func(path string) bool { return !filepath.IsAbs(path) })
}

func readInputs(path string, now versions) inputs {
	// The file's version is taken first, so that a save during the load counts as a change.
	in := inputs{sources: versions{path: now.get(path)}, goldens: versions{}}
	file, _ := scenario.Loader{}.Load(path) // the rerun reports its errors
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

// version is a file at one moment. Its text counts, as two quick saves can have one modification time.
type version struct {
	info fs.FileInfo // nil for a missing file
	hash [sha256.Size]byte
}

func versionOf(path string) version {
	info, err := os.Stat(path)
	if err != nil {
		return version{}
	}
	v := version{info: info}
	if file, err := (source.Disk{}).Read(path); err == nil {
		v.hash = sha256.Sum256([]byte(file.Text))
	}
	return v
}

func (v version) equal(other version) bool {
	if v.info == nil || other.info == nil {
		return v.info == other.info
	}
	return v.hash == other.hash && v.info.ModTime().Equal(other.info.ModTime()) && os.SameFile(v.info, other.info)
}

// versions holds files by path.
type versions map[string]version

// get reads a file only the first time that it is asked for.
func (vs versions) get(path string) version {
	v, known := vs[path]
	if !known {
		v = versionOf(path)
		vs[path] = v
	}
	return v
}

func (vs versions) differFrom(now versions) bool {
	for path, v := range vs {
		if !v.equal(now.get(path)) {
			return true
		}
	}
	return false
}
