package explore

import (
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// event is something that both worlds must do alike, and in the same order.
type event struct {
	agent  int32
	what   string
	status shape.Status // 0 for a halt
	past   past         // only in an outline, or of a condition that remembers
}

// hear notes a call or a halt.
func (s *pairStepper) hear(side *pairSide, a *sim.Agent, e sim.Entry) {
	switch {
	case s.isCut || side.world.Fault != nil:
	case s.outline != nil:
		s.outline.hear(s, side, a, e)
	case e.Kind == sim.Called && s.pair.doubtsMemory(side.number, a.Role.Role, int(e.Node)):
		s.hearRemembering(side, a, e)
	case side.world.IsAct(e) || e.Kind == sim.Called && s.pair.isWriter(side.number, a.Role.Number, int(e.Node)):
		s.addEvent(side, event{agent: a.Place, what: s.callText(side, a, int(e.Node)), status: e.Status})
		if e.Kind == sim.Called {
			side.epoch++
		}
	}
}

func (s *pairStepper) addEvent(side *pairSide, e event) {
	at := len(side.events)
	side.events = append(side.events, e)
	other := s.sides[1-side.number].events
	if !s.hasParted && at < len(other) && other[at] != e {
		s.part(at)
	}
}

// knownCall is the text of a leaf's last call, and the values that its ports' variables then had.
type knownCall struct {
	text   string
	vars   []*expr.Var
	values []expr.Value
}

// callText writes a leaf's name and the values that its ports have now.
func (s *pairStepper) callText(side *pairSide, a *sim.Agent, node int) string {
	call := side.knownCall(a, node)
	for i, v := range call.vars {
		s.beforeUse(side, a, v)
		if value := *a.Env.Slot(v); value != call.values[i] {
			call.values[i] = value
			call.text = ""
		}
	}
	if call.text == "" {
		call.text = side.world.Rewind().CallOf(sim.Entry{Agent: a.Place, Node: int32(node)}).String()
		call.text += s.pair.identityOf(side.number, a, node)
		if s.pair.ByKeys {
			call.text += keysOf(&a.Tree.Nodes[node])
		}
	}
	if s.pair.heeded != 0 {
		return call.text + s.pair.unseenText(side, a, node)
	}
	return call.text
}

// identityOf is what else tells leaves of one name and ports apart: a type, and a condition's script of its own.
func (p *pair) identityOf(side int, a *sim.Agent, node int) string {
	return a.Tree.Nodes[node].CallType() + p.matches[a.Index].ownNames[side][node]
}

func (side *pairSide) knownCall(a *sim.Agent, node int) *knownCall {
	at := roleNode{a.Role.Number, node}
	if side.known[at] == nil {
		call := new(knownCall)
		n := &a.Tree.Nodes[node]
		for _, port := range slices.Concat(n.Ports, n.ImpliedKeys) {
			if v := side.world.Variable(port.Variable); v != nil {
				call.vars = append(call.vars, v)
			}
		}
		call.values = make([]expr.Value, len(call.vars))
		side.known[at] = call
	}
	return side.known[at]
}

func keysOf(n *shape.Node) string {
	var keys []string
	for _, port := range n.Ports {
		if port.Variable != "" {
			keys = append(keys, port.Name+port.Unset())
		}
	}
	slices.Sort(keys)
	return strings.Join(keys, " ")
}

// isEventAt reports whether the node at which a side is held is bound to give an event next.
func (s *pairStepper) isEventAt(side *pairSide) bool {
	a, node := side.at.agent, side.at.node
	n := &a.Tree.Nodes[node]
	if s.outline != nil {
		return s.outline.isEvent(side.number, a, node) && len(n.Code) == 0
	}
	return n.Kind == shape.Action && !slices.ContainsFunc(n.Code, isCondition)
}

func isCondition(code shape.Code) bool { return code.IsCondition }

func (s *pairStepper) areAlike(old, changed position) bool {
	a := &old.agent.Tree.Nodes[old.node]
	b := &changed.agent.Tree.Nodes[changed.node]
	isPartner := s.pair.matches[old.agent.Index].Old.Partners[old.node] == changed.node
	return old.agent.Place == changed.agent.Place && (isPartner || a.IsLeaf() && a.Kind == b.Kind && a.ID == b.ID)
}
