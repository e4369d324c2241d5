package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// activity records enough about a graph's moves to show where an agent is stuck.
//
// A tick is active for an agent if it finishes the tree, calls an action, or leaves an action or a timer
// under way. An agent is stuck in a state if no series of ticks from there has an active one.
type activity struct {
	agents int
	active []bool // by state and then agent: some tick from the state is active for the agent

	// idleTicks has every tick from each state that has no active tick for some agent, and maybe others.
	// No more are needed: a state with an active tick is not stuck, wherever its ticks lead.
	idleTicks []edge
}

type edge struct{ from, to int32 }

// The bytes that an item of each list takes, with room for the list to grow.
const (
	activeCost = 2
	edgeCost   = 32
)

// add notes a stepper's last move, and returns the bytes that took.
func (ac *activity) add(s *stepper, from, to int32) (bytes int64) {
	start := int(from) * ac.agents
	end := start + ac.agents
	for len(ac.active) < end {
		ac.active = append(ac.active, false)
		bytes += activeCost
	}
	active := ac.active[start:end]
	if s.move.isReset || allTrue(active) { // a reset does not count as a way out
		return bytes
	}
	markActive(s.world, active)
	if allTrue(active) {
		return bytes
	}
	tick := edge{from: from, to: to}
	isRepeat := len(ac.idleTicks) > 0 && ac.idleTicks[len(ac.idleTicks)-1] == tick
	if !isRepeat {
		ac.idleTicks = append(ac.idleTicks, tick)
		bytes += edgeCost
	}
	return bytes
}

func allTrue(flags []bool) bool { return !slices.Contains(flags, false) }

// markActive marks the agents for which the last tick was active.
// A tick with a fault counts as active for all, so that it is reported only as a fault.
func markActive(w *sim.World, active []bool) {
	for place, a := range w.Agents {
		if !active[place] {
			active[place] = w.Fault != nil || !isIdle(a)
		}
	}
	for _, e := range w.Log {
		if e.Kind == sim.Called && w.NodeOf(e).Acts() {
			active[e.Agent] = true
		}
	}
}

// isIdle reports whether an agent's tree is running with no action or timer under way.
func isIdle(a *sim.Agent) bool {
	for i := range a.Nodes {
		if a.Nodes[i].Running && isActionOrTimer(&a.Tree.Nodes[i]) {
			return false
		}
	}
	return a.Status == shape.Running
}

func isActionOrTimer(n *shape.Node) bool {
	return n.Kind == shape.Action || n.Kind == shape.Wait || n.Kind == shape.Timeout || n.Delays
}

// firstStuck returns the nearest state after the first in which an agent is stuck, or noState.
//
// It works backwards from the states that have an active tick, and what it does not reach is stuck.
// A state that was not expanded may have an active tick, so it counts as having one:
// a search that stopped early can miss a stuck state, but cannot report a false one.
func (ac *activity) firstStuck(place int, expanded, states int32) int32 {
	hasWayOut := make([]bool, states)
	var queue []int32
	for state := range states {
		if state >= expanded || ac.active[int(state)*ac.agents+place] {
			hasWayOut[state] = true
			queue = append(queue, state)
		}
	}
	for len(queue) > 0 {
		state := queue[0]
		queue = queue[1:]
		for _, tick := range ac.idleTicksTo(state) {
			if !hasWayOut[tick.from] {
				hasWayOut[tick.from] = true
				queue = append(queue, tick.from)
			}
		}
	}
	for state := firstState + 1; state < states; state++ {
		if !hasWayOut[state] {
			return state
		}
	}
	return noState
}

// idleTicksTo returns the idle ticks that lead to a state. They must have been sorted by where they lead.
func (ac *activity) idleTicksTo(state int32) []edge {
	start, _ := slices.BinarySearchFunc(ac.idleTicks, state, func(e edge, to int32) int { return int(e.to - to) })
	end := start
	for end < len(ac.idleTicks) && ac.idleTicks[end].to == state {
		end++
	}
	return ac.idleTicks[start:end]
}

// trailToStuck returns the moves to the nearest state in which an agent is stuck, or nil.
// The states before the one numbered expanded are those that have had all their moves made.
func (g *graph) trailToStuck(expanded int32) *trail {
	if len(g.activity.idleTicks) == 0 {
		return nil
	}
	slices.SortFunc(g.activity.idleTicks, func(a, b edge) int { return int(a.to - b.to) })
	var shortest *trail
	for place, a := range g.world.Agents {
		stuck := g.activity.firstStuck(place, expanded, g.size())
		if stuck == noState {
			continue
		}
		moves := g.pathTo(stuck)
		if !isIdle(a) {
			// The agent is bound to be idle after any next tick. Add one, so that the example shows it.
			g.eachMove(stuck, tickMoves, func() bool {
				moves = append(moves, g.move.clone())
				return false
			})
		}
		shortest = shorter(shortest, &trail{moves: moves, stuckAgent: a.Index})
	}
	return shortest
}
