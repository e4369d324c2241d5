package lint

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Loaded is what there is to lint.
type Loaded struct {
	Files []*scenario.File
	// Unchecked says which files cannot be checked through no fault in them, and why.
	Unchecked source.Errors
}

// Load reads the scenario files and trees at some paths. In folders, it takes a
// file for a tree only if it looks like one and no scenario file has read it.
// It returns the files that loaded, whatever the error.
func Load(base scenario.Loader, paths []string) (Loaded, error) {
	shared := base.Sharing()
	found := scenario.Find(shared.Disk, paths, mayHoldTree)
	l := loader{
		Loader:   shared,
		read:     map[string]bool{},
		errs:     found.Errors,
		reported: map[string]bool{},

		treesThatNeedGo: map[*source.Error][]string{},
	}
	scenarioFiles, trees := l.classify(found.Files, paths)
	for _, path := range scenarioFiles {
		l.loadScenarioFile(path)
	}
	l.loadTrees(slices.DeleteFunc(trees, func(path string) bool { return l.read[source.Absolute(path)] }))
	l.Unchecked = slices.DeleteFunc(l.Unchecked, l.isCheckedElsewhere)
	if l.foundNothing() {
		l.assumeGoCode()
	}
	if l.foundNothing() {
		l.reportNothingFound(paths)
	}
	return l.Loaded, l.errs.Err()
}

// loader is the state of one [Load].
type loader struct {
	Loaded
	scenario.Loader
	read     map[string]bool // by absolute path
	errs     source.Errors
	reported map[string]bool // the text of each of errs

	// treesThatNeedGo has the path of the tree's own file, for those entries of Unchecked that have one.
	treesThatNeedGo map[*source.Error][]string
}

// classify sorts out the files that were found. One that was given by name is never passed over.
func (l *loader) classify(found, given []string) (scenarioFiles, trees []string) {
	named := map[string]bool{}
	for _, path := range given {
		named[l.Disk.Join(path)] = true
	}
	for _, path := range found {
		kind, err := kindOfFile(l.Disk, path)
		switch {
		case kind == scenarioFile:
			scenarioFiles = append(scenarioFiles, path)
		case kind == treeFile || named[path]:
			trees = append(trees, path)
		case err != nil:
			l.Unchecked = append(l.Unchecked, &source.Error{Message: l.Disk.Explain(path, err).Error()})
		}
	}
	return scenarioFiles, trees
}

func (l *loader) loadScenarioFile(path string) {
	file, err := l.Load(path)
	if !file.NeedsGo {
		l.add(file, err)
		return
	}
	l.report(path, err)
	l.loadTreesOfGoFile(path)
}

// loadTrees loads bare trees. One that is a subtree of another is checked only as that uses it, with its ports.
func (l *loader) loadTrees(paths []string) {
	type loadedTree struct {
		file *scenario.File
		err  error
	}
	trees := make([]loadedTree, len(paths))
	for i, path := range paths {
		trees[i].file, trees[i].err = l.LoadTree(path)
	}
	// A tree reads more files than any of its subtrees, so this puts it before them.
	slices.SortStableFunc(trees, func(a, b loadedTree) int { return len(b.file.Sources) - len(a.file.Sources) })
	for _, tree := range trees {
		if !l.read[source.Absolute(tree.file.Path)] {
			l.add(tree.file, tree.err)
		}
	}
}

func (l *loader) add(file *scenario.File, err error) {
	l.markRead(file)
	l.report(file.Path, err)
	if err == nil {
		l.Files = append(l.Files, file)
	}
}

// markRead notes the files that a load read, so that none is linted again as a bare tree.
func (l *loader) markRead(file *scenario.File) {
	for _, path := range file.Sources {
		l.read[source.Absolute(path)] = true
	}
}

func (l *loader) foundNothing() bool { return len(l.Files) == 0 && len(l.errs) == 0 }

func (l *loader) reportNothingFound(paths []string) {
	where := strings.Join(paths, ", ")
	if len(l.read) == 0 {
		l.errs.Addf(source.Pos{}, "no tree or scenario file in %s", where)
	} else {
		l.errs.Addf(source.Pos{}, "nothing to check in %s: its trees need Go code", where)
	}
}

// report keeps a file's errors. The limit on errors is for each file, so that one file cannot hide another.
func (l *loader) report(path string, err error) {
	var errs source.Errors
	errs.Add(source.Pos{}, err)
	if errs.Full() {
		errs = append(errs, source.Errorf(source.Pos{}, "%s: %s", path, source.TooManyErrors))
	}
	for _, e := range errs {
		if !l.reported[e.Error()] {
			l.reported[e.Error()] = true
			l.errs = append(l.errs, e)
		}
	}
}
