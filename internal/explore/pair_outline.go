package explore

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// An outline of two worlds has no scripts and no variables. Each branch that is the same in both is one stub,
// and any leaf or stub may give any answer. So what did not change costs as much as one leaf.
//
// Its events are all that can change a world or depend on its past: each tick and halt of a stub or an action,
// each run of a tree's own script, and each call of a condition that does more than read. If both worlds always
// have the same events, then their stubs and variables are always in the same state, so the real ones would give
// both the same answers. The outline allows those answers, among others. So if outlines never part, nor do the worlds.
//
// If they do part, the real worlds try to follow: see pair_guide.go. If those cannot, a stub is opened.
type outline struct {
	pair    *pair
	nodes   map[*roleMatch]*[2][]outlineNode // by side and node
	configs [2]sim.Config
	// isSound is false if a node that is no stub depends on something which an outline leaves out.
	isSound bool
}

// outlineNode is how an outline treats a node.
type outlineNode struct {
	what     string // names it in events or questions
	answers  shape.Outcomes
	isStub   bool
	others   []int // the later nodes of its row, for which this stub stands too
	isHidden bool  // it is below a stub
	isEvent  bool  // its calls and halts are events
	// showsPast says that its answer may depend on when it started, or on whether it has been reset.
	showsPast bool
	mayWake   bool
	// idleHaltShows says that halting it may do something even if it is not running.
	idleHaltShows bool
}

// openings is the nodes of each new tree that may not be stubs.
type openings map[*roleMatch]map[int]bool

func (p *pair) newOutline(opened openings) *outline {
	o := &outline{pair: p, nodes: map[*roleMatch]*[2][]outlineNode{}, isSound: p.hasSameSurroundings}
	for side, part := range p.parts {
		setup := &scenario.Setup{Values: part.setup.Values}
		for _, role := range part.file.Roles {
			setup.Roles = append(setup.Roles, blankScripting(role, part.setup.Roles[role.Number]))
		}
		o.configs[side] = sim.Config{File: part.file, Setup: setup, Programs: make([]shape.Program, len(setup.Roles))}
	}
	for _, m := range p.roleMatches {
		stubs := m.chooseStubs(opened[m])
		o.nodes[m] = new([2][]outlineNode)
		for side := range p.parts {
			o.addTree(m, side, stubs[side])
		}
	}
	return o
}

// blankScripting has no scripts, but for one that keeps a halt from Go code, which an outline never starts.
func blankScripting(role *scenario.Role, scripting *scenario.Scripting) *scenario.Scripting {
	blank := *scripting
	blank.Scripts = make([]*scenario.Script, len(scripting.Scripts))
	idle := &scenario.Script{Answers: []shape.Status{shape.Success}}
	for node, index := range scripting.ScriptOf {
		if index >= 0 && role.Tree.Nodes[node].HasCode {
			blank.Scripts[index] = idle
		}
	}
	return &blank
}

func (o *outline) addTree(m *roleMatch, side int, rows [][]int) {
	role := m.roles[side]
	nodes := make([]outlineNode, len(role.Tree.Nodes))
	var stubs, dropped []int
	for _, row := range rows {
		stubs = append(stubs, row[0])
		dropped = append(dropped, row[1:]...)
		m.addRow(nodes, side, row)
	}
	for node, n := range role.Tree.Nodes {
		switch {
		case n.Parent >= 0 && (nodes[n.Parent].isStub || nodes[n.Parent].isHidden):
			nodes[node].isHidden = true
		case nodes[node].isStub:
		case n.BuiltIn || o.pair.mayBeAction(&n):
			nodes[node] = m.stubNode(side, node)
			stubs = append(stubs, node)
		default:
			nodes[node] = o.plainNode(m, side, node)
			o.isSound = o.isSound && o.pair.knowsRuleOf(&n)
		}
	}
	o.nodes[m][side] = nodes
	program := role.Tree.Program
	if mutants := o.pair.versions[side].Programs; mutants != nil && mutants[role.Number] != nil {
		program = mutants[role.Number]
	}
	o.configs[side].Programs[role.Number] = program.Stub(stubs, dropped)
}

// knowsRuleOf reports whether an outline can run a node by its rule, or needs none as it is a leaf.
func (p *pair) knowsRuleOf(n *shape.Node) bool {
	return !n.UsesEntries && (n.IsLeaf() || !n.HasOwnRule && n.Assumed == "" && !p.Guessed[n.Type])
}

func (m *roleMatch) addRow(nodes []outlineNode, side int, row []int) {
	first := &nodes[row[0]]
	*first = m.stubNode(side, row[0])
	first.others = row[1:]
	for _, node := range first.others {
		nodes[node] = m.stubNode(side, node)
		first.answers |= nodes[node].answers
		first.mayWake = first.mayWake || nodes[node].mayWake
	}
}

func (m *roleMatch) stubNode(side, node int) outlineNode {
	own := m.side(side)
	n := &own.Nodes[node]
	stub := outlineNode{isStub: true, isEvent: true, showsPast: true, answers: shape.AnyAnswer}
	stub.what = fmt.Sprint("stub ", m.numberOf(side, node), " ", own.Branches[node])
	stub.mayWake = own.Contains(node, func(n *shape.Node) bool { return n.Yields })
	if side == newSide && m.isEdited[node] {
		stub.what += " edited"
	}
	if !n.BuiltIn && own.Contains(node, func(n *shape.Node) bool { return maySkip(own.Tree, n) }) {
		stub.answers |= shape.CanSkip
	}
	mayLeaveWork := func(n *shape.Node) bool {
		return len(n.Code) > 0 || n.UsesEntries || n.Kind == shape.ScriptedDecorator
	}
	stub.idleHaltShows = !n.BuiltIn && (stub.answers.Has(shape.CanSkip) || own.Contains(node, mayLeaveWork))
	stub.answers &^= n.Never.Outcome()
	if n.BuiltIn && n.Kind != shape.Action {
		stub.answers &^= shape.CanRun
	}
	return stub
}

