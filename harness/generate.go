package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/generate"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Generation says where a generated suite is to be kept, and how hard to try.
type Generation struct {
	// Out is the scenario file. By default it is <stem>.generated.scenario.yaml, beside the input.
	Out string
	// Effort gives each search so many times its usual work. 0 is 1.
	Effort int
	// Progress, if set, is called now and then.
	Progress func(stage string, done, total int)
}

// Generated is a scenario file that records what a tree does.
type Generated struct {
	Path string `json:"path"` // where it is to be kept
	Text string `json:"-"`    // "" if no scenario is lacking
	// Inputs says what the searches were allowed to choose.
	Inputs    string   `json:"inputs"`
	Scenarios []string `json:"scenarios"` // their names
	Outcomes  Goals    `json:"outcomes"`  // those that coverage counts
	Mutants   Goals    `json:"mutants"`
	Warnings  Problems `json:"warnings"`

	treesHandle
}

// treesHandle gives the command the input's trees, to sum up the goals by branch.
type treesHandle = handle.Handle[[]*shape.Tree]

// Goals says what has become of some things that a suite should reach or notice.
type Goals struct {
	Total     int `json:"total"`
	Met       int `json:"met"`        // by the new scenarios, or by the input's own
	MetBefore int `json:"met_before"` // by the input's own
	// Impossible is those that the declared inputs are proved not to meet, and Open those on which the work ran out.
	Impossible []Goal `json:"impossible"`
	Open       []Goal `json:"open"`
}

// Goal is an outcome or a mutant of a node.
type Goal struct {
	Position Position `json:"position"`
	Label    string   `json:"label"`
	What     string   `json:"what"` // as in "halted" or "drop child 2 (flee)"
}

// Generate makes a small suite that reaches every outcome which the declared inputs can reach, and kills every mutant
// that they can kill. For a bare tree every leaf is free, with resets. For a file that has scenarios, which must pass,
// it makes only what they lack. It writes nothing: see [Generated.Save]. Its error is a [Problems].
//
// The same input gives the same text, unless ctx ends early. It then returns what it has.
func Generate(ctx context.Context, path string, how Generation, options ...Option) (*Generated, error) {
	c := configure(options)
	out := cmp.Or(how.Out, filepath.Join(filepath.Dir(path), scenario.Stem(path)+".generated.scenario.yaml"))
	input, err := generate.Load(c.Loader, path, out)
	if err == nil {
		err = checkCanSearch(path, input.File, Search{Runs: int64(how.Effort)})
	}
	if _, statErr := c.Disk.Stat(out); err == nil && statErr == nil {
		err = existsAlready(out)
	}
	if err != nil {
		return nil, problemsOf(path, err)
	}
	if how.Progress == nil {
		how.Progress = func(string, int, int) {}
	}
	workers := min(c.workers(), input.File.MostAtOnce())
	bounds := generate.Options{Effort: max(1, how.Effort), Workers: workers, Progress: how.Progress}
	suite := generate.File(ctx, input.File, bounds)
	g := generatedOf(input, suite)
	g.Path = out
	if g.Text, err = input.Text(suite); err != nil {
		return nil, problemsOf(path, err)
	}
	return g, nil
}

func existsAlready(path string) error {
	return fmt.Errorf("%s exists already, and generate never overwrites", path)
}

func generatedOf(input *generate.Input, suite generate.Suite) *Generated {
	none := Goals{Impossible: []Goal{}, Open: []Goal{}}
	g := &Generated{Inputs: explore.Inputs(input.File), Scenarios: []string{}, Outcomes: none, Mutants: none}
	var trees []*shape.Tree
	for _, role := range input.File.Roles {
		trees = append(trees, role.Tree)
	}
	g.treesHandle = handle.New(trees)
	g.Warnings = Problems{}
	for _, warning := range input.Warnings {
		g.Warnings = append(g.Warnings, problemOf(warning))
	}
	for _, sc := range suite.Scenarios {
		g.Scenarios = append(g.Scenarios, sc.Name)
	}
	for _, o := range suite.Outcomes {
		n := &o.Tree.Nodes[o.Node]
		g.Outcomes.add(Goal{Position: positionOf(n.Pos), Label: n.Label, What: o.Which.Words()[0]}, o.Fate)
	}
	for _, m := range suite.Mutants {
		g.Mutants.add(Goal{Position: positionOf(m.Pos), Label: m.Label, What: m.Change}, m.Fate)
	}
	return g
}

func (g *Goals) add(goal Goal, fate generate.Fate) {
	g.Total++
	switch fate {
	case generate.Open:
		g.Open = append(g.Open, goal)
	case generate.Impossible:
		g.Impossible = append(g.Impossible, goal)
	case generate.MetBefore:
		g.MetBefore++
		g.Met++
	case generate.Met:
		g.Met++
	}
}

// Save writes the file, if it has any scenario, and makes its folder. It never overwrites.
func (g *Generated) Save() error {
	if g.Text == "" {
		return nil
	}
	err := os.MkdirAll(filepath.Dir(g.Path), 0o755)
	if err == nil {
		err = source.Create(g.Path, g.Text)
	}
	if errors.Is(err, fs.ErrExist) {
		return existsAlready(g.Path)
	}
	return err
}
