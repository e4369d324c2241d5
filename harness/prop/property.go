package prop

import (
	"fmt"
	"regexp"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/doc"
)

// Property is something that should hold of a tree after every tick.
type Property[C any] struct {
	Tree *engine.Tree[C]
	// New makes a fresh context for each case.
	New func() C
	// Vary is what may change before a step.
	Vary []Input[C]
	// Holds is called after each tick, and fails through t. It only looks: a
	// change that it made would be missing from a failure's scenario file.
	Holds func(t *rapid.T, ctx C, rig *harness.Rig)
}

// ownDraws is the lines of rapid's log that the scenario file says better.
var ownDraws = regexp.MustCompile(`(?m)^\[rapid\] draw (seed|steps): .*\n`)

// Check tries a property on random schedules and seeds, with the tree's real
// leaves. A failure shows the tree, and the shrunk steps as a scenario file.
func Check[C any](t rapid.TB, p Property[C]) {
	t.Helper()
	if p.Tree == nil || p.New == nil || p.Holds == nil {
		t.Fatalf("a Property needs its Tree, New and Holds")
		return
	}
	var account string
	verdict, log := quietly(t, func(t *rapid.T) {
		account = ""
		seed, steps := rapid.Uint64().Draw(t, "seed"), Schedules(p.Vary...).Draw(t, "steps")
		ctx := p.New()
		rig, done := harness.NewRig(t, p.Tree, ctx, harness.RigSeed(seed)), 0
		defer func() {
			if done < len(steps) {
				file := doc.NewMap().Put("go", doc.Word("true")).Put("seed", doc.Word(fmt.Sprint(seed)))
				account = fmt.Sprintf("%v\n\nThe steps, as a scenario file for a harness.Binding of this tree:\n\n%s",
					rig, file.Put("scenarios", scenarioDoc("found by a property", steps[:done+1])).YAML())
			}
		}()
		for ; done < len(steps); done++ {
			step := steps[done]
			for _, change := range step.Changes {
				change.Apply(ctx)
			}
			if step.Reset {
				rig.Reset()
				continue
			}
			rig.At(step.Now)
			if p.Holds(t, ctx, rig); t.Failed() {
				return
			}
		}
	})
	if verdict != "" {
		t.Fatalf("%s\n%s\n%s", verdict, ownDraws.ReplaceAllString(log, ""), account)
	}
}
