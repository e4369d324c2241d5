package btcpp

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// program is a tree that is ready to run. Its agents share it, and no tick changes it.
type program struct {
	dialect
	nodes       []node // depth first, as in shape
	shape       *shape.Tree
	exactlyOnce bool
	enums       blackboard.Enums

	// These are only for finding flaws.
	uses   []*use            // by node
	models map[string]*model // by ID

	timed   []int // the nodes that have a timer
	latched []int // without a blackboard: the nodes that read a variable before the first tick

	boardPlan
}

// node is one position in a program.
type node struct {
	*nodeType
	traits   traits
	parent   int
	children []int
	ports    []port // one for each of its type's
	attached *attached
	board    blackboard.Board

	hasSkips     bool // it or a node below it can be the source of a skip
	tickedAgain  bool // it may be ticked again after it has finished, without a reset
	isOverridden bool // a scenario's script may answer in place of its rule
	inverted     bool // in a mutant
}

func (n *node) place(key string) blackboard.Place { return blackboard.Place{Board: n.board, Key: key} }

// Opaque is part of shape.Program.
func (p *program) Opaque() bool { return false }

// settle works out what depends on the whole tree. The program must have its shape.
func (p *program) settle() {
	p.findSkips()
	anyAnswer := func(int) shape.Outcomes { return shape.AnyAnswer }
	for i, again := range p.analyse(anyAnswer).again {
		n := &p.nodes[i]
		n.tickedAgain = again
		n.traits = n.rule.traits(n)
		_, isRate := n.rule.(rateController)
		p.shape.Nodes[i].HasTimer = n.traits.hasTimer || isRate
	}
	p.shape.SetProgram(p)
}

func (p *program) findSkips() {
	for i := range slices.Backward(p.nodes) {
		n := &p.nodes[i]
		n.hasSkips = n.hasSkips || n.traits.skips || n.attached.outcomes().Has(canSkip)
		if n.hasSkips && n.parent >= 0 {
			p.nodes[n.parent].hasSkips = true
		}
	}
}

// brokenWith says why every tick of a node with some number of children would throw, or is "".
func (n *node) brokenWith(children int) string {
	switch {
	case n.most == 0 || children >= n.fewest && children <= n.most:
	case n.fewest == n.most:
		return fmt.Sprintf("needs exactly %d children, and has %d", n.most, children)
	default:
		return fmt.Sprintf("needs %d or %d children, and has %d", n.fewest, n.most, children)
	}
	for nth, p := range n.ports {
		if !p.given && p.isRequired {
			return "needs the port " + p.name
		}
		if n.kind != shape.Parallel || !p.isKnown() {
			continue
		}
		if wrong := n.wrongThreshold(nth, int(p.number), children); wrong != "" {
			return wrong
		}
	}
	return ""
}

// withShape returns a copy of the program whose nodes and shape can be changed.
func (p *program) withShape() *program {
	changed := *p
	changed.nodes = slices.Clone(p.nodes)
	tree := *p.shape
	tree.Nodes = slices.Clone(tree.Nodes)
	tree.Program = &changed
	board := *tree.Blackboard
	board.Override = changed.override
	tree.Blackboard = &board
	changed.shape = &tree
	return &changed
}

// override is the tree's shape.Blackboard.Override.
func (p *program) override(nodes []int) *shape.Tree {
	changed := p.withShape()
	for _, i := range nodes {
		changed.nodes[i].isOverridden = true
		shown := &changed.shape.Nodes[i]
		shown.Never = idle
		shown.Kind = shape.Action
		if p.nodes[i].onlyAsks() {
			shown.Kind = shape.Condition
		}
	}
	changed.settle()
	return changed.shape
}

// usesBlackboard reports whether the node is one of the library's leaves that a scenario may script instead.
func (n *nodeType) usesBlackboard() bool {
	switch n.rule.(type) {
	case runScript, setEntry, setEntryVersion3, unsetEntry:
		return true
	}
	return n.onlyAsks()
}

func (n *nodeType) onlyAsks() bool {
	return n.rule == scriptCondition{} || n.rule == wasUpdated{}
}
