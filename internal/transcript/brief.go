package transcript

import (
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// A brief golden has what the world would see: calls and halts of actions, cleanups, variables and the
// root's answer. It names no condition, inner node or path, so regrouping a tree does not change it.

// briefFacts is Transcript.facts for a brief golden.
func briefFacts(w *sim.World) (facts [][]string, order []int32) {
	lines := make([]string, len(w.Log))
	// A port's value is that at the call. So the log is read backwards, and each change is undone on the way.
	values := pastValues{world: w, undone: map[agentVar]expr.Value{}}
	for i, e := range slices.Backward(w.Log) {
		lines[i] = briefFact(w, e, values)
		values.undo(e)
	}
	facts = make([][]string, len(w.Agents)+1)
	add := func(place int32, fact string) {
		facts[place] = append(facts[place], fact)
		order = append(order, place)
	}
	for i, e := range w.Log {
		if lines[i] != "" {
			add(ownerOf(w, e), lines[i])
		}
	}
	for _, a := range w.Agents {
		if !w.IsReset && w.Fault == nil {
			add(a.Place, "the tree "+callWords[a.Status])
		}
	}
	return facts, order
}

var callWords = map[shape.Status]string{
	shape.Success: "succeeded",
	shape.Failure: "failed",
	shape.Running: "is running",
	shape.Skipped: "was skipped",
}

func briefFact(w *sim.World, e sim.Entry, values pastValues) string {
	n := w.NodeOf(e)
	switch {
	case e.Kind == sim.WasReset:
		return "reset"
	case e.Kind == sim.Commanded:
		return commandFact(w, e)
	case e.Kind == sim.Changed:
		return briefChange(w, w.Changes[e.Ref])
	case w.HaltsAction(e):
		return values.call(e.Agent, n) + " halted"
	case e.Kind == sim.Called && n.Kind == shape.Action:
		return values.call(e.Agent, n) + " " + callWords[e.Status]
	case e.Kind == sim.Called && n.Kind == shape.Finally:
		return source.Printable(n.ID) + " cleaned up"
	}
	return ""
}

// briefChange leaves out a subtree's own entries, unless the scenario file declares them.
func briefChange(w *sim.World, change sim.Change) string {
	if entry := w.Agents[change.Agent].Role.Entry(change.Var); entry != nil && entry.IsLocal && change.Var.Undeclared {
		return ""
	}
	return change.Var.Name + " = " + change.New.String()
}

// agentVar is one agent's copy of a variable. A shared variable has the copy of agent 0.
type agentVar struct {
	agent int32
	name  string
}

// pastValues is the variables as they were at some entry of the log.
type pastValues struct {
	world  *sim.World
	undone map[agentVar]expr.Value // those that have changed since
}

func copyOf(agent int32, v *expr.Var) agentVar {
	if v.Shared {
		agent = 0
	}
	return agentVar{agent, v.Name}
}

func (p pastValues) undo(e sim.Entry) {
	if e.Kind == sim.Changed {
		change := p.world.Changes[e.Ref]
		p.undone[copyOf(e.Agent, change.Var)] = change.Old
	}
}

// call writes an action with its ports in the order of their names, as in `Blade(on=true speed=2)`.
func (p pastValues) call(agent int32, n *shape.Node) string {
	values := map[string]string{}
	for _, port := range n.Ports {
		values[port.Name] = p.portValue(agent, port)
	}
	var ports []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		ports = append(ports, name+"="+values[name])
	}
	called := n.ID
	if n.Declared { // as it is called with Go code bound, so that both runs can share a golden
		called = n.Label
	}
	if len(ports) == 0 {
		return source.Printable(called)
	}
	return source.Printable(called + "(" + strings.Join(ports, " ") + ")")
}

// portValue is a literal by its look, an entry's value, or the key of an entry that has none.
func (p pastValues) portValue(agent int32, port shape.Port) string {
	if port.Variable == "" && port.Given != "" {
		return shape.ByLook(port.Given).String()
	}
	if port.Variable == "" {
		return shape.ByLook(port.Value).String()
	}
	v := p.world.Variable(port.Variable)
	if v == nil {
		return port.Value
	}
	value, hasChanged := p.undone[copyOf(agent, v)]
	if !hasChanged {
		value = *p.world.Agents[agent].Env.Slot(v)
	}
	switch {
	case value.IsEmpty():
		return port.Value
	case value.Type == expr.String: // a subtree gives "true" as a text, and that is no change from a literal
		return shape.ByLook(value.Str).String()
	}
	return value.String()
}
