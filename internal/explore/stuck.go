package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// survey gathers what shows where an agent is stuck. A move is lively for an agent
// if it finishes the tree, calls an action, or leaves an action or a timer under way.
// An agent is stuck in a state from which no such move can be reached.
type survey struct {
	agents int
	lively []bool // by state and then agent: some move from it is lively
	quiet  []edge // the moves that matter for an agent with no lively one
}

type edge struct{ from, to int32 }

// edgeCost is the bytes that an edge takes, with room for its list to grow.
const edgeCost = 32

// add notes the last move, and returns the bytes that took. A reset is no way out of
// being stuck. A move with a fault leads nowhere, and is reported as a fault alone.
func (v *survey) add(s *stepper, from, to int32) (bytes int64) {
	for len(v.lively) < (int(from)+1)*v.agents {
		v.lively, bytes = append(v.lively, false), bytes+2
	}
	lively, w := v.lively[int(from)*v.agents:][:v.agents], s.world
	if s.move.isReset || !slices.Contains(lively, false) {
		return bytes
	}
	for place, a := range w.Agents {
		lively[place] = lively[place] || w.Fault != nil || !idles(w, a)
	}
	for _, e := range w.Log {
		if e.Kind == sim.Called && w.Tree.Nodes[e.Node].CanAnswerRunning() {
			lively[e.Agent] = true
		}
	}
	if e := (edge{from, to}); slices.Contains(lively, false) && (len(v.quiet) == 0 || v.quiet[len(v.quiet)-1] != e) {
		v.quiet, bytes = append(v.quiet, e), bytes+edgeCost
	}
	return bytes
}

// idles reports whether an agent's tree is running with no action or timer under way.
func idles(w *sim.World, a *sim.Agent) bool {
	for i := range a.Nodes {
		n := &w.Tree.Nodes[i]
		if a.Nodes[i].Running && (n.Kind == shape.Action || n.Kind == shape.Wait || n.Kind == shape.Timeout || n.Delays) {
			return false
		}
	}
	return a.Status == shape.Running
}

// firstStuck returns the nearest state in which an agent is stuck, or 0.
// States that have not been expanded count as lively. Quiet must be in the order of its ends.
func (v *survey) firstStuck(place int, expanded, states int32) int32 {
	free := make([]bool, states)
	var queue []int32
	for id := range states {
		if id >= expanded || v.lively[int(id)*v.agents+place] {
			free[id], queue = true, append(queue, id)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at, _ := slices.BinarySearchFunc(v.quiet, queue[0], func(e edge, to int32) int { return int(e.to - to) })
		for ; at < len(v.quiet) && v.quiet[at].to == queue[0]; at++ {
			if from := v.quiet[at].from; !free[from] {
				free[from], queue = true, append(queue, from)
			}
		}
	}
	return int32(slices.Index(free[1:], false) + 1)
}

// wayToStuck returns the moves to the nearest state in which an agent is stuck, or nil.
func (g *graph) wayToStuck(expanded int32) (way *trail) {
	if len(g.survey.quiet) == 0 {
		return nil
	}
	slices.SortFunc(g.survey.quiet, func(a, b edge) int { return int(a.to - b.to) })
	for place, a := range g.world.Agents {
		stuck := g.survey.firstStuck(place, expanded, int32(len(g.states)))
		if stuck == 0 {
			continue
		}
		moves := g.pathTo(stuck)
		if !idles(g.world, a) { // it is bound to hang, which the next tick shows
			g.eachMove(stuck, false, func() bool {
				moves = append(moves, g.move.clone())
				return false
			})
		}
		way = shorter(way, &trail{moves: moves, agent: a.Index})
	}
	return way
}
