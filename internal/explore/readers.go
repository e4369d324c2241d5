package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// readers says where in a tick a variable can be read.
type readers struct {
	// readAnywhere says that it can be read at any point: by an invariant, a halt, a cleanup or another agent.
	readAnywhere    bool
	readByInvariant bool
	lastReader      []int // by role: the last node that reads it, or -1
	isLeftToLeaves  bool  // nothing writes it, and the world does not read it
	isReadOnce      bool  // a tick reads each copy at one node at most
}

func (d *division) readersOf(v *expr.Var) readers {
	var r readers
	mostInOneTree := 0
	for _, role := range d.file.Roles {
		var nodes []int
		for node, n := range role.Tree.Nodes {
			script := []*scenario.Script{d.scriptOf(role, node)}
			exprs := scriptExprs(script)
			if len(viewsOf(v, exprs)) == 0 {
				continue
			}
			nodes = append(nodes, node)
			readsInHalt := slices.ContainsFunc(effectsOf(script, scenario.OnHalt), func(e *expr.Effect) bool {
				return len(viewsOf(v, []*expr.Expr{e.Expr})) > 0
			})
			r.readAnywhere = r.readAnywhere || readsInHalt || n.Kind == shape.Finally || readsOthers(exprs)
		}
		if !role.Tree.GoesForward { // it may read the variable itself, or come back to any node
			nodes = append(nodes, len(role.Tree.Nodes), len(role.Tree.Nodes))
		}
		r.lastReader = append(r.lastReader, slices.Max(append(nodes, -1)))
		mostInOneTree = max(mostInOneTree, len(nodes))
	}
	effects := slices.Concat(effectsOf(allScripts(d.setup), allHooks...), d.file.World)
	writes := func(e *expr.Effect) bool { return e.Target == v }
	reads := func(e *expr.Effect) bool { return len(viewsOf(v, []*expr.Expr{e.Expr})) > 0 }
	isWritten := d.file.TreeWrites(v) || slices.ContainsFunc(effects, writes)
	r.isLeftToLeaves = !isWritten && !slices.ContainsFunc(d.file.World, reads)
	r.isReadOnce = mostInOneTree <= 1 && !r.readAnywhere && (!v.Shared || len(d.file.Agents) == 1)
	return r
}

// canStillBeRead reports whether the rest of a tick may read an input, once an agent has come to a node.
func (s *stepper) canStillBeRead(in *agentInput, ticking *sim.Agent, node int) bool {
	isLastAgent := int(ticking.Place) == len(s.world.Agents)-1
	switch {
	case in.readAnywhere, in.Var.Shared && !isLastAgent:
		return true
	case !in.Var.Shared && in.agent != ticking:
		return in.agent.Place > ticking.Place
	}
	last := in.lastReader[ticking.Role.Number]
	return last >= node || last > outermostPicker(ticking.Tree, node)
}

// outermostPicker returns the highest node above another that picks its children, and so may go back to an
// earlier one. If there is none, it returns the node itself.
func outermostPicker(tree *shape.Tree, node int) int {
	outermost := node
	for above := tree.Nodes[node].Parent; above >= 0; above = tree.Nodes[above].Parent {
		if tree.Nodes[above].Picks() {
			outermost = above
		}
	}
	return outermost
}
