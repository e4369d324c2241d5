package harness

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// File is a scenario file.
type File struct {
	Path       string
	Scenarios  []*Scenario
	Invariants []Invariant
	// NeedsGo says that the file has "go: true" and no Go code is bound, so nothing in it can be checked.
	NeedsGo bool
	// Errors is why the file did not load. It then has no scenarios.
	Errors   Problems
	Warnings Problems

	model  *scenario.File
	config *config
}

// Scenario is one scenario of a file.
type Scenario struct {
	Name     string
	Tags     []string
	Position Position
	NeedsGo  bool // as its file does; it is then skipped

	model  *scenario.Scenario
	config *config
}

// Invariant is one invariant of a file.
type Invariant struct {
	Name     string
	Position Position
}

// Load reads a scenario file, or all those in and below a folder. A file that
// does not load is returned too, with its Errors, and so is one that is nearly
// named like a scenario file, with only a warning. The error, a [Problems], is
// for a path that cannot be read or has no scenario file.
func Load(path string, options ...Option) ([]*File, error) {
	found := configure(options).load([]string{path})
	files := slices.Concat(found.files, found.misnamed)
	if found.errors != nil {
		return files, found.errors
	}
	return files, nil
}

// loaded is what lies at some paths.
type loaded struct {
	files    []*File
	misnamed []*File
	folders  []string
	errors   Problems // of the paths, and not of any file
}

const scenarioNames = "their names end in .scenario.yaml, .scenario.yml or .scenario.json"

func (c *config) load(paths []string) loaded {
	found := scenario.Find(c.Disk, paths, scenario.IsScenarioFile)
	all := loaded{folders: found.Folders, errors: problemsOf("", found.Errors.Err())}
	if len(found.Files) == 0 && all.errors == nil {
		all.errors = Problems{problemAt(source.Pos{}, "no scenario file in %s: %s", strings.Join(paths, ", "), scenarioNames)}
	}
	for _, path := range found.Misnamed {
		const text = "this was not run, as a folder's scenario files are found by name: %s"
		warning := problemAt(source.Pos{File: source.NewFile(path, "")}, text, scenarioNames)
		all.misnamed = append(all.misnamed, &File{Path: path, Warnings: Problems{warning}})
	}
	loader := c.Sharing()
	all.files = parallel.Map(c.workers(), found.Files, func(path string) *File { return c.newFile(loader.Load(path)) })
	c.refuseSharedGoldens(all.files)
	for _, f := range all.files {
		if c.filter != nil {
			f.Scenarios = slices.DeleteFunc(f.Scenarios, func(s *Scenario) bool { return !c.filter(s) })
		}
	}
	return all
}

func (c *config) newFile(model *scenario.File, err error) *File {
	f := &File{Path: model.Path, model: model, config: c, Errors: problemsOf(model.Path, err)}
	if err != nil {
		return f
	}
	f.NeedsGo = model.NeedsGo
	f.Warnings = warningsOf(model)
	for _, sc := range model.Scenarios {
		f.Scenarios = append(f.Scenarios, &Scenario{sc.Name, sc.Tags, positionOf(sc.Pos), f.NeedsGo, sc, c})
	}
	for _, inv := range model.Invariants {
		f.Invariants = append(f.Invariants, Invariant{inv.Name, positionOf(inv.Pos)})
	}
	return f
}
