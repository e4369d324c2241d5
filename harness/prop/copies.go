package prop

import (
	"fmt"
	"reflect"

	"github.com/rehearse/rehearse/engine"
)

// lawOfCopies follows the engine's eight in lawNames.
const lawOfCopies = 9

// copies compares an agent that is left alone with one that is replaced by its copy after every step.
func (b *lawChecker[C]) copies(c trial, _ []beat) *breach {
	tree := b.tree(b.node(c.tree))
	restore := func(agent *engine.Agent[C]) (*engine.Agent[C], error) {
		snapshot, err := agent.MarshalBinary()
		if err != nil {
			return nil, err
		}
		restored := tree.NewAgent()
		return restored, restored.UnmarshalBinary(snapshot)
	}
	if found := b.survives(tree, c, "restored from a snapshot", restore); found != nil {
		return found
	}
	return b.survives(tree, c, "cloned", (*engine.Agent[C]).Clone)
}

type copier[C any] func(*engine.Agent[C]) (*engine.Agent[C], error)

func (b *lawChecker[C]) survives(tree *engine.Tree[C], c trial, how string, duplicate copier[C]) *breach {
	kept := b.playerOf(tree.NewAgent(), tree, c)
	twin := b.playerOf(tree.NewAgent(), tree, c)
	agent := tree.NewAgent()
	copied := b.playerOf(agent, tree, c)
	copiedName := "an agent " + how + " after each step"
	for at, step := range c.steps {
		twin.step(step)
		want := []beat{kept.step(step)}
		got := []beat{copied.step(step)}
		if found := differ(lawOfCopies, "an agent left alone", want, copiedName, got); found != nil {
			found.step = at
			return found
		}
		// Contexts that hold functions, say, are never equal. The twin shows whether these can be compared.
		if reflect.DeepEqual(kept.ctx, twin.ctx) && !reflect.DeepEqual(kept.ctx, copied.ctx) {
			const format = "%s leaves the context as %+v, and an agent left alone as %+v"
			return &breach{lawOfCopies, at, fmt.Sprintf(format, copiedName, copied.ctx, kept.ctx)}
		}
		var err error
		agent, err = duplicate(agent)
		if err != nil {
			return &breach{lawOfCopies, at, err.Error()}
		}
		copied.drive(agent)
	}
	return nil
}
