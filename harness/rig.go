package harness

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/fakeclock"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// T is the part of *testing.T that a [Rig] needs. GinkgoT() and *rapid.T have it too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
}

// Rig is an agent on a fake clock, for tests without files. Leaves run their
// real code until they are scripted. As in a scenario, the first tick is at the
// clock's start, and each later one a step after the last.
//
// Tick, Ticks, For, At and Reset each make a step. Halted, HaltOrder and Events
// speak of the latest step. A panic in a leaf, or a name that the tree lacks,
// fails the test.
//
// [RigAgent] puts more agents on the same clock. A tick then ticks them all, and
// the other methods are about the first. [Rig.Agent] gives the rig of another.
type Rig struct {
	seenHandle
	*rigScene
	timeline history.Timeline
	seen     *run.Seen // in the latest step
}

// rigScene is what the rigs of one test's agents share.
type rigScene struct {
	t          T
	world      *sim.World
	clock      *run.Clock
	transcript transcript.Transcript
	rigs       []*Rig // by agent
	hasMoved   bool   // there has been a step
}

// seenHandle lets package match check a rig with the code that checks a scenario file's steps.
type seenHandle = handle.Handle[*run.Seen]

// NewRig makes an agent of the tree, to be ticked with ctx.
func NewRig[C any](t T, tree *engine.Tree[C], ctx C, options ...RigOption) *Rig {
	t.Helper()
	c := &rigConfig{}
	RigAgent("", tree, ctx)(c)
	for _, option := range options {
		option(c)
	}
	if c.clock == nil {
		c.clock = fakeclock.New(scenario.DefaultDt)
	}
	file, err := c.load()
	if err != nil {
		t.Fatalf("%v", err)
		return nil
	}
	scene := &rigScene{
		t:          t,
		world:      sim.New(sim.Config{File: file, Setup: file.Setup}),
		clock:      &run.Clock{Clock: c.clock},
		transcript: transcript.Transcript{Owner: ", from a Go test"},
	}
	for _, agent := range scene.world.Agents {
		seen := &run.Seen{World: scene.world, Agent: agent}
		rig := &Rig{seenHandle: handle.New(seen), rigScene: scene, seen: seen}
		rig.timeline.Agent = agent.Index
		scene.rigs = append(scene.rigs, rig)
	}
	return scene.rigs[0]
}

// Agent returns the rig of the agent with a name.
func (r *Rig) Agent(name string) *Rig {
	r.t.Helper()
	names := r.world.File.Agents
	index := slices.Index(names, name)
	if index < 0 {
		r.fatalf("no agent '%s'%s", name, source.Suggest(name, names))
		return r
	}
	return r.rigs[index]
}

// Script has every leaf or cleanup of that name give these answers, one a call, in place
// of its code and its halt hook. The last answer repeats.
func (r *Rig) Script(leaf string, answers ...engine.Status) {
	r.t.Helper()
	script := new(scenario.Script)
	for _, answer := range answers {
		script.Answers = append(script.Answers, shape.Status(answer))
	}
	names := r.agent().Role.Scripting.ScriptNames
	switch {
	case !slices.Contains(names, leaf):
		r.fatalf("no leaf '%s'%s", leaf, source.Suggest(leaf, names))
	case len(answers) == 0:
		r.fatalf("the script of '%s' needs at least one answer", leaf)
	case slices.ContainsFunc(answers, isInvalidStatus):
		r.fatalf("the script of '%s' has an answer that is not success, failure or running", leaf)
	case script.CanRun() && r.answersForCondition(leaf):
		r.fatalf("condition '%s' is scripted to run, which only an action can do", leaf)
	default:
		r.rescript(leaf, script)
	}
}

// rescript replaces the script of every leaf of a name. Port filters may have given them several.
func (r *Rig) rescript(leaf string, script *scenario.Script) {
	for index, name := range r.agent().Role.Scripting.ScriptNames {
		if name == leaf {
			r.world.Rescript(scenario.Rescript{Role: r.agent().Role.Number, Index: index, Script: script})
		}
	}
}

func isInvalidStatus(s engine.Status) bool { return s < engine.Success || s > engine.Running }

// answersForCondition reports whether any condition goes by a script name.
func (r *Rig) answersForCondition(leaf string) bool {
	for node := range r.agent().Tree.Nodes {
		if r.agent().Tree.Nodes[node].Kind == shape.Condition && r.agent().ScriptName(node) == leaf {
			return true
		}
	}
	return false
}

// Tick ticks once, and returns the root's answer.
func (r *Rig) Tick() engine.Status {
	r.t.Helper()
	return r.Ticks(1)
}

