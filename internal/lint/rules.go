package lint

// The rules' names. Users write them in their files, so they never change.
const (
	parallelCanHang   = "parallel-can-hang"
	parallelThreshold = "parallel-threshold"
	uncheckedGuard    = "unchecked-guard"
	repeatedAction    = "repeated-action"
	unreachableChild  = "unreachable-child"
	waitTooLong       = "wait-outlasts-timeout"
	certainChance     = "certain-chance"
	tickThrows        = "tick-throws"
	unusedSubtree     = "unused-subtree"
	unusedVariable    = "unused-variable"
	unsetEntry        = "unset-entry"
	checksNothing     = "checks-nothing"
	assumption        = "assumption"
	unknownRule       = "unknown-rule"
)

type rule struct {
	isError bool
	// parentSilences says that the rule is about where a child stands, so the parent's 'nolint' counts too.
	parentSilences bool
	why, fix       string
}

var rules = map[string]rule{
	parallelCanHang: {
		isError: true,
		why:     "once every child has finished and neither threshold is met, it runs for ever",
		fix:     "lower a threshold, so that succeed + fail is at most the number of children + 1",
	},
	parallelThreshold: {
		why: "a threshold of 0 is met on the first tick, and one above the number of children means all",
		fix: "use a number from 1 to the number of children",
	},
	uncheckedGuard: {
		parentSilences: true,
		why: "a plain sequence resumes its running child, " +
			"so that goes on after the guard has stopped holding",
		fix: "use a reactive sequence, if the guard must hold throughout",
	},
	repeatedAction: {
		parentSilences: true,
		why: "a reactive sequence begins at its first child on every tick, so the action starts again, " +
			"and halts the later child if it runs",
		fix: "put the action and what follows it in a plain sequence",
	},
	unreachableChild: {
		parentSilences: true,
		why:            "the nodes before or above it never let the walk get this far",
		fix:            "remove it, or change the node that blocks it",
	},
	waitTooLong: {
		parentSilences: true,
		why:            "the timeout always halts it first, so it never succeeds",
		fix:            "shorten the wait, or lengthen the timeout",
	},
	certainChance: {
		why: "it adds nothing to its child",
		fix: "remove it, or lower p",
	},
	tickThrows: {
		isError: true,
		why:     "BehaviorTree.CPP loads this, and then throws when a tick reaches it",
		fix:     "mend the node's ports or its number of children",
	},
	unusedSubtree: {
		why: "it is never ticked, so no scenario tests it",
		fix: "use it, or remove it",
	},
	unusedVariable: {
		why: "setting it cannot change what the tree does, or what is checked",
		fix: "read it in a script or a check, or remove it",
	},
	unsetEntry: {
		why: "a script throws when it reads such an entry, and a port throws or falls back on a default",
		fix: "give it a first value under 'vars', or correct the key",
	},
	checksNothing: {
		why: "it passes whatever the tree does",
		fix: "follow the message, or remove the check",
	},
	assumption: {
		why: "if the assumption is wrong, so is what rehearse says of the tree",
		fix: "say what is meant, in the tree or in a scenario file",
	},
	unknownRule: {
		why: "it silences nothing",
		fix: "correct the name",
	},
}
