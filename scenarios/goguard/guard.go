// Package goguard is a guard written in Go, as a game would have it. Its tests
// show each way to test such code: a scenario file, a rig and properties.
package goguard

import (
	"time"

	"github.com/rehearse/rehearse/engine"
)

// Guard walks a corridor. Home is at 0, and a step is one tick.
type Guard struct {
	HP     int
	At     int
	Sees   bool
	Target int     // where the intruder is
	Nerve  float64 // the chance that a hurt guard shouts for help before fleeing
	Moving bool
	Shouts int
}

// New returns a healthy guard at home.
func New() *Guard { return &Guard{HP: 10, Nerve: 0.5} }

const farPost = 3

// Tree is shared by all guards. HaltFirst keeps the old branch's stop from undoing the new one's walk.
var Tree = engine.Must(engine.New(engine.Named("guard", engine.HaltFirst(engine.ReactiveSelector(
	engine.Named("escape", engine.ReactiveSequence(
		engine.Condition("hurt", func(g *Guard) bool { return g.HP < 3 }),
		engine.Sequence(
			engine.Succeed(Dare(engine.Action("shout", shout))),
			walk("flee", func(*Guard) int { return 0 }),
			engine.Action("hide", func(*Guard, time.Duration) engine.Status { return engine.Running }),
		),
	)),
	engine.Named("hunt", engine.ReactiveSequence(
		engine.Condition("sees", func(g *Guard) bool { return g.Sees }),
		walk("chase", func(g *Guard) int { return g.Target }),
	)),
	engine.Named("rounds", engine.Sequence(
		walk("patrol", func(*Guard) int { return farPost }),
		engine.Named[*Guard]("rest", engine.Wait(time.Second)),
		walk("go home", func(*Guard) int { return 0 }),
	)),
)))))

func shout(g *Guard, _ time.Duration) engine.Status {
	g.Shouts++
	return engine.Success
}

// walk takes a step towards the goal on each tick, and succeeds on reaching it.
func walk(name string, goal func(*Guard) int) engine.Node[*Guard] {
	return engine.Action(name, func(g *Guard, _ time.Duration) engine.Status {
		to := goal(g)
		g.At += min(max(to-g.At, -1), 1)
		if g.Moving = g.At != to; g.Moving {
			return engine.Running
		}
		return engine.Success
	}, engine.OnHalt(func(g *Guard) { g.Moving = false }))
}
