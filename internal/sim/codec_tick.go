package sim

import (
	"github.com/rehearse/rehearse/internal/expr"
)

// AppendTickKey appends all that the rest of a tick depends on, at a merge point. It cannot be restored.
//
// Beside the state, that is where the tick has got to, and what the invariants will ask about the tick so far.
func (c *StateCodec) AppendTickKey(buf []byte, ticking *Agent, node int) []byte {
	buf = appendNumber(buf, int64(ticking.Place))
	buf = appendNumber(buf, int64(node))
	buf = appendBool(buf, ticking.Nodes[node].fresh)
	buf = c.appendWorld(buf, ticking)
	if len(c.plan.OfLastTick) == 0 {
		return buf
	}
	for _, a := range c.world.Agents[:ticking.Place] {
		for _, query := range c.plan.OfLastTick {
			answer := a.Ask(query)
			buf = appendValue(buf, &answer)
		}
	}
	for _, query := range c.plan.OfLastTick {
		buf = ticking.appendEvidence(buf, query)
	}
	ticking.statusesKnown = false // they are of an unfinished tick
	return buf
}

// appendEvidence appends what an unfinished tick has settled of the answer to a question.
func (a *Agent) appendEvidence(buf []byte, query expr.Query) []byte {
	if query.Question != expr.AskStatus {
		return appendBool(buf, a.Ask(query).Num != 0)
	}
	nodes := query.Nodes.In(a.Role.Number)
	for _, node := range nodes {
		status := a.Statuses()[node]
		buf = append(buf, byte(status))
		if len(nodes) > 1 {
			buf = appendNumber(buf, a.placeAmongCalls(node, nodes))
		}
	}
	return buf
}

// placeAmongCalls orders some nodes by their last calls in this tick, from 1. It is 0 for a node that has had none.
func (a *Agent) placeAmongCalls(node int, nodes []int) (place int64) {
	own := a.Nodes[node].lastCall
	if own == 0 {
		return 0
	}
	for _, other := range nodes {
		if call := a.Nodes[other].lastCall; 0 < call && call <= own {
			place++
		}
	}
	return place
}

func appendBool(buf []byte, b bool) []byte {
	if b {
		return append(buf, 1)
	}
	return append(buf, 0)
}
