package harness

import (
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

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

	// These tell of its run: the counterexample, or the run that proves a "possibly". If it is
	// violated because no run at all makes an expression true, it has only a Text.
	Ticks    int    `json:"ticks,omitempty"`    // the run's length
	Shortest bool   `json:"shortest,omitempty"` // no shorter one exists
	Text     string `json:"text,omitempty"`     // what happened, the broken line and the tree
	File     string `json:"file,omitempty"`     // where Save put it

	Assumes string  `json:"assumes,omitempty"` // what the verdict takes on trust
	Advice  *Advice `json:"advice,omitempty"`  // for an unproven one

	replayHandle
	example  *explore.Example
	fileStem string // of the file that was searched
}

// Advice says why a search settled nothing, and what to do about it.
type Advice struct {
	Cause  string `json:"cause"`
	Change string `json:"change"` // the one most likely to give a proof
}

func adviceOf(advice *explore.Advice) *Advice {
	if advice == nil {
		return nil
	}
	return &Advice{Cause: source.Safe(advice.Cause), Change: source.Safe(advice.Change)}
}

// varsAreState is what a walk over Go code takes on trust.
const varsAreState = "the Go code has no state but its Vars and its nodes' memory, and does not depend on the clock"

// replayHandle gives the command a counterexample to record for the viewer.
type replayHandle = handle.Handle[explore.Replayed]

func findingOf(file *scenario.File, found *explore.Finding) *Finding {
	f := &Finding{
		Verdict:  Unproven,
		Effort:   Effort(found.Stats),
		Advice:   adviceOf(found.Advice),
		example:  found.Example,
		fileStem: scenario.Stem(file.Path),
	}
	if found.Invariant != nil {
		f.Name = found.Invariant.Name
		f.Position = positionOf(found.Invariant.Pos)
	}
	switch {
	case found.Violated:
		f.Verdict = Violated
	case found.Proved:
		f.Verdict = Proved
	}
	switch {
	case found.Example != nil:
		f.describeRun(found)
	case found.Violated:
		f.Text = explain.NoRunCan(found.Invariant, file, found.Agent)
	}
	// Only a run that can be replayed takes nothing on trust.
	isAboutAllRuns := found.Example == nil || found.Invariant != nil && found.Invariant.FromEveryState
	restsOnWalk := f.Verdict != Unproven && isAboutAllRuns
	if file.Code != nil && restsOnWalk {
		f.Assumes = varsAreState
	}
	return f
}

// describeRun replays the finding's example, and fills in the fields that tell of it.
func (f *Finding) describeRun(found *explore.Finding) {
	sc := found.Example.Scenario()
	story := explain.Story{Steps: sc.Steps, Cast: explain.CastOf(sc, found.Agent), About: found.Invariant}
	outcome := found.Example.Replay(story.Watch)
	f.replayHandle = handle.New(replayed(sc, outcome.Failure))
	f.Name = sc.Name
	f.Ticks = found.Example.Ticks()
	f.Shortest = found.Example.Shortest
	f.Text = source.Safe(story.Text()) + "\n\n"
	if !found.Example.Fails() && outcome.Failure == nil {
		f.Text += explain.Possibly(found.Invariant, outcome.World, outcome.World.Agents[found.Agent])
		return
	}
	if outcome.Failure == nil {
		f.Text += "It did not happen again when replayed: the Go code does not give the same run for the same inputs."
		return
	}
	outcome.Failure.Step = 0 // the steps are in no file, so the text gives no step's number
	f.Text += explain.Failure(outcome.World, outcome.Failure)
	if found.Invariant == nil {
		f.Position = positionOf(outcome.Failure.Misses[0].Pos)
	}
}

// replayed notes where a counterexample failed. The failure is nil if it did not fail again.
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
