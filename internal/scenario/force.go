package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// forces reads one entry of a step's 'force'. It gives a Force for each role that has the node.
func (r *stepReader) forces(v *doc.Value) []Force {
	keys := r.Keys(v, "a force", forceKeys...)
	agents := r.agentsOrEvery(keys["agent"])
	name := keys["node"]
	if name == nil || keys["answers"] == nil {
		r.errs.Addf(v.Pos, "a force needs a 'node' and its 'answers'")
		return nil
	}
	isUnknown := func(tree *shape.Tree) bool { return tree.NamesOnly }
	if r.lacksTree() || r.file.AnyTree(isUnknown) || r.errs.Full() || r.Name(name, "a node's name or path") == "" {
		return nil
	}
	if r.isLacking(name.Text) {
		return nil
	}
	targets := make(expr.Nodes, len(r.roles))
	errsBefore := len(r.errs)
	r.inAnyRole(name.Text, func(role *roleLoader) { targets[role.Number] = role.findForceTargets(name) })
	var forces []Force
	for _, role := range r.roles {
		if len(targets[role.Number]) > 0 && r.file.Plays(role.Role, agents) {
			force := role.force(targets[role.Number], keys, r.scenario.Setup.Roles[role.Number])
			force.Agents = agents
			forces = append(forces, force)
		}
	}
	if len(forces) == 0 && len(r.errs) == errsBefore {
		r.errs.Addf(name.Pos, "the tree of %s has no %s to force", keys["agent"].Describe(), name.Describe())
	}
	return forces
}

// force reads the answers that are forced on some of the role's nodes.
func (r *roleLoader) force(targets []int, keys keyValues, scripting *Scripting) Force {
	name := keys["node"]
	answers := r.withRepeats(keys["answers"])
	force := Force{Role: r.Number, Nodes: targets}
	if slices.ContainsFunc(targets, func(node int) bool { return r.Tree.Nodes[node].Picks() }) {
		force.Picks = r.forcedPicks(answers, name, targets)
	} else if leaves := r.scriptedAmong(targets); len(leaves) > 0 {
		// A name that means both leaves and chances forces only the leaves.
		r.checkAnswerable(scripting, leaves, name)
		force.Nodes = leaves
		force.Answers = r.forcedStatuses(answers, name, leaves)
	} else {
		force.Answers = r.forcedRolls(answers)
	}
	force.Then = r.interruption(keys["then"], force.Nodes)
	return force
}

// withRepeats writes out each answer that ends in a count, as in "miss x30".
func (r *roleLoader) withRepeats(answers *doc.Value) *doc.Value {
	const mostRepeats = 10_000_000
	all := &doc.Value{Kind: doc.List, Pos: answers.Pos}
	for _, item := range answers.Each() {
		text, count := cutCount(item.Text)
		if count > mostRepeats-r.forcedAnswers {
			r.errs.Addf(item.Pos, "the file forces more than the limit of %d answers", mostRepeats)
			count = 1
		}
		r.forcedAnswers += count
		one := *item
		one.Text = text
		all.Items = append(all.Items, slices.Repeat([]*doc.Value{&one}, count)...)
	}
	return all
}

// interruption reads a force's 'then'.
func (r *roleLoader) interruption(v *doc.Value, nodes []int) Interruption {
	if v == nil {
		return 0
	}
	if !r.Tree.IsNative || !slices.ContainsFunc(nodes, func(node int) bool { return r.Tree.Nodes[node].IsLeaf() }) {
		r.errs.Addf(v.Pos, "only a leaf can reset or halt its agent, and not in an XML tree")
	}
	for _, known := range []Interruption{ResetsAgent, HaltsAgent} {
		if source.Fold(v.Text) == known.Word() {
			return known
		}
	}
	r.errs.Addf(v.Pos, "want reset or halt, got %s", v.Describe())
	return 0
}

// findForceTargets returns the nodes that a name or path means and a step can force. It returns none after an error.
func (r *roleLoader) findForceTargets(name *doc.Value) []int {
	if targets := r.forceTargets[name.Text]; len(targets) > 0 {
		return targets
	}
	targets, err := ForceTargets(r.Tree, name.Text)
	if err != nil {
		r.errs.Add(name.Pos, err)
		return nil
	}
	if len(targets) == 0 {
		const text = "only a leaf, a chance, a choice or a randomSelector can be forced, and %s is none of them"
		r.errs.Addf(name.Pos, text, name.Describe())
	}
	r.forceTargets[name.Text] = targets
	return targets
}

// scriptedAmong returns those of some nodes that a script can answer for.
// It copies the list only if it must, as many steps may force one name that many nodes have.
func (r *roleLoader) scriptedAmong(nodes []int) []int {
	isUnscripted := func(node int) bool { return !r.Tree.Nodes[node].Scripted() }
	if !slices.ContainsFunc(nodes, isUnscripted) {
		return nodes
	}
	if !slices.ContainsFunc(nodes, func(node int) bool { return !isUnscripted(node) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(nodes), isUnscripted)
}

// forcedStatuses reads the answers that are forced on the leaves with a name.
func (r *roleLoader) forcedStatuses(v, name *doc.Value, leaves []int) []shape.Status {
	answers := r.statuses(v)
	cannotRun := func(node int) bool { return !r.Tree.Nodes[node].CanAnswerRunning() }
	if at := slices.IndexFunc(leaves, cannotRun); at >= 0 && slices.Contains(answers, shape.Running) {
		r.errs.Addf(v.Pos, "%s is forced to run, %s", name.Describe(), whyItCannotRun(&r.Tree.Nodes[leaves[at]]))
	}
	return answers
}

// forcedRolls reads the answers that are forced on a chance: success for a hit, and failure for a miss.
func (r *roleLoader) forcedRolls(v *doc.Value) []shape.Status {
	var rolls []shape.Status
	for _, item := range v.Each() {
		word := source.Fold(item.Text)
		if word != "hit" && word != "miss" {
			r.errs.Addf(item.Pos, "a chance is forced with hit or miss, not %s", item.Describe())
		}
		rolls = append(rolls, shape.StatusOf(word == "hit"))
	}
	if len(rolls) == 0 {
		r.errs.Addf(v.Pos, "a list of answers cannot be empty")
	}
	return rolls
}

// ForceTargets returns the nodes that a name or path means in a 'force'.
func ForceTargets(tree *shape.Tree, name string) ([]int, error) {
	named, err := tree.Named(name)
	targets := slices.DeleteFunc(slices.Clone(named), func(node int) bool {
		n := &tree.Nodes[node]
		return !n.Scripted() && n.Kind != shape.Chance && !n.Picks()
	})
	// A finally also goes by the name of its cleanup, which Named does not know.
	for node := range tree.Nodes {
		n := &tree.Nodes[node]
		if n.Kind == shape.Finally && n.ID == name {
			targets = append(targets, node)
			err = nil
		}
	}
	slices.Sort(targets)
	return slices.Compact(targets), err
}