// Ticks ticks n times, and returns the root's last answer.
func (r *Rig) Ticks(n int) engine.Status {
	r.t.Helper()
	r.beginStep()
	if n < 1 {
		r.fatalf("a step needs at least one tick")
	}
	for i := 0; i < n && r.world.Fault == nil; i++ {
		r.tick()
	}
	return r.Status()
}

// For ticks as many times as cover d, rounded up, and returns the root's last answer.
func (r *Rig) For(d time.Duration) engine.Status {
	r.t.Helper()
	trial := *r.clock.Clock // a copy, so that counting does not move the rig's clock
	start := trial.Now()
	ticks := 0
	for trial.Now()-start < d {
		trial.Step()
		ticks++
	}
	return r.Ticks(ticks)
}

// At ticks once, at a time that is not before the last tick's.
func (r *Rig) At(now time.Duration) engine.Status {
	r.t.Helper()
	if err := r.clock.NextAt(now); err != nil {
		r.fatalf("time cannot go backwards: %v is before the clock's %v", now, r.clock.Now())
		return 0
	}
	return r.Ticks(1)
}

// Reset resets the agent.
func (r *Rig) Reset() {
	r.t.Helper()
	r.beginStep()
	r.world.Begin()
	r.world.Reset(scenario.One(r.agent().Index))
	r.endBeat()
}

// beginStep forgets the log of the step before.
func (r *Rig) beginStep() {
	r.hasMoved = true
	for _, each := range r.rigs {
		each.seen.Step = nil
	}
}

func (r *Rig) tick() {
	r.t.Helper()
	r.world.Begin()
	r.world.Tick(r.clock.Next())
	r.endBeat()
}

// endBeat keeps the log of a tick or a reset, and fails the test if it could not be run.
func (r *Rig) endBeat() {
	r.t.Helper()
	r.transcript.Watch(r.world)
	for _, each := range r.rigs {
		each.timeline.Watch(r.world)
	}
	for _, e := range r.world.Log {
		seen := r.rigs[e.Agent].seen
		seen.Step = append(seen.Step, e)
	}
	fault := r.world.Fault
	if fault == nil {
		return
	}
	blamed := r
	if fault.Agent != nil {
		blamed = r.rigs[fault.Agent.Index]
	}
	r.fatalf("%s\n\n%v", strings.TrimSpace(fault.Reason+"\n"+fault.Stack), blamed)
}

func (r *Rig) fatalf(format string, args ...any) {
	r.t.Helper()
	r.t.Fatalf("%s", source.Safe(fmt.Sprintf(format, args...)))
}

func (r *Rig) agent() *sim.Agent { return r.seen.Agent }

// Now returns the time of the last tick.
func (r *Rig) Now() time.Duration { return r.world.Now }

// Status returns the root's last answer. It is zero before the first tick and after a reset.
func (r *Rig) Status() engine.Status { return engine.Status(r.agent().Status) }

// Running names the actions that are running, in tree order.
func (r *Rig) Running() []string { return r.agent().RunningActions() }

// IsRunning reports whether a node of any type is running. It takes a name or a
// path, as running() does in a scenario file.
func (r *Rig) IsRunning(node string) bool {
	r.t.Helper()
	nodes, err := r.agent().Tree.Find(node)
	if err != nil {
		r.fatalf("%v", err)
	}
	return slices.ContainsFunc(nodes, func(i int) bool { return r.agent().Nodes[i].Running })
}

// Halted names the actions that were halted in the latest step, in order.
func (r *Rig) Halted() []string { return r.words(scenario.CheckHalted) }

// HaltOrder lists every node that was halted in the latest step, in order: by
// its name or type if that is enough to tell which it is, and else by its path.
func (r *Rig) HaltOrder() []string { return r.words(scenario.CheckHaltOrder) }

// Events lists the latest step's leaf calls and halts, such as "hurt success" and "chase halted".
func (r *Rig) Events() []string { return r.words(scenario.CheckEvents) }

// words lists what a scenario file's check of this kind would be compared with.
func (r *Rig) words(kind scenario.CheckKind) []string {
	return r.seen.Words(&scenario.Check{Kind: kind})
}

// Trace returns the text of the last tick's trace.
func (r *Rig) Trace() string { return r.agent().Tree.Text(r.agent().Statuses()) }

// Transcript returns the whole run as a golden holds it, for package golden to compare.
func (r *Rig) Transcript() string {
	r.t.Helper()
	text, err := r.transcript.Text()
	if err != nil {
		r.fatalf("%v", err)
	}
	return text
}

// String shows the tick, and the tree with its halts.
func (r *Rig) String() string {
	return explain.Moment(r.world, r.agent()) + "\n" + explain.State(r.world, r.agent())
}
