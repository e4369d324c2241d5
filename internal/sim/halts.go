package sim

// recentHalts says which of an agent's nodes may have their halted flag set, and for which tick.
// The flags are cleared only at the next halt, so a tick with no halt does not touch them.
type recentHalts struct {
	stamp    int64 // the world's haltStamp at the last halt; 0 for never
	from, to int32 // the flagged nodes lie in this range
}

// haltStamp identifies the last tick together with the resets after it. It is never 0.
func (w *World) haltStamp() int64 { return w.Ticks + 1 }

func (a *Agent) flagHalt(node int) {
	h := &a.halts
	if stamp := a.world.haltStamp(); h.stamp != stamp {
		for earlier := h.from; earlier < h.to; earlier++ {
			a.Nodes[earlier].halted = false
		}
		*h = recentHalts{stamp: stamp, from: int32(node)}
	}
	h.from = min(h.from, int32(node))
	h.to = max(h.to, int32(node)+1)
	a.Nodes[node].halted = true
}

// wasHalted reports whether a node was halted in the last tick, or by a reset since.
func (a *Agent) wasHalted(node int) bool {
	return a.Nodes[node].halted && a.halts.stamp == a.world.haltStamp()
}
