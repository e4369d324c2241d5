// Package sim is agents, a clock and a scripted world. Scenarios, searches and
// Go tests all move it with the same few calls.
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
}

// World is one run. It moves in beats: Begin, any changes, and then Tick or Reset.
type World struct {
	Config
	Tree   *shape.Tree
	Agents []*Agent

	Ticks int64         // so far
	Now   time.Duration // of the last tick

	// What happened in this beat.
	Log      []Entry
	Changes  []Change
	Breaches []Breach
	IsReset  bool
	// Fault, once set, ends the run.
	Fault *Fault

	// Choose, if set, gives the answers of free leaves and the rolls of chance nodes.
	Choose func(a *Agent, node int) shape.Status
	// Seen, if set, reports whether the rest of a tick has been followed before. The tick then ends in a fault.
	Seen func(a *Agent, node int) bool
	// Deadlines is by invariant.
	Deadlines []Deadline

	scripts  []*scenario.Script // by key
	shared   []expr.Value
	byName   map[string]*expr.Var
	current  *Agent
	forcing  bool
	tickFrom struct{ entries, changes int } // what the beat had logged before its tick
}

// Fault is why a run cannot go on: an arithmetic error, a panic, or a tick that broke its tree's rules.
type Fault struct {
	Pos    source.Pos
	Agent  *Agent // nil if it is no one agent's
	Reason string
	Stack  string
}

// New makes a world in which nothing has ticked yet. What it logs about the first values is dropped.
func New(config Config) *World {
	f := config.File
	first := f.FirstValues()
	w := &World{
		Config: config, Tree: f.Tree, scripts: slices.Clone(config.Setup.Scripts),
		shared: first.Shared, byName: map[string]*expr.Var{},
		Deadlines: make([]Deadline, len(config.Invariants)),
	}
	if w.Program == nil {
		w.Program = f.Tree.Program
	}
	for _, v := range f.Vars {
		w.byName[v.Name] = v
	}
	var hosts []shape.Host
	for index := range f.Agents {
		if config.Only == nil || slices.Contains(config.Only, index) {
			a := w.newAgent(index, slices.Clone(first.Own))
			w.Agents, hosts = append(w.Agents, a), append(hosts, a)
		}
	}
	w.guard(func() {
		for i, machine := range w.Program.Machines(hosts, f.Seed) {
			w.Agents[i].machine = machine
		}
	})
	for _, assignment := range config.Setup.Values {
		w.Set(assignment)
	}
	w.pullAll()
	w.Begin()
	return w
}

// Begin starts a beat.
func (w *World) Begin() {
	w.Log, w.Changes, w.Breaches = w.Log[:0], w.Changes[:0], w.Breaches[:0]
}

// Covers reports whether an agent's index, or scenario.Every, means this agent.
func (a *Agent) Covers(index int) bool { return index == scenario.Every || index == a.Index }

// agents returns those that an index means.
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
	}
}

// Rescript replaces a script. A list starts at its first item.
func (w *World) Rescript(r scenario.Rescript) {
	w.scripts[r.Index] = r.Script
	for _, a := range w.Agents {
		a.places[r.Index] = 0
	}
}

// Script returns the script that answers for a node, or nil.
func (w *World) Script(node int) *scenario.Script {
	if key := w.Setup.ScriptOf[node]; key >= 0 {
		return w.scripts[key]
	}
	return nil
}

// ScriptName returns the name that a leaf goes by.
func (w *World) ScriptName(node int) string { return w.Setup.ScriptNames[w.Setup.ScriptOf[node]] }

// Force replaces all forced answers that are left.
func (w *World) Force(forces []scenario.Force) {
	if w.forcing {
		for _, a := range w.Agents {
			a.forced = a.forced[:0]
		}
	}
	w.forcing = len(forces) > 0
	for _, force := range forces {
		for _, a := range w.agents(force.Agent) {
			a.forced = append(a.forced, force)
		}
	}
}

// Tick ticks each agent in turn, and then checks the invariants.
func (w *World) Tick(now time.Duration) {
	w.Ticks++
	w.Now = now
	w.IsReset = false
	w.tickFrom.entries = len(w.Log)
	w.tickFrom.changes = len(w.Changes)
	w.guard(func() {
		for _, a := range w.Agents {
			if w.Fault != nil {
				return
			}
			w.current = a
			a.Env.Now = now
			a.statusesKnown = false
			a.calls = 0
			a.Status = a.machine.Tick(now)
			a.takeError()
			w.reserveFor(a)
		}
		w.pullAll()
		w.checkInvariants()
	})
}

// Reset resets an agent, or all of them for scenario.Every.
func (w *World) Reset(index int) {
	for _, a := range w.agents(index) {
		a.Reset()
	}
}

// Reset halts what the agent has running. Its variables stay.
func (a *Agent) Reset() {
	w := a.world
	w.IsReset = true
	w.guard(func() {
		w.current, a.Status, a.statusesKnown = a, 0, false
		a.log(WasReset, 0)
		a.machine.Reset()
		a.takeError()
		w.pullAll()
	})
}

func (w *World) fail(fault *Fault) {
	if w.Fault == nil {
		w.Fault = fault
	}
}
