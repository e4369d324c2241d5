// Package sim runs agents and their trees in a scripted world. Scenarios, searches and Go tests all
// move that world with the same few calls.
//
// A [World] has an [Agent] for each copy of a tree, and a [Role] for each tree with its scripts.
// It moves in beats: [World.Begin], any changes,
// and then [World.Tick] or [World.Reset]. A beat leaves a log with an [Entry] for each thing that
// happened, and a [Breach] for each invariant that was broken. The next beat reuses both lists.
// A beat that cannot be run leaves a [Fault], which ends the run.
//
// A [StateCodec] saves a world as a state key and restores it, so that a search can try many
// beats from one state.
package sim

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Config is what a world is made of.
type Config struct {
	File       *scenario.File
	Setup      *scenario.Setup
	Invariants []*scenario.Invariant
	Programs   []shape.Program // by role, in place of its tree's own; it may be nil, and so may each
	// Only is the agents to include, in order, or nil for all. No expression may then read another agent.
	Only []int
	// LeavesOnly is for trees that RunsUnwatched, in a run whose log nobody reads. See leavesonly.go.
	LeavesOnly  bool
	KeepsWrites bool
}

// World is one run. It moves in beats: Begin, any changes, and then Tick or Reset.
type World struct {
	Config
	Roles  []*Role
	Agents []*Agent

	Ticks int64         // how many there have been
	Now   time.Duration // the time of the last tick
	Dt    time.Duration // from the tick before that to the last; 0 at the first

	// What happened in this beat.
	Log     []Entry
	Changes []Change
	Writes  []Write
	Calls   []*scenario.Call
	// EntriesOfCalls is how long the log was after the last of Calls.
	EntriesOfCalls int
	Breaches       []Breach
	Met            []Meeting
	IsReset        bool
	// OnlyHalts says that the latest reset, in a tick or between two, has kept the cooldowns.
	OnlyHalts bool
	// Fault, once set, ends the run.
	Fault *Fault

	// Choose, if set, gives the answers of free leaves and the rolls of chance nodes. It returns 0 for other nodes.
	Choose func(a *Agent, node int) shape.Status
	// ChooseChild, if set, picks for each choice and random selector, among the numbers of some children.
	ChooseChild func(a *Agent, node int, among []int) int
	// Deadlines says, by invariant, how far the run has put its 'within' to the test.
	Deadlines []Deadline

	hooks       Hooks
	writers     []Writer // the last is the one at work
	begun       int      // how many agents have begun the last tick
	scene       scene
	contexts    shape.Contexts // nil without Go code
	judged      [][]*Agent     // see agentsToJudge
	shared      []expr.Value
	varsByName  map[string]*expr.Var
	current     *Agent                         // the one to blame for a panic, or nil
	currentRole *Role                          // the one to blame for a fault while its machines are made
	sharing     bool                           // a write to a shared variable is on its way to the other agents' boards
	isResumed   bool                           // an agent was restored, so Now is the time of a tick before the first
	forcing     bool                           // some agent may have forced answers
	beforeTick  struct{ entries, changes int } // the lengths of Log and Changes when the tick began
}

// Fault is why a run cannot go on: an arithmetic error, a panic, or a tick that broke its tree's rules.
type Fault struct {
	Pos    source.Pos
	Agent  *Agent // nil if no one agent is to blame
	Reason string
	Stack  string
	// Missing is the variable whose blackboard entry has never had a value, if that is the cause.
	Missing string
	// IsThrown says that the tree's own rules cause it, and not a script or Go code.
	IsThrown bool
	// IsSpin says that the tick was given up as too long. The real one may yet return.
	IsSpin bool
}

// New makes a world in which nothing has ticked yet. Its log is empty.
func New(config Config) *World {
	f := config.File
	first := f.FirstValues()
	w := &World{
		Config:     config,
		Roles:      newRoles(config),
		Deadlines:  make([]Deadline, len(config.Invariants)),
		shared:     first.Shared,
		varsByName: map[string]*expr.Var{},
	}
	w.scene.world = w
	for _, v := range f.Vars {
		w.varsByName[v.Name] = v
	}
	w.addAgents(first.Own)
	w.judged = w.agentsToJudge()
	w.guard(func() {
		// A blackboard needs its first values before its tree is loaded, and a Go context is there by then.
		w.makeContexts()
		for _, assignment := range w.Setup.Values {
			w.Set(assignment)
		}
		w.makeMachines()
		if start := w.Setup.Start; start != nil {
			w.Agents[0].resume(start)
		}
		w.readAllFields()
	})
	w.Begin()
	return w
}

