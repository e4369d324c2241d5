package replay

import (
	"slices"

	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// cuts is what is known of the ticks that ended early.
type cuts struct {
	byHooks int // those that the leaf which ends them in the scenario did not end
	halts   bool
}

var commentOfCut = map[probe.EventKind]string{
	probe.ResetAgent:  " reset its own agent.",
	probe.HaltedAgent: " halted its own agent.",
	probe.Panicked:    " panicked, which halts all that is running.",
}

// noteCut has a reset win over a halt or a panic, as it does in the engine.
func (f *flightFollower) noteCut(e flightfile.Event) {
	if f.cutBy == 0 {
		node := f.tree.recorded[e.Node]
		label := textOf(node, "name")
		if label == "" {
			label = textOf(node, "type")
		}
		f.comment = source.Printable(label) + commentOfCut[e.Kind]
		f.cutBy = scenario.HaltsAgent
		f.cutAt = f.tree.written[e.Node]
	}
	if e.Kind == probe.ResetAgent {
		f.cutBy = scenario.ResetsAgent
	}
}

func (f *flightFollower) cut(leaf int) shape.Status {
	if leaf != f.cutAt || slices.Contains(f.halted, int32(leaf)) {
		f.cuts.byHooks++
	}
	f.agent.Interrupt(f.cutBy)
	f.wasCut = true
	if f.tree.tree.Nodes[leaf].CanAnswerRunning() {
		return shape.Running
	}
	return shape.Failure
}

// note says how a run may differ from the recording. A tick that goes on a little further may start a cooldown.
func (c *cuts) note(r *run) {
	isCooldown := func(n shape.Node) bool { return n.Kind == shape.Cooldown }
	if r.parting != nil && c.halts && slices.ContainsFunc(r.tree.Nodes, isCooldown) {
		r.note("The recording may be sound: a halt by a hook or an observer can leave a cooldown in another state.")
	}
	if c.byHooks > 0 {
		const text = "A hook, an observer or a custom node ended %s. Here the next leaf or a step does that."
		r.note(text, prose.Count(c.byHooks, "tick"))
	}
}
