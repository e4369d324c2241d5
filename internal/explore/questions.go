package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// stuckQuestion asks whether an agent can get stuck.
//
// A tick is active for an agent if it finishes the tree, calls an action, or leaves an action or a timer
// under way. An agent is stuck in a state if no series of ticks from there has an active one.
type stuckQuestion struct{ aim, place int }

func (q stuckQuestion) aimIndex() int    { return q.aim }
func (q stuckQuestion) agentPlace() int  { return q.place }
func (stuckQuestion) countsResets() bool { return false }

func (q stuckQuestion) isWayOut(w *sim.World, stretch []sim.Entry, isLast bool) bool {
	callsAction := func(e sim.Entry) bool {
		return e.Kind == sim.Called && int(e.Agent) == q.place && w.NodeOf(e).Acts()
	}
	return isLast && !isIdle(w.Agents[q.place]) || slices.ContainsFunc(stretch, callsAction)
}

// mayBeDoomed goes by this: every tick from a stuck state leaves the agent idle, and stuck.
func (q stuckQuestion) mayBeDoomed(w *sim.World) bool { return !w.IsReset && isIdle(w.Agents[q.place]) }

// isIdle reports whether an agent's tree is running with no action or timer under way.
func isIdle(a *sim.Agent) bool {
	if a.Status != shape.Running {
		return false
	}
	for i := range a.Nodes {
		if a.Nodes[i].Running && isActionOrTimer(&a.Tree.Nodes[i]) {
			return false
		}
	}
	return true
}

func isActionOrTimer(n *shape.Node) bool {
	return n.Kind == shape.Action || n.Kind == shape.Wait || n.Kind == shape.Timeout || n.Delays
}

// possiblyQuestion is an 'always_possibly' for one agent.
type possiblyQuestion struct {
	meeting
	aim int
}

func (q possiblyQuestion) aimIndex() int             { return q.aim }
func (q possiblyQuestion) agentPlace() int           { return q.place }
func (possiblyQuestion) countsResets() bool          { return true }
func (possiblyQuestion) mayBeDoomed(*sim.World) bool { return true }

func (q possiblyQuestion) isWayOut(w *sim.World, _ []sim.Entry, isLast bool) bool {
	return isLast && q.isIn(w)
}
