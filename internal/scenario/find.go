package scenario

import (
	"errors"
	"io/fs"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// Found is the scenario files under some paths.
type Found struct {
	Files   []string
	Folders []string // every folder that was searched
	Errors  source.Errors
	// Misnamed is the files that were passed over, though they are nearly named like a scenario file and look like one.
	Misnamed []string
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
		if errors.Is(err, fs.ErrNotExist) { // another run has just removed it
			return
		}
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
			case !entry.IsDir() && !wanted(name) && isMisnamed(disk, path):
				found.Misnamed = append(found.Misnamed, path)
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
	found.Misnamed = slices.DeleteFunc(found.Misnamed, func(path string) bool { return !first(path) })
	return found
}

var (
	// Backups, such as .yaml.bak and .yaml~, are meant to be passed over.
	nearExtension = regexp.MustCompile(`(?i)\.(y[a-z]{1,3}|js[a-z]{2}.?|txt|s[a-z]+ios?)\s*$`)
)

// isMisnamed reads only the files whose names come close, as a game has thousands of others.
func isMisnamed(disk source.Disk, path string) bool {
	name := strings.ToLower(filepath.Base(path))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	nearWord := func(word string) bool {
		return strings.Contains(word, "scenario") || levenshtein.Distance(word, "scenario", nil) <= 2
	}
	if !nearExtension.MatchString(name) || !slices.ContainsFunc(words, nearWord) {
		return false
	}
	if info, err := disk.Stat(path); err != nil || !info.Mode().IsRegular() {
		return false
	}
	candidate, err := format.ReadCandidate(disk, path)
	return err == nil && (Recognises(candidate) || hasSteps(candidate))
}

// hasSteps finds a file for a tree that is built in Go, which needs no other key than its scenarios.
func hasSteps(c format.Candidate) bool {
	return c.Has("scenarios") && slices.ContainsFunc(c.Map.Lookup("scenarios").Value.Each(), func(sc *doc.Value) bool {
		return sc.Lookup("steps").Key != nil
	})
}
