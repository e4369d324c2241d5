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

	model  *scenario.Scenario
	config *config
}

// Invariant is one invariant of a file.
type Invariant struct {
	Name     string
	Position Position
}

// Load reads a scenario file, or all those in and below a folder. A file that
// does not load is returned too, with its Errors. The error, a [Problems], is
// for a path that cannot be read or has no scenario file.
func Load(path string, options ...Option) ([]*File, error) {
	files, _, problems := configure(options).load([]string{path})
	if problems != nil {
		return files, problems
	}
	return files, nil
}

func (c *config) load(paths []string) (files []*File, folders []string, problems Problems) {
	found := scenario.Find(c.Disk, paths, scenario.IsScenarioFile)
	problems = problemsOf("", found.Errors.Err())
	if len(found.Files) == 0 && problems == nil {
		problems = Problems{problemAt(source.Pos{},
			"no scenario file in %s: their names end in .scenario.yaml, .scenario.yml or .scenario.json", strings.Join(paths, ", "))}
	}
	loader := c.Loader
	loader.Disk.Listings = new(source.Listings)
	files = parallel.Map(c.workers(), found.Files, func(path string) *File { return c.newFile(loader.Load(path)) })
	c.refuseSharedGoldens(files)
	for _, f := range files {
		if c.filter != nil {
			f.Scenarios = slices.DeleteFunc(f.Scenarios, func(s *Scenario) bool { return !c.filter(s) })
		}
	}
	return files, found.Folders, problems
}

func (c *config) newFile(model *scenario.File, err error) *File {
	f := &File{Path: model.Path, model: model, config: c, Errors: problemsOf(model.Path, err)}
	if err != nil {
		return f
	}
	f.Warnings = problemsOf(model.Path, model.Warnings.Err())
	for _, sc := range model.Scenarios {
		f.Scenarios = append(f.Scenarios, &Scenario{sc.Name, sc.Tags, positionOf(sc.Pos), sc, c})
	}
	for _, inv := range model.Invariants {
		f.Invariants = append(f.Invariants, Invariant{inv.Name, positionOf(inv.Pos)})
	}
	return f
}
