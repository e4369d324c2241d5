package scenario

import (
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Found is the scenario files under some paths.
type Found struct {
	Files   []string
	Folders []string // every folder that was searched
	Errors  source.Errors
}

// Find lists files as they are given, and searches folders for the names that
// wanted accepts. It passes over hidden folders and node_modules, and lists no file twice.
func Find(disk source.Disk, paths []string, wanted func(name string) bool) Found {
	var found Found
	seen := map[string]bool{}
	first := func(path string) bool {
		path = source.Absolute(path)
		defer func() { seen[path] = true }()
		return !seen[path]
	}
	var search func(dir string)
	search = func(dir string) {
		entries, err := disk.ReadDir(dir)
		if err != nil {
			found.Errors.Add(source.Pos{}, disk.Explain(dir, err))
		}
		found.Folders = append(found.Folders, dir)
		for _, entry := range entries {
			switch name, path := entry.Name(), disk.Join(dir, entry.Name()); {
			case strings.HasPrefix(name, ".") || name == "node_modules":
			case entry.IsDir() && first(path):
				search(path)
			case !entry.IsDir() && wanted(name) && first(path):
				found.Files = append(found.Files, path)
			}
		}
	}
	for _, path := range paths {
		path = disk.Join(path)
		switch info, err := disk.Stat(path); {
		case err != nil:
			found.Errors.Add(source.Pos{}, disk.Explain(path, err))
		case !first(path):
		case info.IsDir():
			search(path)
		default:
			found.Files = append(found.Files, path)
		}
	}
	return found
}
