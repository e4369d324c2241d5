package cannotfail

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// world is what some runs may do: the answers that each leaf may give, and the variables that may change.
type world struct {
	file    *scenario.File
	roles   []*roleWorld
	changed map[*expr.Var]bool
	// isWhole says that it covers whole runs, as invariants need. Otherwise it is one scenario up to some step.
	isWhole bool
}

// roleWorld is what the leaves of one role's tree may do in a world.
type roleWorld struct {
	*world
	number  int
	tree    *shape.Tree
	answers []shape.Outcomes // by node
	// pending is, in a whole world, the scripts whose answers wait until it is known which variables change.
	pending map[leafScript]bool
	// unchanged is, by node, the variables that never change and so rule out some of its script's answers.
	unchanged map[int][]string
	// outcomes is what may become of each node. It is nil until a question needs it.
	outcomes []shape.Outcomes
}

type leafScript struct {
	node   int
	script *scenario.Script
}

func newWorld(file *scenario.File) *world {
	w := &world{file: file, changed: map[*expr.Var]bool{}}
	for _, role := range file.Roles {
		answers := make([]shape.Outcomes, len(role.Tree.Nodes))
		w.roles = append(w.roles, &roleWorld{world: w, number: role.Number, tree: role.Tree, answers: answers})
	}
	for _, effect := range file.World {
		w.changed[effect.Target] = true
	}
	return w
}

// newWholeWorld makes a world for invariants. Call finish once all its runs are added.
func newWholeWorld(file *scenario.File) *world {
	w := newWorld(file)
	w.isWhole = true
	for _, r := range w.roles {
		r.pending = map[leafScript]bool{}
		r.unchanged = map[int][]string{}
	}
	return w
}

// rolesOf returns the roles of some agents.
func (w *world) rolesOf(agents scenario.Agents) []*roleWorld {
	if agents == scenario.Every {
		return w.roles
	}
	return []*roleWorld{w.roles[w.file.RoleOf(agents.From).Number]}
}

// finish adds the answers that the pending scripts can give with the variables that change.
func (w *world) finish() {
	first := w.file.FirstValues()
	for _, r := range w.roles {
		for leaf := range r.pending {
			mayBe := func(e *expr.Expr, value bool) bool {
				holds, decided := e.Decided(first, w.isFixed)
				if decided {
					r.unchanged[leaf.node] = append(r.unchanged[leaf.node], w.fixedIn(e)...)
				}
				return !decided || holds == value
			}
			r.addAnswers(leaf.node, leaf.script.Can(mayBe))
		}
	}
}

func (w *world) addSearch() {
	w.addSetup(w.file.Setup)
	for role, free := range w.file.Explore.Free {
		for node, answers := range free {
			if answers != 0 {
				w.roles[role].addAnswers(node, answers)
			}
		}
	}
	for _, vary := range w.file.Explore.Vary {
		w.addValues(vary.Var, vary.Values...)
	}
}

func (w *world) addScenario(sc *scenario.Scenario) {
	w.addSetup(sc.Setup)
	for _, step := range sc.Steps {
		w.addStep(sc.Setup, step)
	}
}

func (w *world) addSetup(setup *scenario.Setup) {
	for role, scripting := range setup.Roles {
		w.roles[role].addScripting(scripting)
	}
	w.addAssignments(setup.Values)
	if setup.Start != nil {
		w.roles[0].addAnyAnswers()
	}
}

// addAnyAnswers is for a run that gets to a state by other means than its scripts.
func (w *roleWorld) addAnyAnswers() {
	for node := range w.tree.Nodes {
		if w.tree.Nodes[node].Scripted() {
			w.addAnswers(node, shape.AnyAnswer)
		}
	}
}

func (w *roleWorld) addScripting(scripting *scenario.Scripting) {
	for node, script := range scripting.ScriptOf {
		switch {
		case script < 0: // not a leaf
		case scripting.Scripts[script] != nil:
			w.addScript(node, scripting.Scripts[script])
		case w.tree.Nodes[node].AnswersItself():
			w.addAnswers(node, shape.AnyAnswer)
		}
	}
}

func (w *world) addStep(setup *scenario.Setup, step *scenario.Step) {
	for _, rescript := range step.Leaves {
		for node, script := range setup.Roles[rescript.Role].ScriptOf {
			if script == rescript.Index {
				w.roles[rescript.Role].addScript(node, rescript.Script)
			}
		}
	}
	for _, force := range step.Force {
		for _, node := range force.Nodes {
			w.roles[force.Role].addAnswers(node, shape.OutcomesOf(force.Answers))
		}
		if force.Then != 0 {
			w.roles[force.Role].addAnyAnswers()
		}
	}
	w.addAssignments(step.Set)
}

func (w *roleWorld) addScript(node int, script *scenario.Script) {
	script = script.For(w.file.Roles[w.number], node)
	if w.isWhole && len(script.Exprs()) > 0 {
		w.pending[leafScript{node: node, script: script}] = true
	} else {
		w.addAnswers(node, script.Can(func(*expr.Expr, bool) bool { return true }))
	}
	for _, effects := range script.Effects {
		for _, effect := range effects {
			w.changed[effect.Target] = true
		}
	}
}

func (w *roleWorld) addAnswers(node int, answers shape.Outcomes) {
	all := w.answers[node] | answers
	if all != w.answers[node] {
		w.answers[node] = all
		w.outcomes = nil
	}
}

func (w *world) addAssignments(assignments []scenario.Assignment) {
	for _, assignment := range assignments {
		w.addValues(assignment.Var, assignment.Value)
	}
}

func (w *world) addValues(v *expr.Var, values ...expr.Value) {
	if slices.ContainsFunc(values, func(value expr.Value) bool { return value != v.First }) {
		w.changed[v] = true
	}
}

// isFixed reports whether a variable keeps its first value. Go code and the tree may change theirs unseen.
func (w *world) isFixed(v *expr.Var) bool {
	return !w.changed[v] && !w.file.IsField(v) && !w.file.TreeWrites(v) && !v.Undeclared
}

// fixedIn names the variables in an expression that keep their first values.
func (w *world) fixedIn(e *expr.Expr) (names []string) {
	for _, view := range e.Views {
		if w.isFixed(view.Var) {
			names = append(names, view.Var.Name)
		}
	}
	return names
}

// asNothingChanges is what to add to a reason that rests on some variables, if it does.
func asNothingChanges(names []string) string {
	if len(names) == 0 {
		return ""
	}
	sorted := slices.Sorted(slices.Values(names))
	return ", as nothing changes " + strings.Join(slices.Compact(sorted), " or ")
}

// isConstantBelow reports whether no leaf below a node has a choice of answers.
func (w *roleWorld) isConstantBelow(node int) bool {
	for below := node; below < w.tree.Nodes[node].End; below++ {
		if countOutcomes(w.answers[below]) > 1 || w.tree.Nodes[below].Picks() {
			return false
		}
	}
	return true
}

func countOutcomes(set shape.Outcomes) int { return bits.OnesCount8(uint8(set)) }
