package btcpp

import "github.com/rehearse/rehearse/internal/shape"

// runScript is the Script node.
type runScript struct{}

func (runScript) tick(t turn) shape.Status {
	if c := t.codeIn(0); c != nil {
		t.run(c)
	}
	return success
}

func (runScript) outcomes(site) shape.Outcomes { return canSucceed }
func (runScript) traits(*node) traits          { return traits{never: failure} }

// scriptCondition answers by the truth of its code.
type scriptCondition struct{}

func (scriptCondition) tick(t turn) shape.Status     { return shape.StatusOf(t.portHolds(0)) }
func (scriptCondition) outcomes(site) shape.Outcomes { return canSucceed | canFail }
func (scriptCondition) traits(*node) traits          { return traits{} }

// precondition ticks its child if its script holds, and otherwise gives the answer in its second port.
// Once armed it does not ask again until the child finishes. Not even a halt disarms it, which is a quirk.
type precondition struct{}

func (precondition) tick(t turn) shape.Status {
	otherwise := t.status(1)
	if !t.mem.armed && !t.portHolds(0) {
		return otherwise
	}
	t.mem.armed = true
	status := t.tickOnlyChild()
	t.mem.armed = !status.Finished()
	return status
}

func (precondition) outcomes(s site) shape.Outcomes {
	return s.child(0, plainly) | s.node.ports[1].statuses()
}

func (precondition) traits(n *node) traits {
	return traits{survivesHalt: true, skips: n.ports[1].statuses().Has(canSkip), actsAlone: true}
}
