package harness

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/cannotfail"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Search bounds a search. The zero Search takes at most ten seconds and 1 GiB.
type Search struct {
	// Seed seeds the random runs, which are made only if the states do not fit.
	Seed uint64
	// Budget is the real time to spend.
	Budget time.Duration
	// Runs fixes the number of random runs. With no Budget, the result then
	// depends on neither the speed of the machine nor its number of cores.
	Runs int64
	// Memory caps the bytes that states take.
	Memory int64
	// Shard, from 1 to Shards, picks a part of the random runs.
	Shard, Shards int
	// Progress, if set, is called now and then.
	Progress func(Effort)
}

// Effort is how far a search got.
type Effort struct {
	States int64 `json:"states"`
	Depth  int   `json:"depth"` // every input of up to this many ticks has been tried
	Runs   int64 `json:"runs"`  // random ones
}

// Verdict is what a search says of an invariant.
type Verdict string

// The verdicts.
const (
	Proved   Verdict = "proved" // it holds in every state that the declared inputs can reach
	Violated Verdict = "violated"
	Unproven Verdict = "unproven"
)

// Finding is the verdict on one invariant. A tick that cannot be run, as with a
// division by zero or a panic, is a violated finding named "every tick can be run".
type Finding struct {
	Name     string   `json:"name"`
	Position Position `json:"position"`
	Verdict  Verdict  `json:"verdict"`
	Effort

	// For a violated one:
	Ticks    int    `json:"ticks,omitempty"`    // the counterexample's length
	Shortest bool   `json:"shortest,omitempty"` // no shorter one exists
	Text     string `json:"text,omitempty"`     // its story, the broken line and the tree
	File     string `json:"file,omitempty"`     // where Save put it

	replayHandle
	example *explore.Example
	stem    string
}

// replayHandle gives the command a counterexample to record for the viewer.
type replayHandle = handle.Handle[explore.Replayed]

// Exploration is what a search found.
type Exploration struct {
	Path string `json:"path"`
	// Inputs says what the search was allowed to choose. A proof covers no more.
	Inputs     string     `json:"inputs"`
	Invariants []*Finding `json:"invariants"`
	Effort
	// Complete says that every reachable state was visited.
	Complete bool `json:"complete"`
	// Faults is what is wrong with a tree that has no invariants to check: nodes
	// that can never run, and a way to run for ever with no action or timer under way.
	Faults   Problems `json:"faults"`
	Warnings Problems `json:"warnings"`
}

// Explore searches the world of a scenario file for the shortest way to break
// each invariant. Given a bare tree, it leaves every leaf free. When ctx ends it
// returns what it has. Its error is a [Problems].
//
// Bound Go code may hold state that a search cannot see, so with [Bind] it makes
// only random runs, and never says proved.
func Explore(ctx context.Context, path string, search Search, options ...Option) (*Exploration, error) {
	c := configure(options)
	file, err := c.LoadAny(path)
	switch {
	case err != nil:
	case file.NeedsGo:
		err = fmt.Errorf("%s needs Go code: search it from a Go test, with harness.Explore and harness.Bind", path)
	case search.Shard < 0 || search.Shard > search.Shards || search.Budget < 0 || search.Runs < 0 || search.Memory < 0:
		err = errors.New("a search's bounds cannot be negative, and its shard must be one of its shards")
	default:
		err = file.CanExplore()
	}
	if err != nil {
		return nil, problemsOf(path, err)
	}
	bounds := explore.Options{
		Seed: search.Seed, Budget: search.Budget, Runs: search.Runs, Memory: cmp.Or(search.Memory, 1<<30),
		Shard: search.Shard, Shards: search.Shards, Workers: min(c.workers(), file.MostAtOnce()),
	}
	if search.Budget == 0 && search.Runs == 0 {
		bounds.Budget = 10 * time.Second
	}
	if search.Progress != nil {
		bounds.Progress = func(stats explore.Stats) { search.Progress(Effort(stats)) }
	}
	return explorationOf(file, explore.File(ctx, file, bounds)), nil
}

