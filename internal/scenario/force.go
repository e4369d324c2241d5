package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// force reads one entry of a step's 'force'.
func (r *stepReader) force(v *doc.Value) Force {
	keys := r.Keys(v, "a force", forceKeys...)
	force := Force{Agent: r.agentOrEvery(keys["agent"])}
	name := keys["node"]
	answers := keys["answers"]
	if name == nil || answers == nil {
		r.errs.Addf(v.Pos, "a force needs a 'node' and its 'answers'")
		return force
	}

	targets := r.findForceTargets(name)
	if len(targets) == 0 {
		return force
	}
	if slices.ContainsFunc(targets, func(node int) bool { return r.file.Tree.Nodes[node].Picks() }) {
		force.Nodes = targets
		force.Picks = r.forcedPicks(answers, name, targets)
		return force
	}
	// A name that means both leaves and chances forces only the leaves.
	if leaves := r.scriptedAmong(targets); len(leaves) > 0 {
		r.checkAnswerable(r.scenario.Setup, leaves, name)
		force.Nodes = leaves
		force.Answers = r.forcedStatuses(answers, name, leaves)
	} else {
		force.Nodes = targets
		force.Answers = r.forcedRolls(answers)
	}
	return force
}

// findForceTargets returns the nodes that a name or path means and a step can force. It returns none after an error.
func (r *stepReader) findForceTargets(name *doc.Value) []int {
	tree := r.file.Tree
	if tree == nil || tree.NamesOnly || r.errs.Full() {
		return nil
	}
	if r.Name(name, "a node's name or path") == "" {
		return nil
	}
	if targets := r.forceTargets[name.Text]; len(targets) > 0 {
		return targets
	}
	targets, err := ForceTargets(tree, name.Text)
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
func (r *stepReader) scriptedAmong(nodes []int) []int {
	isUnscripted := func(node int) bool { return !r.file.Tree.Nodes[node].Scripted() }
	if !slices.ContainsFunc(nodes, isUnscripted) {
		return nodes
	}
	if !slices.ContainsFunc(nodes, func(node int) bool { return !isUnscripted(node) }) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(nodes), isUnscripted)
}

// forcedStatuses reads the answers that are forced on the leaves with a name.
func (r *stepReader) forcedStatuses(v, name *doc.Value, leaves []int) []shape.Status {
	answers := r.statuses(v)
	cannotRun := func(node int) bool { return !r.file.Tree.Nodes[node].CanAnswerRunning() }
	if at := slices.IndexFunc(leaves, cannotRun); at >= 0 && slices.Contains(answers, shape.Running) {
		r.errs.Addf(v.Pos, "%s is forced to run, %s", name.Describe(), whyItCannotRun(&r.file.Tree.Nodes[leaves[at]]))
	}
	return answers
}

// forcedRolls reads the answers that are forced on a chance: success for a hit, and failure for a miss.
func (r *stepReader) forcedRolls(v *doc.Value) []shape.Status {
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
