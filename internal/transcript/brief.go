package transcript

import (
	"maps"
	"slices"
	"strings"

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
	values := w.Rewind()
	for i, e := range slices.Backward(w.Log) {
		lines[i] = briefFact(w, e, values)
		values.Undo(e)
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

func briefFact(w *sim.World, e sim.Entry, values *sim.PastValues) string {
	n := w.NodeOf(e)
	switch {
	case e.Kind == sim.WasReset:
		return w.ResetWord()
	case e.Kind == sim.Commanded:
		return commandFact(w, e)
	case e.Kind == sim.Changed:
		return briefChange(w, w.Changes[e.Ref])
	case w.HaltsAction(e):
		return call(w, e, values) + " halted"
	case e.Kind == sim.Called && n.Kind == shape.Action:
		return call(w, e, values) + " " + callWords[e.Status]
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

// call writes an entry's action with its ports in the order of their names, as in `Blade(on=true speed=2)`.
// A port whose entry has no value shows its key.
func call(w *sim.World, e sim.Entry, past *sim.PastValues) string {
	n := w.NodeOf(e)
	values := map[string]string{}
	for _, port := range n.Ports {
		values[port.Name] = port.Value
		if value, has := past.PortValue(e.Agent, port); has {
			values[port.Name] = value.String()
		}
	}
	var ports []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		ports = append(ports, name+"="+values[name])
	}
	if len(ports) == 0 {
		return source.Printable(n.CallName())
	}
	return source.Printable(n.CallName() + "(" + strings.Join(ports, " ") + ")")
}
