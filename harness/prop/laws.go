package prop

import (
	"fmt"
	"slices"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// Custom is a node of your own, for [CheckLaws] to put in its trees.
type Custom[C any] struct {
	name      string
	composite bool
	build     func(children ...engine.Node[C]) engine.Node[C]
}

// Decorator is a custom node with one child. The name is its type in a failure's tree.
func Decorator[C any](name string, build func(child engine.Node[C]) engine.Node[C]) Custom[C] {
	withOnlyChild := func(children ...engine.Node[C]) engine.Node[C] { return build(children[0]) }
	return Custom[C]{name: name, build: withOnlyChild}
}

// Composite is a custom node with one to three children. The name is its type in a failure's tree.
func Composite[C any](name string, build func(children ...engine.Node[C]) engine.Node[C]) Custom[C] {
	return Custom[C]{name: name, composite: true, build: build}
}

// CheckLaws checks the engine's eight laws on random trees of built-in nodes
// and your own, with random answers and schedules. Your nodes are given contexts
// from newContext; the leaves are scripted. It also checks that an agent can be
// saved and cloned after any step, and that the copy goes on as the agent would.
// A failure names the law, and shows the smallest case found as a scenario file.
func CheckLaws[C any](t rapid.TB, newContext func() C, custom ...Custom[C]) {
	t.Helper()
	incomplete := func(c Custom[C]) bool { return c.name == "" || c.build == nil }
	if newContext == nil || slices.ContainsFunc(custom, incomplete) {
		t.Fatalf("CheckLaws needs a function that makes contexts, and a name and a builder for each custom node")
		return
	}
	newLawChecker(newContext, custom).check(t)
}

// law is something that CheckLaws checks: one of the engine's eight laws, or one of two rules of its own.
type law int

const (
	lawSound law = iota // the tree builds, and no node panics
	lawDeepestFirst
	lawCleared
	lawEndsOnce
	lawParentRuns
	lawReset
	lawIndependent
	lawOneTick
	lawPosition
	lawCopies
)

var lawNames = [...]string{
	lawSound:        "a node is unsound",
	lawDeepestFirst: "law 1 (deepest first)",
	lawCleared:      "law 2 (cleared on completion)",
	lawEndsOnce:     "law 3 (every start ends once)",
	lawParentRuns:   "law 4 (a running node's parent is running)",
	lawReset:        "law 5 (a reset agent behaves as a new one)",
	lawIndependent:  "law 6 (agents are independent and deterministic)",
	lawOneTick:      "law 7 (no node is ticked twice in a tick)",
	lawPosition:     "law 8 (memory belongs to a position)",
	lawCopies:       "memory must survive a snapshot and a clone",
}

func (l law) String() string { return lawNames[l] }

// breach is how a trial broke a law.
type breach struct {
	law  law
	step int // counted from 0
	how  string
}

func (b *breach) String() string {
	if b.law == lawSound {
		return fmt.Sprintf("%s: %s", b.law, b.how)
	}
	return fmt.Sprintf("%s: at step %d, %s", b.law, b.step+1, b.how)
}
