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

// ownDraws matches the lines of rapid's log that the scenario file replaces.
var ownDraws = regexp.MustCompile(`(?m)^\[rapid\] draw (seed|steps): .*\n`)

// Check tries a property on random schedules and seeds, with the tree's real
// leaves. A failure shows the tree, and the shrunk steps as a scenario file.
func Check[C any](t rapid.TB, p Property[C]) {
	t.Helper()
	if p.Tree == nil || p.New == nil || p.Holds == nil {
		t.Fatalf("a Property needs its Tree, New and Holds")
		return
	}
	var last failedCase
	verdict, log := checkQuietly(t, func(t *rapid.T) { p.tryCase(t, &last) })
	if verdict != "" {
		t.Fatalf("%s", last.message(verdict, log))
	}
}

// failedCase is where a case stood when it failed.
type failedCase struct {
	state string // the rig's text
	file  string // the steps so far, as a scenario file
}

// tryCase draws a case and plays it. It fills in failure if a step fails or panics, and clears it if not.
func (p Property[C]) tryCase(t *rapid.T, failure *failedCase) {
	*failure = failedCase{}
	seed := rapid.Uint64().Draw(t, "seed")
	steps := Schedules(p.Vary...).Draw(t, "steps")
	ctx := p.New()
	rig := harness.NewRig(t, p.Tree, ctx, harness.RigSeed(seed))
	passed := 0
	// This is deferred because Fatalf leaves by a panic.
	defer func() {
		if passed < len(steps) {
			failure.state = rig.String()
			failure.file = boundFile(seed, steps[:passed+1])
		}
	}()
	for _, step := range steps {
		step.play(ctx, rig)
		if !step.Reset {
			p.Holds(t, ctx, rig)
			if t.Failed() {
				return
			}
		}
		passed++
	}
}

func (f failedCase) message(verdict, log string) string {
	message := strings.TrimSpace(verdict + "\n\n" + ownDraws.ReplaceAllString(log, ""))
	if !strings.Contains(message, f.state) { // a matcher or the rig may have shown it
		message += "\n\n" + f.state
	}
	if f.file != "" {
		const heading = "The steps, as a scenario file for a harness.Binding of this tree; add an 'expect' to the last:"
		message += "\n\n" + heading + "\n\n" + f.file
	}
	return message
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

// boundFile writes steps as a scenario file that takes its tree from a harness.Binding.
func boundFile[C any](seed uint64, steps []Step[C]) string {
	file := scenariotext.File{Name: "found by a property", Steps: writtenSteps(steps)}
	file.Add("go", doc.Word("true"))
	file.Add("seed", doc.Word(fmt.Sprint(seed)))
	return file.Compact()
}
