package explore

import (
	"encoding/binary"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/sim"
)

// mergeJunctures cuts a tick short where it joins one that has been followed already, so that
// a loop inside a tick costs the sum of its rounds and not their product. It does nothing
// if a survey or a question needs to know what happened earlier in the tick.
func (g *graph) mergeJunctures() {
	looksBack := func(q expr.Query) bool { return q.Question == expr.AskHalted || q.Question == expr.AskStatus }
	if g.survey != nil || slices.ContainsFunc(g.exprs, func(e *expr.Expr) bool { return slices.ContainsFunc(e.Queries, looksBack) }) {
		return
	}
	seen := map[string]bool{}
	var key []byte
	g.world.Seen = func(a *sim.Agent, node int) bool {
		if g.odometer.at < len(g.odometer.digits) { // still on the way to the choice that is new
			return false
		}
		key = g.keyer.Append(binary.AppendUvarint(binary.AppendUvarint(key[:0], uint64(a.Place)), uint64(node)))
		if g.merged = seen[string(key)]; !g.merged {
			seen[string(key)] = true
			g.bytes += int64(len(key)) + stateOverhead
		}
		return g.merged
	}
}
