// Package goguard is a guard written in Go, as a game would have it. Its tests
// show each way to test such code: a scenario file, a rig and properties.
package goguard

import (
	"time"

	"github.com/rehearse/rehearse/engine"
)

// Guard walks a corridor. It takes one step a tick.
type Guard struct {
	HP     int
	At     int     // where the guard is
	Sees   bool    // whether it sees the intruder
	Target int     // where the intruder is
	Nerve  float64 // the chance that a hurt guard shouts for help before fleeing
	Moving bool    // whether a walk is under way
	Shouts int     // how often it has shouted
}

// New returns a healthy guard at home.
func New() *Guard { return &Guard{HP: 10, Nerve: 0.5} }

// The ends of the guard's rounds.
const (
	homePost = 0
	farPost  = 3
)

// Tree is shared by all guards. Halting a walk clears Moving, so HaltFirst has
// the old walk halted before the new one sets it.
var Tree = engine.Must(engine.New(
	engine.Named("guard", engine.HaltFirst(engine.ReactiveSelector(escape, hunt, rounds))),
))

// The branches of the tree, most urgent first.
var (
	escape = engine.Named("escape", engine.ReactiveSequence(
		engine.Condition("hurt", func(g *Guard) bool { return g.HP < 3 }),
		engine.Sequence(
			engine.Succeed(Dare(engine.Action("shout", shout))),
			walk("flee", func(*Guard) int { return homePost }),
			engine.Action("hide", hide),
		),
	))
	hunt = engine.Named("hunt", engine.ReactiveSequence(
		engine.Condition("sees", func(g *Guard) bool { return g.Sees }),
		walk("chase", func(g *Guard) int { return g.Target }),
	))
	rounds = engine.Named("rounds", engine.Sequence(
		walk("patrol", func(*Guard) int { return farPost }),
		engine.Named[*Guard]("rest", engine.Wait(time.Second)),
		walk("go home", func(*Guard) int { return homePost }),
	))
)

func shout(g *Guard, _ time.Duration) engine.Status {
	g.Shouts++
	return engine.Success
}

// hide runs until it is halted.
func hide(*Guard, time.Duration) engine.Status { return engine.Running }

// walk takes a step towards the goal on each tick, and succeeds on reaching it.
func walk(name string, goal func(*Guard) int) engine.Node[*Guard] {
	tick := func(g *Guard, _ time.Duration) engine.Status {
		to := goal(g)
		g.stepTowards(to)
		g.Moving = g.At != to
		if g.Moving {
			return engine.Running
		}
		return engine.Success
	}
	halt := func(g *Guard) { g.Moving = false }
	return engine.Action(name, tick, engine.OnHalt(halt))
}

func (g *Guard) stepTowards(place int) {
	switch {
	case g.At < place:
		g.At++
	case g.At > place:
		g.At--
	}
}
