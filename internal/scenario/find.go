package scenario

import (
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Found is the scenario files under some paths.
type Found struct {
	Files   []string
	Folders []string // every folder that was searched
	Errors  source.Errors
	// Misnamed is the files that were passed over for their names, but seem meant as scenario files.
	Misnamed []string
}

// Find lists files as they are given, and searches folders for the names that
// wanted accepts. It passes over hidden folders and node_modules, and lists no file twice.
func Find(disk source.Disk, paths []string, wanted func(name string) bool) Found {
	f := finder{disk: disk, wanted: wanted, seen: map[string]bool{}}
	for _, path := range paths {
		f.addGiven(disk.Join(path))
	}
	// A misnamed file that was also given by name has not been passed over.
	f.Misnamed = slices.DeleteFunc(f.Misnamed, func(path string) bool { return !f.visit(path) })
	return f.Found
}

// finder is the state of one [Find].
type finder struct {
	Found
	disk   source.Disk
	wanted func(name string) bool
	seen   map[string]bool // by absolute path
}

// visit marks a path as seen, and reports whether it is new.
func (f *finder) visit(path string) (isNew bool) {
	path = source.Absolute(path)
	isNew = !f.seen[path]
	f.seen[path] = true
	return isNew
}

// addGiven lists a file whatever its name, or searches a folder.
func (f *finder) addGiven(path string) {
	info, err := f.disk.Stat(path)
	if err != nil {
		f.Errors.Add(source.Pos{}, f.disk.Explain(path, err))
		return
	}
	if !f.visit(path) {
		return
	}
	if info.IsDir() {
		f.search(path)
	} else {
		f.Files = append(f.Files, path)
	}
}

func (f *finder) search(dir string) {
	entries, err := f.disk.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) { // another run has just removed it
		return
	}
	if err != nil {
		f.Errors.Add(source.Pos{}, f.disk.Explain(dir, err))
	}
	f.Folders = append(f.Folders, dir)
	for _, entry := range entries {
		f.addEntry(dir, entry)
	}
}

func (f *finder) addEntry(dir string, entry fs.DirEntry) {
	name := entry.Name()
	if strings.HasPrefix(name, ".") || name == "node_modules" {
		return
	}
	path := f.disk.Join(dir, name)
	switch {
	case entry.IsDir():
		if f.visit(path) {
			f.search(path)
		}
	case f.wanted(name):
		if f.visit(path) {
			f.Files = append(f.Files, path)
		}
	case isMisnamed(f.disk, path):
		f.Misnamed = append(f.Misnamed, path)
	}
}
