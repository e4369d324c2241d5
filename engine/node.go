package engine

import (
	"math"
	"time"
)

// Node is a node and all below it. It is an immutable value: one Node may be
// used in several places and several trees. C is the type of the context.
type Node[C any] struct{ def *def }

// AnyNode is a node that reads no context. It can be used as a [Node] of any
// context type.
type AnyNode = struct{ def *def }

const (
	// Forever as the count of [Repeat] or [Retry] means no limit.
	Forever = math.MaxInt
	// All as a threshold of [Parallel] means every child.
	All = math.MaxInt
)

// Named returns a copy of the node with a name, which traces show in place of its type.
func Named[C any](name string, node Node[C]) Node[C] {
	return changedCopy(node, func(d *def) { d.name = name })
}

// Condition succeeds when test holds, and fails when it does not.
func Condition[C any](name string, test func(C) bool) Node[C] {
	return define[C](def{kind: kindCondition, name: name, funcs: funcs[C]{test: test}})
}

// Action answers what run answers. Run is given the context and the time.
func Action[C any](name string, run func(C, time.Duration) Status, options ...ActionOption[C]) Node[C] {
	f := funcs[C]{act: run}
	for _, option := range options {
		f.onHalt = option.onHalt
	}
	return define[C](def{kind: kindAction, name: name, funcs: f})
}

// ActionOption is an option of [Action].
type ActionOption[C any] struct{ onHalt func(C) }

// OnHalt gives an action a hook, called exactly when the action is left while running.
func OnHalt[C any](hook func(C)) ActionOption[C] { return ActionOption[C]{onHalt: hook} }

// Wait runs until d has passed since its start, then succeeds.
func Wait(d time.Duration) AnyNode {
	wait := define[struct{}](def{kind: kindWait, duration: d})
	return AnyNode{def: wait.def}
}

// WaitFor is a [Wait] that asks the context for its length each time it starts. A length of 0 or less succeeds at once.
func WaitFor[C any](name string, length func(C) time.Duration) Node[C] {
	return define[C](def{kind: kindWaitFor, name: name, funcs: funcs[C]{length: length}})
}

// Sequence ticks its children in order until one does not succeed. It resumes
// a running child without asking the earlier ones again. With no child it succeeds.
func Sequence[C any](children ...Node[C]) Node[C] {
	return define(def{kind: kindSequence}, children...)
}

// Selector ticks its children in order until one does not fail. It resumes a
// running child without asking the earlier ones again. With no child it fails.
func Selector[C any](children ...Node[C]) Node[C] {
	return define(def{kind: kindSelector}, children...)
}

// ReactiveSequence is a [Sequence] that begins at its first child on every
// tick. When a child ends the walk, a later running child is halted after that
// child's tick.
func ReactiveSequence[C any](children ...Node[C]) Node[C] {
	return define(def{kind: kindReactiveSequence}, children...)
}

// ReactiveSelector is a [Selector] that begins at its first child on every
// tick. When a child ends the walk, a later running child is halted after that
// child's tick.
func ReactiveSelector[C any](children ...Node[C]) Node[C] {
	return define(def{kind: kindReactiveSelector}, children...)
}

// HaltFirst returns a copy of a reactive node that halts its running child just
// before any action or custom leaf of an earlier child is called. The old
// branch's halt hook then cannot undo what the new branch starts.
func HaltFirst[C any](reactive Node[C]) Node[C] {
	return changedCopy(reactive, func(d *def) { d.haltFirst = true })
}

// Parallel ticks every unfinished child, and then counts. It succeeds once
// succeed children have, or else fails once fail children have, and halts the
// rest. A threshold above the number of children means [All].
func Parallel[C any](succeed, fail int, children ...Node[C]) Node[C] {
	return define(def{kind: kindParallel, succeed: succeed, fail: fail}, children...)
}

// Invert swaps its child's success and failure.
func Invert[C any](child Node[C]) Node[C] { return define(def{kind: kindInvert}, child) }

// Succeed succeeds when its child finishes, either way.
func Succeed[C any](child Node[C]) Node[C] { return define(def{kind: kindSucceed}, child) }

// Repeat succeeds once its child has succeeded so many times, and fails when it
// fails. It makes one pass a tick, and answers running between passes.
func Repeat[C any](times int, child Node[C]) Node[C] {
	return define(def{kind: kindRepeat, times: times}, child)
}

// Retry fails once its child has failed so many times, and succeeds when it
// succeeds. It makes one try a tick, and answers running between tries.
func Retry[C any](times int, child Node[C]) Node[C] {
	return define(def{kind: kindRetry, times: times}, child)
}

// Cooldown fails, without ticking its child, until d has passed since the child
// last finished. A halt does not start the cooldown, and only a reset clears it.
func Cooldown[C any](d time.Duration, child Node[C]) Node[C] {
	return define(def{kind: kindCooldown, duration: d}, child)
}

// From says when a cooldown's time starts. The zero From means [FromEnd].
type From string

// The moments at which a cooldown's time can start.
const (
	FromEnd     From = "end"     // when the child succeeds or fails
	FromStart   From = "start"   // when the child starts, so one that is halted has still used its turn
	FromSuccess From = "success" // when the child succeeds
)

// CooldownFrom is a [Cooldown] whose time starts at the given moment.
func CooldownFrom[C any](from From, d time.Duration, child Node[C]) Node[C] {
	return define(def{kind: kindCooldown, from: from, duration: d}, child)
}

// Timeout halts its child and fails once d has passed since its start. It looks
// at the time before it ticks the child.
func Timeout[C any](d time.Duration, child Node[C]) Node[C] {
	return define(def{kind: kindTimeout, duration: d}, child)
}

// Finally answers as its child, and calls cleanup once, straight after the
// child succeeds, fails or is halted. Cleanup must be an [Action]. Its answer is
// ignored, and it is no node of the tree.
func Finally[C any](child, cleanup Node[C]) Node[C] {
	return define(def{kind: kindFinally, cleanup: cleanup.def}, child)
}

// Chance rolls the agent's generator each time it starts. With probability p it
// answers as its child; otherwise it fails. See [Agent.Seed].
func Chance[C any](p float64, child Node[C]) Node[C] {
	return define(def{kind: kindChance, p: p}, child)
}
