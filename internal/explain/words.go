package explain

import (
	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

var verbs = [...]string{"was not ticked", "succeeded", "failed", "is running", "was skipped"}

// past is a status as a verb.
func past(s shape.Status) string {
	return verbs[s]
}

// rollWord is the result of a roll.
func rollWord(s shape.Status) string {
	if s == shape.Success {
		return "rolled a hit"
	}
	return "rolled a miss"
}

// haltReason says who halted a node, and why.
func haltReason(e sim.Entry, title func(node int) string) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent was reset"
	}
	switch by := title(int(e.Ref)); e.Cause {
	case engine.CausePreempted:
		return "preempted by " + by
	case engine.CauseTimeout:
		return by + " ran out of time"
	case engine.CauseParentFinished:
		return by + " finished"
	default:
		return by + " panicked"
	}
}
