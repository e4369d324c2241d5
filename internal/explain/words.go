package explain

import (
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

var statusVerbs = [...]string{
	notTicked:     "was not ticked",
	shape.Success: "succeeded",
	shape.Failure: "failed",
	shape.Running: "is running",
	shape.Skipped: "was skipped",
}

// rollWord is the result of a roll.
func rollWord(s shape.Status) string {
	if s == shape.Success {
		return "rolled a hit"
	}
	return "rolled a miss"
}

// haltReason says who halted a node, and why.
func haltReason(w *sim.World, e sim.Entry, title func(node int) string) string {
	if e.Cause == engine.CauseReset || e.Ref < 0 {
		return "the agent " + w.WasResetText()
	}
	by := title(int(e.Ref))
	switch e.Cause {
	case engine.CausePreempted:
		return "preempted by " + by
	case shape.CauseCondition:
		return "the _while of " + by + " was false"
	case engine.CauseTimeout:
		return by + " ran out of time"
	case engine.CauseParentFinished:
		return by + " finished"
	default:
		return by + " panicked"
	}
}

// inBrackets returns " (text)", or "" if there is no text.
func inBrackets(text string) string {
	if text == "" {
		return ""
	}
	return " (" + text + ")"
}

// maxReasons is how many reasons one sentence gives.
const maxReasons = 3

// tooMany reports whether joinReasons would leave some reasons out, so that there is no use in finding more.
func tooMany(reasons []string) bool { return len(reasons) > maxReasons }

// joinReasons writes "a, b and c", or "a, b, c, and so on" if there are too many.
func joinReasons(reasons []string) string {
	if tooMany(reasons) {
		return strings.Join(reasons[:maxReasons], ", ") + ", and so on"
	}
	if last := len(reasons) - 1; last > 0 {
		return strings.Join(reasons[:last], ", ") + " and " + reasons[last]
	}
	return strings.Join(reasons, "")
}
