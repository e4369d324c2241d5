// Package lintrule lists the rules that warnings belong to, and reads the comments that silence them.
//
// Most rules are those of package lint. The others name warnings that only a load, a run or a search can give.
package lintrule

import (
	"maps"
	"slices"
)

// The rules' names. Users write them in their files, so they never change.
const (
	ParallelCanHang   = "parallel-can-hang"
	ParallelThreshold = "parallel-threshold"
	UncheckedGuard    = "unchecked-guard"
	RepeatedAction    = "repeated-action"
	NeverAskedAgain   = "never-asked-again"
	GuardInCooldown   = "guard-in-cooldown"
	UnreachableChild  = "unreachable-child"
	WaitTooLong       = "wait-outlasts-timeout"
	CertainChance     = "certain-chance"
	UnusedSubtree     = "unused-subtree"
	UnusedVariable    = "unused-variable"

	TickThrows    = "tick-throws"
	TickSpins     = "tick-spins"
	ScriptThrows  = "script-throws"
	UnknownPort   = "unknown-port"
	MissingPort   = "missing-port"
	BadLiteral    = "bad-literal"
	UnsetEntry    = "unset-entry"
	MisspeltKey   = "misspelt-key"
	UnpassedKey   = "unpassed-key"
	AlwaysFresh   = "always-fresh"
	LastChildLost = "last-success-lost"

	Assumption    = "assumption"
	FoundNearby   = "found-nearby"
	OddTreeID     = "odd-tree-id"
	RefusedAtLoad = "refused-at-load"
	ChecksNothing = "checks-nothing"
	UnknownRule   = "unknown-rule"

	NeverRuns     = "never-runs"
	NeverFinishes = "never-finishes"
)

// Level says how sure it is that a finding is a mistake.
type Level uint8

// The levels.
const (
	Warning Level = iota
	Error
	Hint // only the tree's author can tell
)

func (l Level) String() string { return [...]string{"warning", "error", "hint"}[l] }

// Rule is a kind of mistake.
type Rule struct {
	Level Level // the highest that its findings have
	// ParentSilences says that the rule is about where a child stands, so silencing it on the parent counts too.
	ParentSilences bool
	Why, Fix       string
}

// Named returns a rule. It is not ok if there is none of that name.
func Named(name string) (rule Rule, ok bool) {
	rule, ok = rules[name]
	return rule, ok
}

// Names lists all rules.
func Names() []string { return slices.Sorted(maps.Keys(rules)) }