func explorationOf(file *scenario.File, result *explore.Result) *Exploration {
	x := &Exploration{
		Path: file.Path, Inputs: explore.Inputs(file), Effort: Effort(result.Stats), Complete: result.Complete,
		Invariants: []*Finding{}, Faults: Problems{},
		Warnings: append(Problems{}, asProblems(file.Warnings, cannotfail.InSearch(file))...),
	}
	for _, found := range result.Findings {
		x.Invariants = append(x.Invariants, findingOf(file, found))
		if found.Example != nil {
			continue
		}
		where := ""
		if !found.Proved {
			where = " as far as the search got"
		}
		if warning := cannotfail.Deadline(found.Invariant, found.Deadline, where); warning != nil {
			x.Warnings = append(x.Warnings, problemAt(warning.Pos, "%s", warning.Message))
		}
	}
	for _, node := range result.NeedResets {
		const text = "%s runs only if the agent is reset; add 'reset: true' under 'explore' to search that"
		x.Warnings = append(x.Warnings, problemAt(file.Tree.Nodes[node].Pos, text, file.Tree.Title(node)))
	}
	const mostDoubts = 10 // a search that ends early leaves most of a big tree unreached
	for i, node := range result.Unreached {
		switch n, title := &file.Tree.Nodes[node], file.Tree.Title(node); {
		case !result.Complete && i >= mostDoubts:
		case !result.Complete && i == mostDoubts-1 && len(result.Unreached) > mostDoubts:
			x.Warnings = append(x.Warnings, problemAt(n.Pos, "%s and %d more never ran, as far as the search got", title, len(result.Unreached)-mostDoubts))
		case !result.Complete:
			x.Warnings = append(x.Warnings, problemAt(n.Pos, "%s never ran, as far as the search got", title))
		case file.Doc == nil && n.Can != 0 && slices.ContainsFunc(file.Tree.Nodes, func(n shape.Node) bool { return n.Duration > 0 }):
			// The user did not choose a bare tree's step, and another might reach the node.
			x.Warnings = append(x.Warnings, problemAt(n.Pos, "%s never runs when ticks are %v apart", title, file.Explore.Dts[0]))
		default:
			x.Faults = append(x.Faults, problemAt(n.Pos, "%s can never run", title))
		}
	}
	if result.Stuck != nil {
		x.Faults = append(x.Faults, stuckProblem(result.Stuck, result.StuckAgent))
	}
	return x
}

func stuckProblem(example *explore.Example, agent int) Problem {
	story := explain.Story{Steps: example.Scenario().Steps}
	w := example.Replay(story.Watch).World
	a, deepest, whose := w.Agents[agent], 0, "the tree"
	for node := range a.Nodes {
		if a.Nodes[node].Running {
			deepest = node
		}
	}
	if len(w.Agents) > 1 {
		whose = "agent " + source.Printable(a.Name)
	}
	stuck := problemAt(w.Tree.Nodes[deepest].Pos, "%s can get stuck: after %s, %s runs for ever with no action or timer under way",
		whose, prose.Count(example.Ticks(), "tick"), w.Tree.Title(deepest))
	stuck.Text += "\n" + prose.Indent(source.Safe(story.Text())+"\n\n"+explain.State(w, a), "  ")
	return stuck
}

func findingOf(file *scenario.File, found *explore.Finding) *Finding {
	f := &Finding{Verdict: Unproven, Effort: Effort(found.Stats), example: found.Example, stem: scenario.Stem(file.Path)}
	if found.Invariant != nil {
		f.Name, f.Position = found.Invariant.Name, positionOf(found.Invariant.Pos)
	}
	if found.Proved {
		f.Verdict = Proved
	}
	if found.Example == nil {
		return f
	}
	sc := found.Example.Scenario()
	story := explain.Story{Steps: sc.Steps, Cast: explain.CastOf(sc)}
	outcome := found.Example.Replay(story.Watch)
	f.replayHandle = handle.New(replayed(sc, outcome.Failure))
	f.Name, f.Verdict, f.Ticks, f.Shortest = sc.Name, Violated, found.Example.Ticks(), found.Example.Shortest
	f.Text = source.Safe(story.Text()) + "\n\n"
	if outcome.Failure == nil {
		f.Text += "It did not happen again when replayed: the Go code does not give the same run for the same inputs."
		return f
	}
	outcome.Failure.Step = 0
	f.Text += explain.Failure(outcome.World, outcome.Failure)
	if found.Invariant == nil {
		f.Position = positionOf(outcome.Failure.Misses[0].Pos)
	}
	return f
}

func replayed(sc *scenario.Scenario, failure *run.Failure) explore.Replayed {
	replay := explore.Replayed{Scenario: sc}
	if failure == nil {
		return replay
	}
	replay.Step = failure.Step
	replay.Message = failure.Misses[0].Message
	if failure.Agent != nil {
		replay.Agent = failure.Agent.Name
	}
	return replay
}

// Scenario returns the counterexample as the text of a scenario file to be kept
// in dir, or "" if there is none.
func (f *Finding) Scenario(dir string) string {
	if f.example == nil {
		return ""
	}
	return f.example.Text(dir)
}

// Save writes the counterexample, if there is one, into dir, and sets File. It
// never overwrites: if the name is taken by other content, it adds a number.
func (f *Finding) Save(dir string) error {
	text := f.Scenario(dir)
	if text == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for number, suffix := 2, ""; ; number, suffix = number+1, fmt.Sprint("-", number) {
		path := filepath.Join(dir, scenario.Slug(f.stem+"-"+scenario.Slug(f.Name))+suffix+".scenario.yaml")
		err := source.Create(path, text)
		if errors.Is(err, fs.ErrExist) {
			if there, readErr := (source.Disk{}).Read(path); readErr != nil || there.Text != text {
				continue
			}
		} else if err != nil {
			return err
		}
		f.File = path
		return nil
	}
}
