package history

import (
	"fmt"
	"regexp"

	"github.com/rehearse/rehearse/internal/cycle"
	"github.com/rehearse/rehearse/internal/prose"
)

const (
	// maxReasons is how many changes of reason a trace records.
	maxReasons = 100_000
	// maxFoldedLines is how many lines of reasons a folded trace has, before one that says there are more.
	maxFoldedLines = 200
)

// reason is why a node did what it did, from some tick on.
type reason struct {
	kind reasonKind
	tick int64
	line string
}

// reasonKind is the same for reasons that differ only in their times and values.
type reasonKind struct {
	agent, node int
	words       string
}

// timeInReason matches the time at which a parallel's child finished, which differs each time round.
var timeInReason = regexp.MustCompile(`, at \d[^,]*,`)

func kindOf(agent, node int, withoutValues string) reasonKind {
	return reasonKind{agent: agent, node: node, words: timeInReason.ReplaceAllString(withoutValues, ",")}
}

// reasonLines writes reasons. Unless all are wanted, a cycle of them is given once.
func reasonLines(reasons []reason, full bool) []string {
	lines := linesOf(reasons)
	if !full {
		lines = foldedLines(reasons)
	}
	switch {
	case !full && len(lines) > maxFoldedLines:
		return append(lines[:maxFoldedLines], "… and so on; pick a tick with --tick, or see more with --full")
	case len(reasons) >= maxReasons:
		return append(lines, "… and so on; pick a tick with --tick")
	}
	return lines
}

func foldedLines(reasons []reason) []string {
	kinds := make([]reasonKind, len(reasons))
	for i, r := range reasons {
		kinds[i] = r.kind
	}
	var lines []string
	shown := 0
	for _, repeat := range cycle.Find(kinds) {
		lines = append(lines, linesOf(reasons[shown:repeat.Start])...)
		const text = "ticks %d-%d: the %s from tick %d on come round %d more times; --full lists them"
		lines = append(lines, fmt.Sprintf(text, reasons[repeat.Start].tick, reasons[repeat.End-1].tick,
			prose.Count(repeat.Period, "reason"), reasons[repeat.Start-repeat.Period].tick, repeat.Times()))
		shown = repeat.End
	}
	return append(lines, linesOf(reasons[shown:])...)
}

func linesOf(reasons []reason) []string {
	var lines []string
	for _, r := range reasons {
		lines = append(lines, r.line)
	}
	return lines
}
