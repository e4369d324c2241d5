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

// Load reads a scenario file, or all those in and below a folder.
//
// A file that does not load is returned too, with its Errors. So is a file whose name is nearly that of a scenario
// file: it has only a warning. The error, a [Problems], is for a path that cannot be read or has no scenario file.
func Load(path string, options ...Option) ([]*File, error) {
	found := configure(options).load([]string{path})
	files := slices.Concat(found.files, found.misnamed)
	if found.errors != nil {
		return files, found.errors
	}
	return files, nil
}

// loaded is what was found at some paths.
type loaded struct {
	files    []*File
	misnamed []*File  // nearly named like scenario files, and not read
	folders  []string // those that were searched
	errors   Problems // of the paths, and not of any file
}

const namingRule = "their names end in .scenario.yaml, .scenario.yml or .scenario.json"

func (c *config) load(paths []string) loaded {
	found := scenario.Find(c.Disk, paths, scenario.IsScenarioFile)
	all := loaded{
		folders: found.Folders,
		errors:  problemsOf("", found.Errors.Err()),
	}
	if len(found.Files) == 0 && all.errors == nil {
		where := strings.Join(paths, ", ")
		all.errors = Problems{problemAt(source.Pos{}, "no scenario file in %s: %s", where, namingRule)}
	}
	for _, path := range found.Misnamed {
		all.misnamed = append(all.misnamed, misnamedFile(path))
	}
	all.files = c.loadFiles(found.Files)
	return all
}

func misnamedFile(path string) *File {
	const text = "this was not run, as a folder's scenario files are found by name: %s"
	warning := problemAt(wholeFile(path), text, namingRule)
	return &File{Path: path, Warnings: Problems{warning}}
}

// loadFiles applies the filter last, so that it cannot change which golden a scenario has.
func (c *config) loadFiles(paths []string) []*File {
	loader := c.Sharing()
	files := parallel.Map(c.workers(), paths, func(path string) *File { return c.newFile(loader.Load(path)) })
	for _, f := range files {
		c.separateSlugs(f)
	}
	c.refuseSharedGoldens(files)
	for _, f := range files {
		if f.Errors != nil {
			f.Scenarios = nil
			f.Invariants = nil
		}
		if c.filter != nil {
			f.Scenarios = slices.DeleteFunc(f.Scenarios, func(s *Scenario) bool { return !c.filter(s) })
		}
	}
	return files
}

func (c *config) newFile(model *scenario.File, loadErr error) *File {
	f := &File{
		Path:   model.Path,
		Errors: problemsOf(model.Path, loadErr),
		model:  model,
		config: c,
	}
	if loadErr != nil {
		return f
	}
	f.NeedsGo = model.NeedsGo
	f.Warnings = loadWarnings(model)
	for _, sc := range model.Scenarios {
		f.Scenarios = append(f.Scenarios, &Scenario{
			Name:     sc.Name,
			Tags:     sc.Tags,
			Position: positionOf(sc.Pos),
			NeedsGo:  model.NeedsGo,
			model:    sc,
			config:   c,
		})
	}
	for _, invariant := range model.Invariants {
		f.Invariants = append(f.Invariants, Invariant{Name: invariant.Name, Position: positionOf(invariant.Pos)})
	}
	return f
}
