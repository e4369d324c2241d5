package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// outputs is the entries that real nodes may write, though no script of theirs does. Their values are not known.
//
// If only the ports of real nodes name them, then two worlds that call those nodes in one order, with the same keys,
// give them the same values.
type outputs struct {
	variables map[string]bool
	writers   map[roleNode]bool
	// reachTree says that a tree's own scripts or rules use one of them too.
	reachTree bool
}

func (p *pair) isWriter(side, role, node int) bool {
	return p.outputs[side].writers[roleNode{role, node}]
}

// outputsOf lists the ports through which a node's real code may write.
func outputsOf(n *shape.Node) []shape.Port {
	onlyReads := func(port shape.Port) bool { return port.Variable == "" || port.Direction == shape.In }
	return slices.DeleteFunc(slices.Concat(n.Ports, n.ImpliedKeys), onlyReads)
}

// entryUses is what a file's trees do with the entry that a variable stands for.
type entryUses struct {
	ports                      int // that name it
	isRead, isWritten, isGiven bool
}

// isArgument reports whether the tree sets the entry only to pass it to one port, which is then taken for an input.
func (u entryUses) isArgument() bool { return u.ports == 1 && !u.isRead && (u.isWritten || u.isGiven) }

func (p *part) findOutputs() outputs {
	found := outputs{variables: map[string]bool{}, writers: map[roleNode]bool{}}
	uses := map[string]entryUses{}
	for _, role := range p.file.Roles {
		noteEntryUses(uses, role.Tree)
	}
	for _, role := range p.file.Roles {
		for node := range role.Tree.Nodes {
			for _, port := range outputsOf(&role.Tree.Nodes[node]) {
				use := uses[port.Variable]
				if port.Direction == shape.MaybeOut && use.isArgument() || p.scriptWrites(role, node, port.Variable) {
					continue
				}
				found.variables[port.Variable] = true
				found.writers[roleNode{role.Number, node}] = true
				found.reachTree = found.reachTree || use.isRead || use.isWritten
			}
		}
	}
	return found
}

// noteEntryUses adds those of one tree.
func noteEntryUses(uses map[string]entryUses, tree *shape.Tree) {
	for _, n := range tree.Nodes {
		for _, port := range slices.Concat(n.Ports, n.ImpliedKeys) {
			u := uses[port.Variable]
			u.ports++
			uses[port.Variable] = u
		}
	}
	for _, read := range tree.Reads {
		u := uses[read.Variable]
		u.isRead = true
		uses[read.Variable] = u
	}
	if tree.Blackboard == nil {
		return
	}
	for _, e := range tree.Blackboard.Entries {
		u := uses[e.Variable]
		u.isRead = u.isRead || e.Read || e.IsWatched
		u.isWritten = u.isWritten || e.Written
		u.isGiven = u.isGiven || e.IsGiven
		uses[e.Variable] = u
	}
}

func (p *part) scriptWrites(role *scenario.Role, node int, variable string) bool {
	if !role.Tree.Nodes[node].Scripted() {
		return false
	}
	script := p.scriptOf(role, node)
	writes := func(effect *expr.Effect) bool { return effect.Target.Name == variable }
	return script != nil && slices.ContainsFunc(slices.Concat(script.Effects[:]...), writes)
}
