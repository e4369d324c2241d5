package prop

import (
	"fmt"
	"regexp"
	"strings"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenariotext"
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
	var state, file string
	verdict, log := quietly(t, func(t *rapid.T) {
		state, file = "", ""
		seed, steps := rapid.Uint64().Draw(t, "seed"), Schedules(p.Vary...).Draw(t, "steps")
		ctx := p.New()
		rig, done := harness.NewRig(t, p.Tree, ctx, harness.RigSeed(seed)), 0
		defer func() {
			if done < len(steps) {
				state, file = rig.String(), boundFile(seed, steps[:done+1])
			}
		}()
		for ; done < len(steps); done++ {
			if steps[done].play(ctx, rig); steps[done].Reset {
				continue
			}
			if p.Holds(t, ctx, rig); t.Failed() {
				return
			}
		}
	})
	if verdict == "" {
		return
	}
	account := strings.TrimSpace(verdict + "\n\n" + ownDraws.ReplaceAllString(log, ""))
	if !strings.Contains(account, state) { // a matcher or the rig may have shown it
		account += "\n\n" + state
	}
	if file != "" {
		account += "\n\nThe steps, as a scenario file for a harness.Binding of this tree; add an 'expect' to the last:\n\n" + file
	}
	t.Fatalf("%s", account)
}

func (s Step[C]) play(ctx C, rig *harness.Rig) {
	for _, change := range s.Changes {
		change.Apply(ctx)
	}
	if s.Reset {
		rig.Reset()
	} else {
		rig.At(s.Now)
	}
}

func boundFile[C any](seed uint64, steps []Step[C]) string {
	file := scenariotext.File{Name: "found by a property", Steps: writtenSteps(steps)}
	file.Add("go", doc.Word("true"))
	file.Add("seed", doc.Word(fmt.Sprint(seed)))
	return file.Compact()
}
