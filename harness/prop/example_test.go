package prop_test

import (
	"fmt"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/prop"
)

// exampleT stands for the test's own t, and keeps its failure.
type exampleT struct {
	rapid.TB
	failure string
}

func (*exampleT) Helper()                             {}
func (*exampleT) Name() string                        { return "Example" }
func (t *exampleT) Fatalf(format string, args ...any) { t.failure = fmt.Sprintf(format, args...) }

type guard struct{ sees bool }

func newGuard() *guard { return new(guard) }

// A plain sequence does not ask its condition again, so this guard chases ghosts.
func ExampleCheck() {
	t := new(exampleT)
	prop.Check(t, prop.Property[*guard]{
		Tree: engine.Must(engine.New(engine.Sequence(
			engine.Condition("sees", func(g *guard) bool { return g.sees }),
			engine.Action("chase", func(*guard, time.Duration) engine.Status { return engine.Running }),
		))),
		New:  newGuard,
		Vary: []prop.Input[*guard]{prop.Vary("sees", rapid.Bool(), func(g *guard) *bool { return &g.sees })},
		Holds: func(t *rapid.T, g *guard, rig *harness.Rig) {
			if !g.sees && len(rig.Running()) > 0 {
				t.Fatalf("it chases a ghost")
			}
		},
	})
	_, steps, _ := strings.Cut(t.failure, "steps: ")
	fmt.Print(steps)
	// Output: [{set: {sees: true}, at: 0s}, {set: {sees: false}, at: 100ms}]
}

// This node remembers in a captured variable, where it should use engine.Lasting.
func ExampleCheckLaws() {
	t := new(exampleT)
	prop.CheckLaws(t, newGuard, prop.Decorator("every other", func(child engine.Node[*guard]) engine.Node[*guard] {
		skip := false
		tick := func(_ *guard, run engine.Run[*guard]) engine.Status {
			skip = !skip
			if skip {
				return engine.Failure
			}
			return run.Tick(0)
		}
		return engine.Custom(engine.Rule[*guard]{Type: "every other", Tick: tick}, child)
	}))
	law, _, _ := strings.Cut(t.failure, ":")
	fmt.Println(law)
	// Output: law 6 (agents are independent and deterministic)
}
