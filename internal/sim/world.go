// Package sim runs a tree's agents in a scripted world. Scenarios, searches and Go tests all
// move that world with the same few calls.
//
// A [World] has an [Agent] for each copy of the tree. It moves in beats: [World.Begin], any changes,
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
	Program    shape.Program // nil for the tree's own
	Only       []int         // the agents to include; nil for all
	// LeavesOnly is for a tree that RunsUnwatched, in a run whose log nobody reads. See leavesonly.go.
	LeavesOnly bool
}

// World is one run. It moves in beats: Begin, any changes, and then Tick or Reset.
type World struct {
	Config
	Tree   *shape.Tree
	Agents []*Agent

	Ticks int64         // how many there have been
	Now   time.Duration // the time of the last tick

	// What happened in this beat.
	Log      []Entry
	Changes  []Change
	Breaches []Breach
	IsReset  bool
	// Fault, once set, ends the run.
	Fault *Fault

	// Choose, if set, gives the answers of free leaves and the rolls of chance nodes. It returns 0 for other nodes.
	Choose func(a *Agent, node int) shape.Status
	// ChooseChild, if set, picks for each choice and random selector, among the numbers of some children.
	ChooseChild func(a *Agent, node int, among []int) int
	// Seen, if set, is asked at each merge point whether a search has already followed the rest of the tick.
	// If it has, the tick is cut short with a fault, which the search must then ignore.
	Seen func(a *Agent, node int) bool
	// Deadlines says, by invariant, how far the run has put its 'within' to the test.
	Deadlines []Deadline

	scripts    []*scenario.Script // the setup's, as Rescript has changed them
	shared     []expr.Value
	varsByName map[string]*expr.Var
	current    *Agent                         // the one to blame for a panic, or nil
	sharing    bool                           // a write to a shared variable is on its way to the other agents' boards
	forcing    bool                           // some agent may have forced answers
	beforeTick struct{ entries, changes int } // the lengths of Log and Changes when the tick began
}

// Fault is why a run cannot go on: an arithmetic error, a panic, or a tick that broke its tree's rules.
type Fault struct {
	Pos    source.Pos
	Agent  *Agent // nil if no one agent is to blame
	Reason string
	Stack  string
	// Missing is the variable whose blackboard entry has never had a value, if that is the cause.
	Missing string
}

// New makes a world in which nothing has ticked yet. Its log is empty.
func New(config Config) *World {
	f := config.File
	first := f.FirstValues()
	w := &World{
		Config:     config,
		Tree:       f.Tree,
		Deadlines:  make([]Deadline, len(config.Invariants)),
		scripts:    slices.Clone(config.Setup.Scripts),
		shared:     first.Shared,
		varsByName: map[string]*expr.Var{},
	}
	if w.Program == nil {
		w.Program = f.Tree.Program
	}
	for _, v := range f.Vars {
		w.varsByName[v.Name] = v
	}
	var hosts []shape.Host
	for index := range f.Agents {
		if config.Only == nil || slices.Contains(config.Only, index) {
			a := w.newAgent(index, slices.Clone(first.Own))
			w.Agents = append(w.Agents, a)
			hosts = append(hosts, a)
		}
	}
	// A blackboard needs its first values before the tree is loaded. A Go context can take them only afterwards.
	if f.Tree.Blackboard != nil {
		w.setFirstValues()
		w.makeMachines(hosts)
	} else {
		w.makeMachines(hosts)
		w.setFirstValues()
	}
	w.readAllFields()
	w.Begin()
	return w
}

func (w *World) makeMachines(hosts []shape.Host) {
	w.guard(func() {
		for i, machine := range w.Program.Machines(hosts, w.File.Seed) {
			w.Agents[i].machine = machine
		}
	})
}

func (w *World) setFirstValues() {
	for _, assignment := range w.Setup.Values {
		w.Set(assignment)
	}
}

// Begin starts a beat.
func (w *World) Begin() {
	w.Log = w.Log[:0]
	w.Changes = w.Changes[:0]
	w.Breaches = w.Breaches[:0]
}

// agents returns the world's agents that an index among the file's, or scenario.Every, means.
func (w *World) agents(index int) []*Agent {
	switch {
	case index == scenario.Every:
		return w.Agents
	case w.Only == nil:
		return w.Agents[index : index+1]
	}
	return slices.DeleteFunc(slices.Clone(w.Agents), func(a *Agent) bool { return !a.Covers(index) })
}

// Set gives a variable a value.
func (w *World) Set(assignment scenario.Assignment) {
	for _, a := range w.agents(assignment.Agent) {
		a.Set(assignment.Var, assignment.Value, assignment.Pos)
		if assignment.Var.Shared && assignment.Var.OnBoard {
			return // that has set it on every board
		}
	}
}

// Rescript replaces a script. A list starts at its first item.
func (w *World) Rescript(r scenario.Rescript) {
	w.scripts[r.Index] = r.Script
	for _, a := range w.Agents {
		if a.extra != nil {
			a.extra.nextAnswer[r.Index] = 0
		}
	}
}

// Script returns the script that answers for a node, or nil.
func (w *World) Script(node int) *scenario.Script {
	if index := w.Setup.ScriptOf[node]; index >= 0 {
		return w.scripts[index].For(node)
	}
	return nil
}

// ScriptName returns the name of a node's script.
func (w *World) ScriptName(node int) string { return w.Setup.ScriptNames[w.Setup.ScriptOf[node]] }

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
		for _, a := range w.agents(force.Agent) {
			a.extras().forced = append(a.forces(), force)
		}
	}
}

// Tick ticks each agent in turn, and then checks the invariants.
func (w *World) Tick(now time.Duration) {
	w.Ticks++
	w.Now = now
	w.IsReset = false
	w.beforeTick.entries = len(w.Log)
	w.beforeTick.changes = len(w.Changes)
	w.guard(func() {
		for i, a := range w.Agents {
			if w.Fault != nil {
				return
			}
			w.current = a
			a.tick(now)
			if i+1 == sampleAgents {
				w.reserveLog()
			}
		}
		w.readAllFields()
		w.checkInvariants()
	})
}

// Reset resets an agent, or all of them for scenario.Every.
func (w *World) Reset(index int) {
	for _, a := range w.agents(index) {
		a.Reset()
	}
}

// fail sets the fault, unless there is an earlier one.
func (w *World) fail(fault *Fault) {
	if w.Fault == nil {
		w.Fault = fault
	}
}
