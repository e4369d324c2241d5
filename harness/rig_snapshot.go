package harness

// Snapshot saves the agent, as [engine.Agent.MarshalBinary] does. The context is no part of it.
func (r *Rig) Snapshot() []byte {
	r.t.Helper()
	snapshot, err := r.agent().Snapshot()
	if err != nil {
		r.fatalf("%v", err)
	}
	return snapshot
}

// Restore starts the agent from a snapshot of the same tree, such as one from a saved game. It must come before the
// rig's first step. The first tick is then a step after the snapshot's last, unless the clock is later already.
func (r *Rig) Restore(snapshot []byte) {
	r.t.Helper()
	if r.hasMoved {
		r.fatalf("a rig can be restored only before its first step")
		return
	}
	savedAt, err := r.agent().Restore(snapshot)
	if err != nil {
		r.fatalf("%v", err)
		return
	}
	r.clock.ResumeAfter(savedAt)
}
