package draft

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/sim"
)

// Write is the value that a tree has left in an entry of its root blackboard, in a beat that changed it.
type Write struct {
	Agent    int
	Variable string
	Value    expr.Value
}

// writesIn leaves out the values that an expression cannot compare.
func writesIn(w *sim.World) (writes []Write) {
	hasBegun := false // the step's own changes come before any node
	for _, e := range w.Log {
		hasBegun = hasBegun || e.Kind != sim.Changed
		if e.Kind != sim.Changed || !hasBegun {
			continue
		}
		change := w.Changes[e.Ref]
		a := w.Agents[change.Agent]
		entry := a.Role.Entry(change.Var)
		write := Write{Agent: a.Index, Variable: change.Var.Name, Value: *a.Env.Slot(change.Var)}
		isPlain := !write.Value.IsEmpty() && !math.IsNaN(write.Value.Num) && !math.IsInf(write.Value.Num, 0)
		if entry != nil && entry.Written && !entry.IsLocal && isPlain && !slices.Contains(writes, write) {
			writes = append(writes, write)
		}
	}
	return writes
}

// writesChecker does what the 'that' of each written step will.
type writesChecker struct {
	steps   []Step
	beats   int64 // of the first of them
	verdict Verdict
}

func (c *writesChecker) watch(w *sim.World) {
	step := &c.steps[0]
	c.beats++
	if c.beats < step.Ticks {
		return
	}
	c.steps = c.steps[1:]
	c.beats = 0
	if c.verdict != Passes || w.Fault != nil {
		return
	}
	for _, write := range step.Writes {
		// A fault hides any miss of its step.
		if verdict := write.verdictIn(w); verdict != Passes && c.verdict != Faults {
			c.verdict = verdict
		}
	}
}

// verdictIn goes by this: an expression cannot compare a value with one of another type, or with none.
func (write Write) verdictIn(w *sim.World) Verdict {
	v := w.Variable(write.Variable)
	if v == nil {
		return Faults
	}
	switch value := *w.Agents[write.Agent].Env.Slot(v); {
	case value == write.Value:
		return Passes
	case value.IsEmpty() || value.Type != write.Value.Type:
		return Faults
	default:
		return Fails
	}
}
