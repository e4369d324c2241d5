package sim

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Act is what the world sees of a tree: a call or a halt of an action, or a call of a cleanup.
type Act struct {
	Agent, Node int32
	Call        shape.PortFilter // its name, and the values of its ports at that moment
	Type        string           // see [shape.Node.CallType]
	Status      shape.Status     // 0 for a halt
	Cause       engine.Cause     // of a halt
}

// Word is the act's answer, or "halted".
func (act Act) Word() string {
	if act.Status == 0 {
		return scenario.Halted
	}
	return act.Status.Word()
}

// Equals reports whether the world would see no difference, whichever nodes they are of.
func (act Act) Equals(other Act) bool {
	isSameCall := act.Call.Name == other.Call.Name && maps.Equal(act.Call.Ports, other.Call.Ports)
	return act.Agent == other.Agent && act.Type == other.Type && act.Status == other.Status && isSameCall
}

// IsAct reports whether an entry of the log is one.
func (w *World) IsAct(e Entry) bool {
	return e.Kind == Called && w.NodeOf(e).Acts() || w.HaltsAction(e)
}

// Acts lists those of the last beat.
func (w *World) Acts() (acts []Act) {
	values := w.Rewind()
	for _, e := range slices.Backward(w.Log) {
		if w.IsAct(e) {
			act := Act{Agent: e.Agent, Node: e.Node, Call: values.CallOf(e), Status: e.Status, Cause: e.Cause}
			act.Type = w.NodeOf(e).CallType()
			acts = append(acts, act)
		}
		values.Undo(e)
	}
	slices.Reverse(acts)
	return acts
}

// PastValues is the variables as they were at some entry of the log. Read the log backwards, and undo each entry.
type PastValues struct {
	world  *World
	undone map[agentVar]expr.Value // those that have changed since
}

// agentVar is one agent's copy of a variable. A shared variable has the copy of agent 0.
type agentVar struct {
	agent int32
	*expr.Var
}

func copyOf(agent int32, v *expr.Var) agentVar {
	if v.Shared {
		agent = 0
	}
	return agentVar{agent, v}
}

// Rewind begins at the end of the log.
func (w *World) Rewind() *PastValues { return &PastValues{world: w} }

// Undo goes back to before an entry.
func (p *PastValues) Undo(e Entry) {
	if e.Kind != Changed {
		return
	}
	if p.undone == nil {
		p.undone = map[agentVar]expr.Value{}
	}
	change := p.world.Changes[e.Ref]
	p.undone[copyOf(e.Agent, change.Var)] = change.Old
}

// CallOf returns the name and the ports of an entry's node. A port whose entry is empty has its key in braces.
func (p *PastValues) CallOf(e Entry) shape.PortFilter {
	n := p.world.NodeOf(e)
	call := shape.PortFilter{Name: n.CallName()}
	if len(n.Ports) > 0 && n.Kind != shape.Finally {
		call.Ports = map[string]string{}
		for _, port := range n.Ports {
			call.Ports[port.Name] = port.Unset()
			if value, has := p.PortValue(e.Agent, port); has {
				call.Ports[port.Name] = shape.PortText(value)
			}
		}
	}
	return call
}

// PortValue is a literal by its look, or an entry's value if it has one.
func (p *PastValues) PortValue(agent int32, port shape.Port) (value expr.Value, has bool) {
	if port.Variable == "" && port.Given != "" {
		return shape.ByLook(port.Given), true
	}
	if port.Variable == "" {
		return shape.ByLook(port.Value), true
	}
	v := p.world.Variable(port.Variable)
	if v == nil {
		return value, false
	}
	value, hasChanged := p.undone[copyOf(agent, v)]
	if !hasChanged {
		value = *p.world.Agents[agent].Env.Slot(v)
	}
	if value.Type == expr.String { // a subtree gives "true" as a text, and that is no change from a literal
		value = shape.ByLook(value.Str)
	}
	return value, !value.IsEmpty()
}
