package explain

import (
	"fmt"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// evidence is the default for Beat.Evidence.
func (b *Beat) evidence(node int) string {
	if !b.wasTicked(node) {
		return ""
	}
	if index, decided := b.decidedAt[node]; decided {
		return b.codeEvidence(index)
	}
	if evidence := b.stateEvidence(node); evidence != "" {
		return evidence
	}
	return b.callEvidence(node)
}

// codeEvidence gives the condition that was tested at an index in the log, with the entries that it read.
func (b *Beat) codeEvidence(index int) string {
	test := b.world.Log[index]
	code := b.tree.Nodes[test.Node].Code[test.Ref]
	evidence := source.Printable(code.Text)
	if !code.IsPort {
		evidence = code.Attribute + ": " + evidence
	}
	if len(code.Reads) == 0 {
		return evidence
	}
	env := b.world.EnvAt(index)
	var values []string
	for _, read := range code.Reads {
		values = append(values, read.Key+" = "+withWhyEmpty(*env.Slot(b.world.Variable(read.Variable))))
	}
	return evidence + ", with " + source.Printable(strings.Join(values, ", "))
}

// withWhyEmpty writes a value and, for an entry that has lost its own, how that came about.
func withWhyEmpty(value expr.Value) string {
	if why := value.WhyEmpty(); why != "" {
		return "(empty, because " + why + ")"
	}
	return value.String()
}

// stateEvidence is for a node that answers from its timer or its children's state. For others it is "".
func (b *Beat) stateEvidence(node int) string {
	n := &b.tree.Nodes[node]
	switch n.Kind {
	case shape.Parallel:
		if b.parallelHangs(node) {
			return "every child has finished, and neither threshold is met"
		}
	case shape.Wait, shape.Timeout:
		if n.HasDuration {
			return b.elapsedOf(node, n.Duration) + b.clockNote(node)
		}
	case shape.Cooldown:
		child := onlyChild(node)
		if !b.wasTicked(child) && !b.agent.SawStart(child) {
			return "cooling down since before the snapshot"
		}
		if !b.wasTicked(child) {
			return fmt.Sprintf("cooling down until %v", b.coolingSince(node)+n.Duration) + b.clockNote(node)
		}
	}
	return ""
}

// clockNote says whose times are shown, for a timer that a custom node above it may give another time.
func (b *Beat) clockNote(node int) string {
	for above := b.tree.Nodes[node].Parent; above >= 0; above = b.tree.Nodes[above].Parent {
		if b.tree.Nodes[above].MayShiftTime {
			return ", by the agent's clock"
		}
	}
	return ""
}

// coolingSince is when the time of a cooldown that withholds its child began.
func (b *Beat) coolingSince(node int) time.Duration {
	child := onlyChild(node)
	if b.tree.Nodes[node].CoolsFromStart {
		return b.agent.Nodes[child].Since
	}
	return b.agent.EndedAt(child)
}

// parallelHangs reports whether a parallel answered running though none of its children did.
func (b *Beat) parallelHangs(node int) bool {
	return b.tree.ParallelsCanHang && b.Statuses[node] == shape.Running && len(b.deciders(node)) == 0
}

// elapsedOf says how long a node has run, as in "100ms of 1s".
func (b *Beat) elapsedOf(node int, total time.Duration) string {
	if !b.agent.SawStart(node) {
		return fmt.Sprintf("%v, begun before the snapshot", total)
	}
	elapsed := b.world.Now - b.agent.Nodes[node].Since
	return fmt.Sprintf("%v of %v", elapsed, total)
}

// callEvidence is for a node that answers from a call or a roll. For others it is "".
func (b *Beat) callEvidence(node int) string {
	index, called := b.calledAt[node]
	kind := b.tree.Nodes[node].Kind
	if !called || kind == shape.Finally { // a finally calls its cleanup, which does not decide its answer
		return ""
	}
	call := b.world.Log[index]
	if kind == shape.Chance {
		return rollWord(call.Status)
	}
	if call.Kind == sim.Picked {
		return b.pickEvidence(node, index)
	}
	if call.Forced {
		return "forced"
	}
	if call.Ref == sim.WhenFresh {
		return "when_fresh: it has not been called since it was last reset"
	}
	if script := b.agent.Script(node); script != nil {
		return b.scriptEvidence(node, script, index)
	}
	return ""
}

// pickEvidence says which child a node picked at an index in the log, and why if a script worked that out.
func (b *Beat) pickEvidence(node, index int) string {
	pick := b.world.Log[index]
	script := b.agent.Script(node)
	switch {
	case pick.Forced:
		return pickWords(pick) + ", forced"
	case script != nil && script.PickExpr != nil:
		return pickWords(pick) + " by " + script.PickExpr.Explain(b.world.EnvAt(index))
	default:
		return pickWords(pick)
	}
}

func pickWords(pick sim.Entry) string { return fmt.Sprintf("picked child %d", pick.Ref) }

// scriptEvidence gives a script's conditions, with the values that they read at an index in the log.
func (b *Beat) scriptEvidence(node int, script *scenario.Script, index int) string {
	if script.While != nil {
		return script.While.Explain(b.world.EnvAt(index))
	}
	if script.Timed {
		return b.elapsedOf(node, b.agent.Takes(node))
	}
	var parts []string
	if script.SucceedWhen != nil {
		parts = append(parts, "succeeds when "+script.SucceedWhen.Explain(b.world.EnvAt(index)))
	}
	if script.FailWhen != nil {
		parts = append(parts, "fails when "+script.FailWhen.Explain(b.world.EnvAt(index)))
	}
	return strings.Join(parts, "; ")
}