func (o *outline) plainNode(m *roleMatch, side, node int) outlineNode {
	part := o.pair.parts[side]
	role := m.roles[side]
	n := &role.Tree.Nodes[node]
	plain := outlineNode{what: m.side(side).Likenesses[node]}
	if !n.Scripted() || n.Picks() {
		return plain
	}
	if n.HasOwnRule { // it may have a memory of its own
		plain.what += fmt.Sprint(" at ", m.numberOf(side, node))
	}
	script := part.scriptOf(role, node)
	plain.answers = shape.AnyAnswer
	if script != nil || part.file.Explore.Free[role.Number][node] != 0 {
		plain.answers = part.answersOf(role, node)
	}
	if !n.CanAnswerRunning() && plain.answers != shape.CanRun {
		plain.answers &^= shape.CanRun
	}
	plain.showsPast = !part.isSimplyFree(role, node)
	plain.isEvent = n.Acts() || o.pair.isWriter(side, role.Number, node) || plain.showsPast && !onlyReads(script)
	if o.pair.doubtsMemory(side, role, node) {
		plain.what += m.amongNamesakes(side, node)
		plain.showsPast = true
		plain.isEvent = true
	}
	return plain
}

// onlyReads reports whether a condition's script, or nil for Go code, answers by the variables alone.
func onlyReads(script *scenario.Script) bool {
	mayFail := func(e *expr.Expr) bool { return e.MayFail }
	return script != nil && script.IsSimple && !script.Timed && !slices.ContainsFunc(script.Exprs(), mayFail)
}

func (o *outline) node(side int, a *sim.Agent, node int) *outlineNode {
	return &o.nodes[o.pair.matches[a.Index]][side][node]
}

func (o *outline) isEvent(side int, a *sim.Agent, node int) bool {
	return o.node(side, a, node).isEvent
}

// question returns the answers that a node may give, and what it is asked.
func (o *outline) question(side int, a *sim.Agent, node int) (shape.Outcomes, string) {
	n := o.node(side, a, node)
	if n.isEvent {
		return n.answers, nextCall
	}
	return n.answers, n.what
}

// hear is called just after the entry has been logged. In an outline, every event ends an epoch.
func (o *outline) hear(s *pairStepper, side *pairSide, a *sim.Agent, e sim.Entry) {
	node := int(e.Node)
	n := o.node(side.number, a, node)
	if !n.isEvent || e.Kind == sim.Rolled {
		return
	}
	heard := event{agent: a.Place, what: n.what, status: e.Status}
	if n.showsPast {
		heard.past = o.pastOf(side.number, a, e)
	}
	s.addOutlineEvent(side, heard, node)
}

func (s *pairStepper) addOutlineEvent(side *pairSide, e event, node int) {
	side.eventNodes = append(side.eventNodes[:len(side.events)], position{side.world.Agents[e.agent], node})
	s.addEvent(side, e)
	side.epoch++
}

// past is what a call's answer may depend on, beside the variables.
type past struct {
	starts, wasReset bool
	// rank is how many earlier nodes like it are running. With starts, it tells which of them is called.
	rank int
}

func (o *outline) pastOf(side int, a *sim.Agent, e sim.Entry) (p past) {
	node := int(e.Node)
	if e.Kind == sim.Called {
		p.starts, p.wasReset = a.IsStarting(node)
	}
	own := o.node(side, a, node)
	if own.isStub || o.pair.matches[a.Index].mostOfID[a.Tree.Nodes[node].ID] == 1 {
		return p
	}
	for earlier := range node {
		if a.Nodes[earlier].Running && o.node(side, a, earlier).what == own.what {
			p.rank++
		}
	}
	return p
}

func (o *outline) addHooks(hooks *sim.Hooks, s *pairStepper, side *pairSide) {
	const no, options = 0, 2
	flip := func(a *sim.Agent, what string) bool {
		return s.share(side, a, sharedQuestion{what: what}, func() int { return s.pick(dtSlot, options) }).value != no
	}
	hooks.Skips = func(*expr.Effect) bool { return true }
	hooks.Runs = func(a *sim.Agent, node, code int) bool {
		holds := a.Tree.Nodes[node].Code[code].IsCondition && flip(a, "script")
		likeness := o.pair.matches[a.Index].side(side.number).Likenesses[node]
		if !s.isCut {
			s.addOutlineEvent(side, event{agent: a.Place, what: likeness, past: past{rank: code + 1}}, node)
		}
		return holds
	}
	hooks.Decides = func(a *sim.Agent, node int, what probe.StubChoice) bool {
		cannot := what == probe.TimerWakes && !o.hasTimerInStub(a) ||
			what == probe.Wakes && !o.node(side.number, a, node).mayWake
		return !cannot && flip(a, string(what))
	}
	hooks.HaltsIdle = func(a *sim.Agent, node int) {
		if stub := o.node(side.number, a, node); stub.idleHaltShows && !s.isCut {
			s.addOutlineEvent(side, event{agent: a.Place, what: stub.what, past: past{rank: 1}}, node)
		}
	}
}

func (o *outline) hasTimerInStub(a *sim.Agent) bool {
	m := o.pair.matches[a.Index]
	for node, n := range o.nodes[m][newSide] {
		if (n.isStub || n.isHidden) && m.New.Nodes[node].HasTimer {
			return true
		}
	}
	return false
}
