package sim

import (
	"cmp"
	"fmt"
	"math"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// In a tree with a blackboard the machine owns the entries. A variable that stands for one is
// set by putting the value to the machine, which then reports the change through Store.

// FirstEntries is part of shape.BoardHost.
func (a *Agent) FirstEntries() []shape.FirstEntry {
	var entries []shape.FirstEntry
	for _, v := range a.world.File.Vars {
		if value := *a.Env.Slot(v); a.Role.HasOnBoard(v) && !value.IsEmpty() {
			typed := shape.TypedValue{Value: value, IsReal: v.IsReal}
			entries = append(entries, shape.FirstEntry{Variable: v.Name, Value: typed})
		}
	}
	return entries
}

// HasScript is part of shape.BoardHost.
func (a *Agent) HasScript(node int) bool { return a.Script(node) != nil }

// Tested is part of shape.BoardHost.
func (a *Agent) Tested(node, code int, holds bool) {
	e := a.log(Asked, node)
	e.Ref = int32(code)
	e.Status = shape.StatusOf(holds)
}

// Bypassed is part of shape.BoardHost. The node ends without having started.
func (a *Agent) Bypassed(node int, status shape.Status) {
	a.Nodes[node].WasBypassed = true
	if a.Tree.Nodes[node].IsLeaf() {
		a.countAnswer(node)
	}
	a.Ended(node, status)
	a.world.Log[len(a.world.Log)-1].Ref = ByCondition
}

func (a *Agent) board() shape.BoardMachine { return a.machine.(shape.BoardMachine) }

// put sets the entry that a variable stands for. Store passes the write of a shared one on.
func (a *Agent) put(v *expr.Var, value shape.TypedValue, pos source.Pos) {
	a.checkPut(a.board().Put(v.Name, value), v, value, pos)
}

// share puts a shared variable's value to the boards of the other agents that have it.
func (a *Agent) share(v *expr.Var, value shape.TypedValue, pos source.Pos) {
	if value.IsEmpty() || math.IsNaN(value.Num) {
		reason := fmt.Sprintf("%s is shared, so it must keep a value, and it is now %v", v.Name, value.Value)
		a.world.fail(&Fault{Pos: pos, Agent: a, Reason: reason})
		return
	}
	a.world.sharing = true
	for _, other := range a.world.Agents {
		if other != a && other.machine != nil && other.Role.HasOnBoard(v) {
			a.checkPut(other.board().Put(v.Name, value), v, value, pos)
		}
	}
	a.world.sharing = false
}

func (a *Agent) checkPut(refusal error, v *expr.Var, value shape.TypedValue, pos source.Pos) {
	if refusal == nil {
		return
	}
	reason := refusal.Error()
	if v.First.Type == expr.Number && !v.IsReal && value.Type == expr.Number {
		reason += fmt.Sprintf("\nto make %s a double, write its first value with a point: %v.0", v.Name, v.First)
	}
	a.world.fail(&Fault{Pos: pos, Agent: a, Reason: reason})
}

// PortSpelling is the value that a node's port has now, or "": see [shape.Port.Spelling].
func (a *Agent) PortSpelling(node int, port shape.Port) string {
	switch v := a.world.Variable(port.Variable); {
	case port.Variable == "":
		return port.Spelling(cmp.Or(port.Given, port.Value))
	case a.Tree.Blackboard != nil:
		return port.Spelling(a.board().PortText(node, port.Name))
	case v != nil:
		return port.Spelling(shape.TypedValue{Value: *a.Env.Slot(v), IsReal: v.IsReal}.Doc().Text)
	}
	return ""
}
