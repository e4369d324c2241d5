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
	answers []shape.Outcomes // by node
	changed map[*expr.Var]bool
	// isWhole says that it covers whole runs, as invariants need. Otherwise it is one scenario up to some step.
	isWhole bool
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
	return &world{
		file:    file,
		answers: make([]shape.Outcomes, len(file.Tree.Nodes)),
		changed: map[*expr.Var]bool{},
	}
}

// newWholeWorld makes a world for invariants. Call finish once all its runs are added.
func newWholeWorld(file *scenario.File) *world {
	w := newWorld(file)
	w.isWhole = true
	w.pending = map[leafScript]bool{}
	w.unchanged = map[int][]string{}
	return w
}

// finish adds the answers that the pending scripts can give with the variables that change.
func (w *world) finish() {
	first := w.file.FirstValues()
	for leaf := range w.pending {
		mayBe := func(e *expr.Expr, value bool) bool {
			holds, decided := e.Decided(first, w.isFixed)
			if decided {
				w.unchanged[leaf.node] = append(w.unchanged[leaf.node], w.fixedIn(e)...)
			}
			return !decided || holds == value
		}
		w.addAnswers(leaf.node, leaf.script.Can(mayBe))
	}
}

func (w *world) addSearch() {
	setup := w.file.Setup
	w.addSetup(setup)
	for node, isFree := range w.file.Explore.Free {
		if isFree {
			w.answers[node] = shape.AnyAnswer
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
	for node, script := range setup.ScriptOf {
		switch {
		case script < 0: // not a leaf
		case setup.Scripts[script] != nil:
			w.addScript(node, setup.Scripts[script])
		case w.file.Tree.Nodes[node].AnswersItself():
			w.addAnswers(node, shape.AnyAnswer)
		}
	}
	w.addAssignments(setup.Values)
}

func (w *world) addStep(setup *scenario.Setup, step *scenario.Step) {
	for _, rescript := range step.Leaves {
		for node, script := range setup.ScriptOf {
			if script == rescript.Index {
				w.addScript(node, rescript.Script)
			}
		}
	}
	for _, force := range step.Force {
		for _, node := range force.Nodes {
			w.addAnswers(node, shape.OutcomesOf(force.Answers))
		}
	}
	w.addAssignments(step.Set)
}

func (w *world) addScript(node int, script *scenario.Script) {
	script = script.For(node)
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

func (w *world) addAnswers(node int, answers shape.Outcomes) {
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
	inGoCode := slices.ContainsFunc(w.file.Fields, func(field scenario.Field) bool { return field.Var == v })
	return !w.changed[v] && !inGoCode && !w.file.TreeWrites(v) && !v.Undeclared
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
func (w *world) isConstantBelow(node int) bool {
	for below := node; below < w.file.Tree.Nodes[node].End; below++ {
		if countOutcomes(w.answers[below]) > 1 || w.file.Tree.Nodes[below].Picks() {
			return false
		}
	}
	return true
}

func countOutcomes(set shape.Outcomes) int { return bits.OnesCount8(uint8(set)) }