func (w *World) addAgents(own []expr.Value) {
	add := func(index int) {
		role := w.Roles[w.File.RoleOf(index).Number]
		w.Agents = append(w.Agents, w.newAgent(index, role, slices.Clone(own)))
	}
	for _, index := range w.Only {
		add(index)
	}
	if w.Only == nil {
		for index := range w.File.Agents {
			add(index)
		}
	}
}

// Begin starts a beat.
func (w *World) Begin() {
	w.Log = w.Log[:0]
	w.Changes = w.Changes[:0]
	w.Writes = w.Writes[:0]
	w.Calls = w.Calls[:0]
	w.Breaches = w.Breaches[:0]
	w.Met = w.Met[:0]
	if len(w.scene.tallies) > 0 {
		clear(w.scene.tallies)
	}
}

// AgentsAmong returns the world's agents that are among some of the file's.
func (w *World) AgentsAmong(agents scenario.Agents) []*Agent {
	if w.Only == nil {
		return w.Agents[agents.From:min(agents.To, len(w.Agents))]
	}
	return slices.DeleteFunc(slices.Clone(w.Agents), func(a *Agent) bool { return !agents.Has(a.Index) })
}

// Set gives a variable a value.
func (w *World) Set(assignment scenario.Assignment) {
	for _, a := range w.AgentsAmong(assignment.Agents) {
		a.Set(assignment.Var, assignment.Value, assignment.Pos)
		if assignment.Var.Shared && assignment.Var.OnBoard {
			return // that has set it on every board
		}
	}
}

// Force imposes answers on the coming calls of some nodes. It drops the earlier ones that were not used up.
func (w *World) Force(forces []scenario.Force) {
	if w.forcing {
		for _, a := range w.Agents {
			if a.extra != nil {
				a.extra.forced = a.extra.forced[:0]
			}
		}
	}
	w.forcing = len(forces) > 0
	for _, force := range forces {
		for _, a := range w.AgentsAmong(force.Agents) {
			if a.Role.Number == force.Role {
				a.extras().forced = append(a.forces(), force)
			}
		}
	}
}

// Tick moves the world, ticks each agent in turn, and then checks the invariants.
func (w *World) Tick(now time.Duration) {
	dt := now - w.Now
	if w.Ticks == 0 && !w.isResumed {
		dt = 0
	}
	w.TickAfter(now, dt)
}

// TickAfter is Tick for a world whose own count of ticks does not say whether this is the first.
func (w *World) TickAfter(now, dt time.Duration) {
	w.Ticks++
	w.begun = 0
	w.Now = now
	w.Dt = dt
	w.IsReset = false
	w.OnlyHalts = false
	if w.File.ReadsOthers || len(w.File.World) > 0 { // an agent may then be read before its own tick
		for _, a := range w.Agents {
			a.Env.Now = now
		}
	}
	w.guard(func() {
		if len(w.File.World) > 0 {
			w.moveWorld()
		}
		w.callHook(shape.Contexts.BeforeTick)
		w.beginWrites(Writer{Hook: ByOtherCode})
		w.tickAgents()
		w.endWrites()
		w.callHook(shape.Contexts.AfterTick)
		w.checkInvariants()
	})
}

func (w *World) tickAgents() {
	w.beforeTick.entries = len(w.Log)
	w.beforeTick.changes = len(w.Changes)
	for i, a := range w.Agents {
		if w.Fault != nil {
			return
		}
		w.current = a
		w.begun++
		a.tick(w.Now)
		if i+1 == sampleAgents {
			w.reserveLog()
		}
	}
	w.current = nil
	w.readAllFields()
}

// Missed reports whether a fault ended the last tick before an agent's turn.
func (w *World) Missed(a *Agent) bool { return w.Fault != nil && !w.IsReset && int(a.Place) >= w.begun }

// Reset resets some agents.
func (w *World) Reset(agents scenario.Agents) {
	for _, a := range w.AgentsAmong(agents) {
		a.Reset()
	}
}

// Halt is a Reset that keeps cooldowns.
func (w *World) Halt(agents scenario.Agents) {
	for _, a := range w.AgentsAmong(agents) {
		if resumer, is := a.machine.(shape.Resumer); is {
			a.resetBy(resumer.Halt, true)
		} else {
			a.Reset()
		}
	}
}

// ResetWord is what the latest reset is called: "reset" or "halt".
func (w *World) ResetWord() string {
	if w.OnlyHalts {
		return "halt"
	}
	return "reset"
}

// WasResetText says what the latest reset did, as in "was halted".
func (w *World) WasResetText() string {
	if w.OnlyHalts {
		return "was halted"
	}
	return "was reset"
}

// fail sets the fault, unless there is an earlier one.
func (w *World) fail(fault *Fault) {
	if w.Fault == nil {
		w.Fault = fault
	}
}
