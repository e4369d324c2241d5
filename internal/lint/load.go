package lint

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Load reads the scenario files and trees at some paths. In folders, it takes a
// file for a tree only if it looks like one and no scenario file has read it.
// It returns the files that loaded, whatever the error.
func Load(paths []string) ([]*scenario.File, error) {
	var loader scenario.Loader
	found := scenario.Find(loader.Disk, paths, func(name string) bool {
		return slices.Contains([]string{".json", ".yaml", ".yml", ".xml"}, strings.ToLower(filepath.Ext(name)))
	})
	var files []*scenario.File
	var ofGoCode []string
	errs, read := found.Errors, map[string]bool{}
	load := func(path string) {
		file, err := loader.LoadAny(path)
		for _, name := range file.Sources {
			read[filepath.Clean(name)] = true
		}
		if errs.Add(source.Pos{}, err); err == nil && !file.NeedsGo {
			files = append(files, file)
		} else if err == nil && file.Doc.Lookup("tree").Value != nil {
			ofGoCode = append(ofGoCode, loader.Disk.Beside(path, file.Doc.Lookup("tree").Value.Text))
		}
	}
	for _, path := range found.Files {
		if scenario.IsScenarioFile(path) {
			load(path)
		}
	}
	// Such a tree may have types and subtrees that only the Go code knows, so it is no error if it does not load.
	for _, path := range ofGoCode {
		if tree, err := loader.LoadTree(path); err == nil && !read[path] {
			files = append(files, tree)
		}
		read[path] = true
	}
	for _, path := range found.Files {
		named := slices.ContainsFunc(paths, func(given string) bool { return filepath.Clean(given) == path })
		if !read[path] && (named || looksLikeTree(loader.Disk, path)) {
			load(path)
		}
	}
	switch where := strings.Join(paths, ", "); {
	case len(read)+len(errs) == 0:
		errs.Addf(source.Pos{}, "no tree or scenario file in %s", where)
	case len(files)+len(errs) == 0:
		errs.Addf(source.Pos{}, "nothing to check in %s: its trees need Go code", where)
	}
	return files, errs.Err()
}

var xmlTree = regexp.MustCompile(`<BehaviorTree\b`)

func looksLikeTree(disk source.Disk, path string) bool {
	text, err := disk.Read(path)
	if err != nil {
		return false
	}
	if strings.EqualFold(filepath.Ext(path), ".xml") {
		return xmlTree.MatchString(text.Text)
	}
	root := doc.Parse(text, new(source.Errors))
	return root != nil && root.Lookup("type").Key != nil && (root.Lookup("children").Key != nil || root.Lookup("child").Key != nil)
}