var rules = map[string]Rule{
	ParallelCanHang: {
		Level: Error,
		Why:   "once every child has finished and neither threshold is met, it runs for ever",
		Fix:   "lower a threshold, so that succeed + fail is at most the number of children + 1",
	},
	ParallelThreshold: {
		Why: "a threshold of 0 is met on the first tick, and one above the number of children means all",
		Fix: "use a number from 1 to the number of children",
	},
	UncheckedGuard: {
		ParentSilences: true,
		Why: "a plain sequence resumes its running child, " +
			"so that goes on after the guard has stopped holding",
		Fix: "use a reactive sequence, if the guard must hold throughout",
	},
	RepeatedAction: {
		ParentSilences: true,
		Why: "a reactive sequence begins at its first child on every tick, so that starts again, " +
			"and halts the later child if it runs",
		Fix: "put it and what follows it in a plain sequence",
	},
	NeverAskedAgain: {
		ParentSilences: true,
		Why:            "a plain selector goes back to its first child only when the running one has ended",
		Fix:            "make the selector reactive, or take the loop out of it",
	},
	GuardInCooldown: {
		Why: "each time that the guard fails, the branch is shut for the whole time, though nothing was done",
		Fix: "put the guard in front of the cooldown, or give the cooldown 'from: success'",
	},
	UnreachableChild: {
		ParentSilences: true,
		Why:            "the nodes before or above it never let the walk get this far",
		Fix:            "remove it, or change the node that blocks it",
	},
	WaitTooLong: {
		ParentSilences: true,
		Why:            "the timeout always halts it first, so it never succeeds",
		Fix:            "shorten the wait, or lengthen the timeout",
	},
	CertainChance: {
		Why: "it adds nothing to its child",
		Fix: "remove it, or lower p",
	},
	UnusedSubtree: {
		Why: "it is never ticked, so no scenario tests it",
		Fix: "use it, or remove it",
	},
	UnusedVariable: {
		Why: "setting it cannot change what the tree does, or what is checked",
		Fix: "read it in a script or a check, or remove it",
	},

	TickThrows: {
		Level: Error,
		Why:   "BehaviorTree.CPP loads this, and then throws when a tick reaches it",
		Fix:   "mend the node's ports or its number of children",
	},
	TickSpins: {
		Why: "the loop goes round within one tick, which takes a whole core and does not return meanwhile",
		Fix: "make each pass take time, as with a Delay round the child, or give the loop a limit",
	},
	ScriptThrows: {
		Why: "the exception ends the tick, and most programs with it",
		Fix: "mend the script",
	},
	UnknownPort: {
		Why: "BehaviorTree.CPP refuses to load a node with a port that its code does not declare",
		Fix: "correct the name or, if the code does declare the port, add it to the model",
	},
	MissingPort: {
		Why: "the model gives it no default, so the node's code gets an error when it reads the port",
		Fix: "give it a value or, if the code can do without one, give it a default in the model",
	},
	BadLiteral: {
		Why: "the node does not get what is written",
		Fix: "write a value of the port's type, with nothing after it",
	},
	UnsetEntry: {
		Why: "a script throws when it reads such an entry, and a port throws or falls back on a default",
		Fix: "give it a first value under 'vars', create it with ':=', or correct the key",
	},
	MisspeltKey: {
		Why: "the two keys are different entries, so the reader never gets what is written",
		Fix: "spell them alike or, if your program sets the key, give it a value under a scenario file's 'vars'",
	},
	UnpassedKey: {
		Why: "a subtree has its own blackboard, and sees only the entries that its caller passes",
		Fix: "pass the key as a port of the SubTree",
	},
	AlwaysFresh: {
		ParentSilences: true,
		Why:            "on its first tick after a reset, this condition of Nav2's only takes its baseline, and fails",
		Fix:            "make it the test of a WhileDoElse, or use one that remembers, such as GlobalUpdatedGoal",
	},
	LastChildLost: {
		ParentSilences: true,
		Why:            "on Lyrical, a RoundRobin fails at the end of its round, whatever its last child answered",
		Fix: `add wrap_around="true"; earlier releases always wrap, ` +
			"so if yours is one, name it in a scenario file, as in btcpp: {nav2: jazzy}",
	},

	Assumption: {
		Why: "if the assumption is wrong, so is what rehearse says of the tree",
		Fix: "say what is meant, in the tree or in a scenario file",
	},
	FoundNearby: {
		Level: Hint,
		Why:   "the tree loads only if your program registers that file too",
		Fix:   "include the file, or list it under 'include' in a scenario file's 'btcpp'",
	},
	OddTreeID: {
		Level: Hint,
		Why:   "earlier releases of BehaviorTree.CPP accept it, so it can break the tree in an upgrade",
		Fix:   "rename the tree, and each SubTree that uses it",
	},
	RefusedAtLoad: {
		Why: "other releases of BehaviorTree.CPP may accept it, so it can break the tree in an upgrade",
		Fix: "follow the message",
	},
	ChecksNothing: {
		Why: "it passes whatever the tree does",
		Fix: "follow the message, or remove the check",
	},
	UnknownRule: {
		Why: "it silences nothing",
		Fix: "correct the name",
	},

	// Only a search gives these, and its messages say why.
	NeverRuns:     {},
	NeverFinishes: {},
}
