package prop

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/sim"
)

// Custom is a node of your own, for [CheckLaws] to put in its trees.
type Custom[C any] struct {
	name      string
	composite bool
	build     func(children ...engine.Node[C]) engine.Node[C]
}

// Decorator is a custom node with one child. The name is its type in a failure's tree.
func Decorator[C any](name string, build func(child engine.Node[C]) engine.Node[C]) Custom[C] {
	return Custom[C]{name: name, build: func(children ...engine.Node[C]) engine.Node[C] { return build(children[0]) }}
}

// Composite is a custom node with one to three children. The name is its type in a failure's tree.
func Composite[C any](name string, build func(children ...engine.Node[C]) engine.Node[C]) Custom[C] {
	return Custom[C]{name, true, build}
}

// CheckLaws checks the engine's eight laws on random trees of built-in nodes
// and your own, with random answers and schedules. Your nodes are given contexts
// from newContext; the leaves are scripted. It also checks that an agent can be
// saved and cloned after any step, and that the copy goes on as the agent would.
// A failure names the law, and shows the smallest case found as a scenario file.
func CheckLaws[C any](t rapid.TB, newContext func() C, custom ...Custom[C]) {
	t.Helper()
	if newContext == nil || slices.ContainsFunc(custom, func(c Custom[C]) bool { return c.name == "" || c.build == nil }) {
		t.Fatalf("CheckLaws needs a function that makes contexts, and a name and a builder for each custom node")
		return
	}
	newLawChecker(newContext, custom).check(t)
}

func (b *lawChecker[C]) check(t rapid.TB) {
	t.Helper()
	var last trial
	var broken *breach
	verdict, _ := quietly(t, func(t *rapid.T) {
		drawn := b.draw(t)
		if found := b.try(drawn); found != nil {
			last, broken = drawn, found
			t.Fatalf("%s", lawNames[found.law])
		}
	})
	if broken != nil {
		last, broken = b.shrink(last, broken)
		t.Fatalf("%v\n\n%s\n%s", broken, last.file(lawNames[broken.law]), verdict)
	} else if verdict != "" {
		t.Fatalf("%s", verdict)
	}
}

// Law 0 stands for a tree that does not build, or a node that panics.
var lawNames = [...]string{
	"a node is unsound",
	"law 1 (deepest first)",
	"law 2 (cleared on completion)",
	"law 3 (every start ends once)",
	"law 4 (a running node's parent is running)",
	"law 5 (a reset agent behaves as a new one)",
	"law 6 (agents are independent and deterministic)",
	"law 7 (no node is ticked twice in a tick)",
	"law 8 (memory belongs to a position)",
	lawOfCopies: "memory must survive a snapshot and a clone",
}

type breach struct {
	law, step int
	how       string
}

func (b *breach) String() string {
	if b.law == 0 {
		return lawNames[0] + ": " + b.how
	}
	return fmt.Sprintf("%s: at step %d, %s", lawNames[b.law], b.step+1, b.how)
}

// try returns the first law that a trial breaks, or its panic.
func (b *lawChecker[C]) try(c trial) (found *breach) {
	if caught := sim.Catch(func() { found = b.firstBreach(c) }); caught != nil {
		return &breach{how: fmt.Sprintf("it panicked: %v\n%s", caught.Value, caught.Stack)}
	}
	return found
}

// firstBreach plays a trial. Laws 5, 6 and 8 compare two runs.
func (b *lawChecker[C]) firstBreach(c trial) (found *breach) {
	tree := b.tree(b.node(c.tree))
	alone := b.player(tree, c).play(c.steps)
	if found = audit(outlineOf(tree), alone); found != nil {
		return found
	}
	for _, law := range []func(trial, []beat) *breach{b.independent, b.resets, b.positions, b.copies} {
		if found = law(c, alone); found != nil {
			break
		}
	}
	return found
}

// independent replays the trial while another agent of the same tree goes its own way.
func (b *lawChecker[C]) independent(c trial, alone []beat) *breach {
	tree := b.tree(b.node(c.tree))
	watched, other := b.player(tree, c), b.player(tree, c)
	var together []beat
	for _, step := range c.steps {
		other.step(Step[struct{}]{Now: step.Now})
		together = append(together, watched.step(step))
	}
	return differ(6, "alone", alone, "beside another agent", together)
}

// resets compares what follows each reset with what a new agent does.
func (b *lawChecker[C]) resets(c trial, _ []beat) *breach {
	for at, step := range c.steps {
		if !step.Reset {
			continue
		}
		tree := b.tree(b.node(c.tree))
		used, fresh := b.player(tree, c), b.player(tree, c)
		used.play(c.steps[:at+1])
		used.alignWith(fresh)
		if found := differ(5, "a new agent", fresh.play(c.steps[at+1:]), "the reset one", used.play(c.steps[at+1:])); found != nil {
			found.step += at + 1
			return found
		}
	}
	return nil
}

// positions compares one node value used twice with two values built alike.
func (b *lawChecker[C]) positions(c trial, _ []beat) *breach {
	twice := func(first, second engine.Node[C]) []beat {
		return b.player(b.tree(engine.Parallel(engine.All, engine.All, first, second)), c).play(c.steps)
	}
	shared := b.node(c.tree)
	return differ(8, "a parallel of two copies of this tree", twice(b.node(c.tree), b.node(c.tree)), "one copy used twice", twice(shared, shared))
}

func differ(law int, oneName string, one []beat, otherName string, other []beat) *breach {
	for i := range one {
		if a, b := one[i], other[i]; a.status != b.status || !slices.Equal(a.calls, b.calls) || !slices.Equal(a.trace, b.trace) {
			return &breach{law, i, fmt.Sprintf("two runs differ.\n\n%s:\n%v\n\n%s:\n%v", oneName, a, otherName, b)}
		}
	}
	return nil
}
