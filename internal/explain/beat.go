// Package explain puts a failure, or why a node did or did not run, into words.
package explain

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Beat is what one agent did in the world's last tick or reset. It is valid until the world moves.
type Beat struct {
	world    *sim.World
	agent    *sim.Agent
	tree     *shape.Tree
	Statuses []shape.Status
	Halts    []sim.Entry // in order
	calls    map[int]int // by node: where the log has its last call or roll
	halts    map[int]int // by node: its place in Halts
	haltedAt map[int]int // by node: where the log has its last halt
	started  map[int]bool
	again    map[int]bool // started after being halted
	wasReset bool
	// Title names a node. It may be replaced by a cached form.
	Title func(node int) string
	// Evidence is what lay behind a node's own answer, such as "hp < 3, with hp = 4", or "". It may be replaced too.
	Evidence func(node int) string
}

// NewBeat looks at an agent's last beat.
func NewBeat(w *sim.World, a *sim.Agent) *Beat {
	b := &Beat{
		world: w, agent: a, tree: w.Tree, Statuses: a.Statuses(), Title: w.Tree.Title,
		calls: map[int]int{}, halts: map[int]int{}, haltedAt: map[int]int{}, started: map[int]bool{}, again: map[int]bool{},
	}
	b.Evidence = b.evidence
	for i, e := range w.Log {
		switch node := int(e.Node); {
		case e.Agent != a.Place:
		case e.Kind == sim.Called || e.Kind == sim.Rolled:
			b.calls[node] = i
		case e.Kind == sim.Started:
			b.started[node], b.again[node] = true, b.Halt(node) > 0
		case e.Kind == sim.WasReset:
			b.wasReset = true
		case e.Kind == sim.Halted:
			b.halts[node], b.Halts = len(b.Halts), append(b.Halts, e)
			b.haltedAt[node], b.again[node] = i, false
		}
	}
	return b
}

// Halt returns a node's place in the order of halts, from 1, or 0 if it was not halted.
func (b *Beat) Halt(node int) int {
	if place, halted := b.halts[node]; halted {
		return place + 1
	}
	return 0
}

// Shown is the status to draw for a node: its answer, or running if it is though it was not ticked.
func (b *Beat) Shown(node int) shape.Status {
	if b.Statuses[node] == 0 && b.agent.Nodes[node].Running {
		return shape.Running
	}
	return b.Statuses[node]
}

func (b *Beat) evidence(node int) string {
	n, state := &b.tree.Nodes[node], &b.agent.Nodes[node]
	entry, called := b.calls[node]
	switch {
	case b.Statuses[node] == 0:
		return ""
	case n.Kind == shape.Parallel && b.tree.ParallelsCanHang && b.Statuses[node] == shape.Running && len(b.deciders(node)) == 0:
		return "every child has finished, and neither threshold is met"
	case (n.Kind == shape.Wait || n.Kind == shape.Timeout) && n.HasDuration:
		return fmt.Sprintf("%v of %v", b.world.Now-state.Since, n.Duration)
	case n.Kind == shape.Cooldown && b.Statuses[node+1] == 0:
		return fmt.Sprintf("cooling down until %v", b.agent.Nodes[node+1].Ended+n.Duration)
	case !called || n.Kind == shape.Finally:
		return ""
	case n.Kind == shape.Chance:
		return rollWord(b.world.Log[entry].Status)
	case b.world.Log[entry].Forced:
		return "forced"
	}
	script := b.world.Script(node)
	switch {
	case script == nil:
		return ""
	case script.While != nil:
		return script.While.Explain(b.world.EnvAt(entry))
	case script.Timed:
		return fmt.Sprintf("%v of %v", b.world.Now-state.Since, script.Takes)
	}
	var parts []string
	for i, e := range []*expr.Expr{script.SucceedWhen, script.FailWhen} {
		if e != nil {
			parts = append(parts, [...]string{"succeeds when ", "fails when "}[i]+e.Explain(b.world.EnvAt(entry)))
		}
	}
	return strings.Join(parts, "; ")
}

// Vars lists the agent's variables, as in "hp = 4, sees = true".
func (b *Beat) Vars() string {
	var parts []string
	for _, v := range b.world.File.Vars {
		parts = append(parts, v.Name+" = "+b.agent.Env.Slot(v).String())
	}
	return source.Printable(strings.Join(parts, ", "))
}
