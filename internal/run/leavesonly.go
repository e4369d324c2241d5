package run

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// mayWatchLeavesOnly reports whether a run can first be tried in a world that watches only leaves, which is faster.
// Such a world faults when an expression asks what it cannot know, so a scenario that passes there passes in any.
func mayWatchLeavesOnly(sc *scenario.Scenario, options Options) bool {
	needsLog := func(check scenario.Check) bool { return check.Kind == scenario.CheckHaltOrder || isActsCheck(check) }
	interrupts := func(force scenario.Force) bool { return force.Then != 0 }
	readsLog := func(step *scenario.Step) bool {
		return slices.ContainsFunc(step.Checks, needsLog) || slices.ContainsFunc(step.Force, interrupts)
	}
	isUnwatched := options.VerdictOnly && len(options.Watchers) == 0 && sc.Setup.Start == nil
	needsWatching := func(tree *shape.Tree) bool { return !tree.RunsUnwatched }
	return isUnwatched && !sc.File.AnyTree(needsWatching) && !slices.ContainsFunc(sc.Steps, readsLog)
}
