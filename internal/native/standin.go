package native

import (
	"slices"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

// The custom types that stand in for a declared decorator and a declared choice.
const (
	decoratorType = "a declared decorator"
	choiceType    = "a declared choice"
)

// standInTypes is those types, by their words in 'types'.
var standInTypes = map[string]string{decoratorWord: decoratorType, choiceWord: choiceType}

// chooser is the context of a tree that has no Go code. It lets a choice ask the host for a child.
type chooser struct{ host shape.Host }

// plainCode is the code behind a tree when none is bound.
var plainCode = &Code[*chooser]{
	Registry: engine.Registry[*chooser]{
		Types: map[string]typeBuilder[*chooser]{
			decoratorType: withRule(engine.Rule[*chooser]{Type: decoratorType, Tick: tickOnlyChild}),
			choiceType:    withRule(choiceRule(unnumbered)),
		},
	},
}

func withRule(rule engine.Rule[*chooser]) typeBuilder[*chooser] {
	return func(_ *engine.Spec, children []engine.Node[*chooser]) (engine.Node[*chooser], error) {
		return engine.Custom(rule, children...), nil
	}
}

func tickOnlyChild(_ *chooser, run engine.Run[*chooser]) engine.Status { return run.Tick(0) }

// choiceRule is the rule of the choice that the host knows by a number.
// It asks the host on every tick, and halts any other child before it ticks the chosen one.
func choiceRule(node int) engine.Rule[*chooser] {
	tick := func(c *chooser, run engine.Run[*chooser]) engine.Status {
		chosen := c.host.(shape.PickingHost).Choose(node)
		for child := range run.Len() {
			if child != chosen {
				run.Halt(child)
			}
		}
		return run.Tick(chosen)
	}
	return engine.Rule[*chooser]{Type: choiceType, Tick: tick}
}

// unnumbered is the number of every choice when a tree is first built, as a subtree is built once for all its uses.
const unnumbered = -1

// withNumberedChoices builds a tree that has no Go code again, so that each choice knows its own number.
// A choice cannot remember that, because a state key leaves out the memory of custom nodes.
func withNumberedChoices[C any](compiled *engine.Tree[C]) *engine.Tree[C] {
	specs := compiled.NodeSpecs()
	numbers := map[*engine.Spec]int{}
	for node, spec := range specs {
		if spec.Type == choiceType {
			*spec = engine.Spec{Type: choiceType, Name: spec.Name, Child: spec.Child, Children: spec.Children}
			numbers[spec] = node
		}
	}
	//nolint:unparam // the registry fixes the signature
	numbered := func(spec *engine.Spec, children []engine.Node[*chooser]) (engine.Node[*chooser], error) {
		return engine.Custom(choiceRule(numbers[spec]), children...), nil
	}
	registry := engine.Registry[*chooser]{Types: map[string]typeBuilder[*chooser]{choiceType: numbered}}
	return any(engine.Must(registry.Build(specs[0]))).(*engine.Tree[C])
}

// standInRows is the rows of the stand-in types.
var standInRows = map[string]nodeType{
	decoratorType: {kind: shape.Other, outcomes: analysis.child},
	choiceType:    {kind: shape.Choice, outcomes: analysis.choice, edits: choiceEdits},
}

// choice may give any answer of any child.
func (a analysis) choice(i int, within limits) earliest {
	e := earliest{success: never, failure: never}
	for _, child := range a.nodes[i].Children {
		own := a.visit(child, within)
		e.success = e.success.or(own.success)
		e.failure = e.failure.or(own.failure)
		e.runs = e.runs || own.runs
	}
	return e
}

// choiceEdits allows no child to be dropped, as a script may give its number.
func choiceEdits(e *editor) {
	e.AllowsChildren = func(count int) bool { return count == len(e.node.Children) }
}

// withoutStandIns returns the words that an error may suggest.
func withoutStandIns(words []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return word == decoratorType || word == choiceType
	})
}

func hasChoice(tree *shape.Tree) bool {
	return slices.ContainsFunc(tree.Nodes, func(n shape.Node) bool { return n.Kind == shape.Choice })
}
