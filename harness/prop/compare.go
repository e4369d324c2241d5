package prop

import (
	"fmt"
	"reflect"

	"github.com/rehearse/rehearse/engine"
)

// namedRun is the beats of a run, and what a message calls it.
type namedRun struct {
	name  string
	beats []beat
}

// compareRuns returns a breach of a law at the first step where two runs differ, or nil.
func compareRuns(broken law, want, got namedRun) *breach {
	for i := range want.beats {
		if !want.beats[i].sameAs(got.beats[i]) {
			const format = "two runs differ.\n\n%s:\n%v\n\n%s:\n%v"
			how := fmt.Sprintf(format, want.name, want.beats[i], got.name, got.beats[i])
			return &breach{law: broken, step: i, how: how}
		}
	}
	return nil
}

// checkIndependence replays the trial while another agent of the same tree is ticked between its steps.
func (lc *lawChecker[C]) checkIndependence(c trial, alone []beat) *breach {
	tree := lc.buildTree(c.tree)
	watched := lc.player(tree, c)
	other := lc.player(tree, c)
	var together []beat
	for _, step := range c.steps {
		other.step(Step[struct{}]{Now: step.Now})
		together = append(together, watched.step(step))
	}
	return compareRuns(lawIndependent, namedRun{"alone", alone}, namedRun{"beside another agent", together})
}

// checkResets compares what follows each reset with what a new agent does.
func (lc *lawChecker[C]) checkResets(c trial) *breach {
	for at, step := range c.steps {
		if !step.Reset {
			continue
		}
		before := c.steps[:at+1]
		after := c.steps[at+1:]
		tree := lc.buildTree(c.tree)
		used := lc.player(tree, c)
		fresh := lc.player(tree, c)
		used.play(before)
		used.alignWith(fresh)
		want := namedRun{"a new agent", fresh.play(after)}
		got := namedRun{"the reset one", used.play(after)}
		found := compareRuns(lawReset, want, got)
		if found != nil {
			found.step += len(before)
			return found
		}
	}
	return nil
}

// checkPositions compares one node value used twice with two values built alike.
func (lc *lawChecker[C]) checkPositions(c trial) *breach {
	playBoth := func(first, second engine.Node[C]) []beat {
		both := engine.Parallel(engine.All, engine.All, first, second)
		return lc.player(engine.Must(engine.New(both)), c).play(c.steps)
	}
	shared := lc.buildNode(c.tree)
	want := namedRun{"a parallel of two copies of this tree", playBoth(lc.buildNode(c.tree), lc.buildNode(c.tree))}
	got := namedRun{"one copy used twice", playBoth(shared, shared)}
	return compareRuns(lawPosition, want, got)
}

// checkCopies checks that an agent goes on the same once it is restored from a snapshot, or cloned.
func (lc *lawChecker[C]) checkCopies(c trial) *breach {
	tree := lc.buildTree(c.tree)
	restore := func(agent *engine.Agent[C]) (*engine.Agent[C], error) {
		snapshot, err := agent.MarshalBinary()
		if err != nil {
			return nil, err
		}
		restored := tree.NewAgent()
		return restored, restored.UnmarshalBinary(snapshot)
	}
	found := lc.checkCopier(tree, c, "restored from a snapshot", restore)
	if found != nil {
		return found
	}
	return lc.checkCopier(tree, c, "cloned", (*engine.Agent[C]).Clone)
}

type copier[C any] func(*engine.Agent[C]) (*engine.Agent[C], error)

// checkCopier compares an agent that is left alone with one that is replaced by its copy after every step.
func (lc *lawChecker[C]) checkCopier(tree *engine.Tree[C], c trial, how string, duplicate copier[C]) *breach {
	kept := lc.playerOf(tree.NewAgent(), tree, c)
	control := lc.playerOf(tree.NewAgent(), tree, c)
	agent := tree.NewAgent()
	copied := lc.playerOf(agent, tree, c)
	copiedName := "an agent " + how + " after each step"
	for at, step := range c.steps {
		control.step(step)
		want := namedRun{"an agent left alone", []beat{kept.step(step)}}
		got := namedRun{copiedName, []beat{copied.step(step)}}
		found := compareRuns(lawCopies, want, got)
		if found != nil {
			found.step = at
			return found
		}
		// Contexts that hold functions, say, are never equal. A second agent left alone shows if these can be.
		canCompare := reflect.DeepEqual(kept.ctx, control.ctx)
		if canCompare && !reflect.DeepEqual(kept.ctx, copied.ctx) {
			const format = "%s leaves the context as %+v, and an agent left alone as %+v"
			return &breach{law: lawCopies, step: at, how: fmt.Sprintf(format, copiedName, copied.ctx, kept.ctx)}
		}
		var err error
		agent, err = duplicate(agent)
		if err != nil {
			return &breach{law: lawCopies, step: at, how: err.Error()}
		}
		copied.useAgent(agent)
	}
	return nil
}
