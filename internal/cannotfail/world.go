package cannotfail

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// world is what some runs may do: the answers that each leaf may give, and the variables that may change.
type world struct {
	file    *scenario.File
	answers []shape.Outcomes // by node
	changed map[*expr.Var]bool
	// can is what may become of each node. It is nil until a question needs it.
	can []shape.Outcomes
}

const anyAnswer = shape.CanSucceed | shape.CanFail | shape.CanRun

func newWorld(file *scenario.File) *world {
	return &world{file: file, answers: make([]shape.Outcomes, len(file.Tree.Nodes)), changed: map[*expr.Var]bool{}}
}

func (w *world) addSearch() {
	setup := w.file.Setup
	w.addSetup(setup)
	for node, key := range setup.ScriptOf {
		if key >= 0 && w.file.Explore.Free[key] {
			w.answers[node] = anyAnswer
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
	for node, key := range setup.ScriptOf {
		switch {
		case key < 0:
		case setup.Scripts[key] != nil:
			w.addScript(node, setup.Scripts[key])
		case w.file.Tree.Nodes[node].HasCode:
			w.addAnswers(node, anyAnswer)
		}
	}
	w.addAssignments(setup.Values)
}

func (w *world) addStep(setup *scenario.Setup, step *scenario.Step) {
	for _, rescript := range step.Leaves {
		for node, key := range setup.ScriptOf {
			if key == rescript.Index {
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
	w.addAnswers(node, script.Can())
	for _, effects := range script.Effects {
		for _, effect := range effects {
			w.changed[effect.Target] = true
		}
	}
}

func (w *world) addAnswers(node int, answers shape.Outcomes) {
	if answers&^w.answers[node] != 0 {
		w.answers[node] |= answers
		w.can = nil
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

// isFixed reports whether a variable keeps its first value. Go code and ports may change theirs unseen.
func (w *world) isFixed(v *expr.Var) bool {
	inGoCode := slices.ContainsFunc(w.file.Fields, func(field scenario.Field) bool { return field.Var == v })
	byPort := slices.ContainsFunc(w.file.Tree.Reads, func(r shape.Read) bool { return r.Writes && r.Variable == v.Name })
	return !w.changed[v] && !inGoCode && !byPort
}

func (w *world) isInstant(node int) bool { return !w.answers[node].Has(shape.CanRun) }
