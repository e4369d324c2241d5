package replay

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	runner "github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

const (
	header = "Written by rehearse replay. It plays a recorded run, so a bug in that run is a passing check here.\n" +
		"Point 'tree' at a mended tree to see what that would have done."
	leavesComment = "What each leaf answers until a step says otherwise."
)

// write makes the shortest scenario that gives the run.
func (r *run) write() (*Replay, error) {
	replay := &Replay{Tree: r.tree, Parting: r.parting, Files: []File{r.treeFile}, Notes: r.notes}
	if len(r.beats) == r.leadIn {
		return replay, nil
	}
	replay.First = r.beats[r.leadIn].now
	replay.Last = r.beats[len(r.beats)-1].now
	roundings := []rounding{keepsAll}
	if r.mayRound {
		roundings = []rounding{roundsAll, keepsTimers, keepsAll}
	}
	for _, how := range roundings {
		isWritten, err := r.writeWith(replay, r.times(how))
		if isWritten || err != nil {
			return replay, err
		}
	}
	return nil, errors.New("no scenario was found that gives the run; pick another stretch with --from and --to")
}

// writeWith reports whether the scenario that has some times gives the run, and then adds it to the replay.
func (r *run) writeWith(replay *Replay, times []time.Duration) (bool, error) {
	const mostSteps = 60_000
	scripts := r.scriptsOf(times)
	file := r.fileWith(scripts)
	file.Steps = r.steps(scripts, times)
	if len(file.Steps) > mostSteps {
		const text = "its scenario would have %d steps, and the limit is %d; pick a stretch with --from and --to"
		return false, fmt.Errorf(text, len(file.Steps), mostSteps)
	}
	file.Steps[len(file.Steps)-1].Expect = r.end.value()
	notes := slices.Concat(r.notes, r.notesOn(scripts, times))
	file.Header = strings.Join(slices.Concat([]string{header}, notes), "\n")
	text := file.Annotated()
	loaded, err := r.loader().LoadText(r.path(), text)
	if err != nil {
		return false, fmt.Errorf("its scenario does not load; try a stretch with --from and --to: %w", err)
	}
	sc := loaded.Scenarios[0]
	golden := transcript.Transcript{Brief: true}
	if !r.isPlayedBy(sc, golden.Watch) {
		return false, nil
	}
	replay.Scenario = sc
	replay.Notes = notes
	if goldenText, err := golden.Text(); err == nil {
		replay.Files = append(replay.Files, File{r.path(), text}, File{filepath.ToSlash(sc.Golden), goldenText})
	} else {
		replay.Files = append(replay.Files, File{r.path(), strings.Replace(text, goldenLine, "\n", 1)})
		replay.Notes = append(replay.Notes, "The run is too long for a golden, so only its end is checked.")
	}
	return true, nil
}

const goldenLine = "\n    golden: brief\n"

func (r *run) isPlayedBy(sc *scenario.Scenario, watcher func(*sim.World)) bool {
	alike := 0
	compare := func(w *sim.World) {
		if alike >= 0 && alike < len(r.beats) && digestOf(w) == r.beats[alike].digest {
			alike++
		} else {
			alike = -1
		}
	}
	outcome := runner.Scenario(sc, runner.Options{Watchers: []func(*sim.World){compare, watcher}})
	return outcome.Failure == nil && alike == len(r.beats)
}

// fileWith returns the file without its steps.
func (r *run) fileWith(scripts []*script) scenariotext.File {
	file := scenariotext.File{Name: "the recorded run", Keys: slices.Clone(r.keys)}
	file.Add("dt", doc.Word(r.dt.String()))
	if len(r.vars.Fields) > 0 {
		file.Add("vars", r.vars)
	}
	leaves := &doc.Value{Kind: doc.Map, Fields: slices.Clone(r.leaves.Fields)}
	for node, s := range scripts {
		if s != nil && s.nodes[0] == node && s.value() != nil {
			put(leaves, s.key, s.value())
		}
	}
	if len(leaves.Fields) > 0 {
		file.Keys = append(file.Keys, scenariotext.Key{Name: "leaves", Value: leaves, Comment: leavesComment})
	}
	explore := doc.NewMap().Put("free", doc.Word("all")).Put("reset", doc.Word("true"))
	file.Keys = append(file.Keys, scenariotext.Key{Name: "explore", Value: explore, Comment: "What a search may try."})
	file.Own = []scenariotext.Key{{Name: "golden", Value: doc.Word("brief")}}
	if r.start != nil {
		file.Own = append(file.Own, scenariotext.Key{Name: "start", Value: r.startValue()})
	}
	return file
}

func (r *run) startValue() *doc.Value {
	value := doc.NewMap().Put("after", doc.Word(r.start.After.String()))
	add := func(key string, node int, word string) {
		if value.Lookup(key).Value == nil {
			value.Put(key, doc.NewMap())
		}
		name := r.tree.Nodes[node].Label
		if nodes, _ := r.tree.Named(name); !slices.Equal(nodes, []int{node}) {
			name = r.tree.Path(node)
		}
		value.Lookup(key).Value.Put(name, doc.Word(word))
	}
	for _, state := range withoutImplied(r.tree, r.start.States) {
		if state.Runs {
			add("running", state.Node, min(state.Since, r.start.After).String())
		}
		if state.Passes > 0 {
			add("passes", state.Node, strconv.FormatInt(state.Passes, 10))
		}
		if state.Finished != 0 {
			add("finished", state.Node, shape.Status(state.Finished).Word())
		}
		if state.Cools {
			add("cooldowns", state.Node, min(state.CoolsFrom, r.start.After).String())
		}
	}
	return value
}

// value is the checks of the last step, or nil.
func (e *ending) value() *doc.Value {
	if e == nil {
		return nil
	}
	expect := doc.NewMap()
	if e.status != 0 {
		expect.Put("status", doc.Word(e.status.Word()))
	}
	return expect.Put("running", doc.Strings(e.running))
}

// notesOn says in what a scenario is less than the log.
func (r *run) notesOn(scripts []*script, times []time.Duration) (notes []string) {
	var furthest time.Duration
	for i, b := range r.beats {
		if b.reset == 0 {
			furthest = max(furthest, (times[i] - b.now).Abs())
		}
	}
	if furthest > 0 {
		const text = "Ticks are moved by up to %v to be %v apart, which changes nothing that this tree does."
		notes = append(notes, fmt.Sprintf(text, furthest, r.dt))
	}
	if busy := r.busyVariables(); busy != nil {
		const text = "These change often, so they are set only where a step begins anyway: %s."
		notes = append(notes, fmt.Sprintf(text, briefList(busy)))
	}
	if unasked := unaskedKeys(scripts); unasked != nil {
		notes = append(notes, "These are never asked, so their scripts are guesses: "+briefList(unasked)+".")
	}
	if r.parting != nil {
		notes = append(notes, "The scenario ends before the tick at which the log parts from the tree's rules.")
	}
	return notes
}

func unaskedKeys(scripts []*script) (keys []string) {
	for node, s := range scripts {
		if s != nil && s.nodes[0] == node && len(s.standing) == 0 {
			keys = append(keys, s.key)
		}
	}
	return keys
}

func briefList(names []string) string {
	const most = 6
	var shown []string
	for _, name := range names[:min(most, len(names))] {
		shown = append(shown, source.Printable(name))
	}
	if len(names) > most {
		shown = append(shown, fmt.Sprintf("and %d more", len(names)-most))
	}
	return strings.Join(shown, ", ")
}
