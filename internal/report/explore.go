package report

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
)

// Exploration prints each verdict, with its counterexample.
func (p Printer) Exploration(x *harness.Exploration) {
	for _, f := range x.Invariants {
		p.finding(f)
	}
	p.problems(red, "fault:", x.Faults)
	p.Warnings(x.Warnings)
	p.printf("%s\n", p.explorationSummary(x))
	p.advice(x.Advice)
	if x.Unsettled != "" {
		p.printf("  not settled: %s\n", x.Unsettled)
	}
	p.printf("inputs: %s\n", x.Inputs)
}

// explorationSummary counts the verdicts. If there are no invariants, it says what is known of the tree itself.
func (p Printer) explorationSummary(x *harness.Exploration) string {
	states := prose.Count(x.States, "state")
	proved := p.paint(green, "proved")
	switch {
	case len(x.Invariants) > 0:
		return verdictCounts(x)
	case len(x.Faults) > 0:
		return prose.Count(len(x.Faults), "fault") + " in " + states
	case x.Complete && len(x.Warnings) > 0: // the warnings may be about nodes that never ran
		return fmt.Sprintf("%s  the tree never gets stuck (in all %s)", proved, states)
	case x.Complete:
		return fmt.Sprintf("%s  every node can run, and the tree never gets stuck (in all %s)", proved, states)
	default:
		const nothingFound = "no node that cannot run, and no way to get stuck, was found"
		return fmt.Sprintf("%s  %s (%s)", p.paint(yellow, "unproven"), nothingFound, effortText(x.Effort))
	}
}

func verdictCounts(x *harness.Exploration) string {
	counts := map[harness.Verdict]int{}
	for _, f := range x.Invariants {
		counts[f.Verdict]++
	}
	line := fmt.Sprintf("%d violated, %d proved, %d unproven",
		counts[harness.Violated], counts[harness.Proved], counts[harness.Unproven])
	if len(x.Warnings) > 0 {
		line += ", " + prose.Count(len(x.Warnings), "warning")
	}
	return line
}

// effortText says what a search that proved nothing did try.
func effortText(e harness.Effort) string {
	var tried []string
	if e.Depth > 0 {
		ticks := prose.Count(e.Depth, "tick")
		states := prose.Count(e.States, "state")
		tried = append(tried, fmt.Sprintf("every input of up to %s, in %s", ticks, states))
	}
	if e.Runs > 0 {
		tried = append(tried, prose.Count(e.Runs, "random run"))
	}
	if tried == nil {
		return "the search ended before it had tried every first tick"
	}
	return "tried " + strings.Join(tried, ", and ")
}

func (p Printer) finding(f *harness.Finding) {
	heading := fmt.Sprintf("%s (%s)", f.Name, groundsOf(f))
	switch f.Verdict {
	case harness.Proved:
		p.heading(green, "proved", heading)
	case harness.Unproven:
		p.heading(yellow, "unproven", heading)
	default:
		p.heading(red, "VIOLATED", heading)
	}
	p.advice(f.Advice)
	if f.Text != "" {
		p.block(withReplay(f.Text, f.File))
	}
}

// groundsOf says what a verdict rests on.
func groundsOf(f *harness.Finding) string {
	var grounds string
	switch {
	case f.Verdict == harness.Unproven:
		grounds = effortText(f.Effort)
	case f.Ticks == 0:
		grounds = "in all " + prose.Count(f.States, "state")
	case f.Shortest:
		grounds = fmt.Sprintf("in %s, the shortest way", prose.Count(f.Ticks, "tick"))
	default:
		grounds = fmt.Sprintf("in %s, there may be a shorter way", prose.Count(f.Ticks, "tick"))
	}
	if f.Assumes != "" {
		grounds += ", if " + f.Assumes
	}
	return grounds
}

func (p Printer) advice(advice *harness.Advice) {
	if advice != nil {
		p.printf("  why: %s\n  try: %s\n", advice.Cause, advice.Change)
	}
}

// ShownFinding has the words of a finding for the viewer, and no run yet.
func ShownFinding(x *harness.Exploration, f *harness.Finding) Shown {
	shown := Shown{Verdict: f.Verdict, Advice: adviceText(f.Advice), Inputs: x.Inputs}
	shown.Headline = fmt.Sprintf("%s (%s)", f.Verdict, groundsOf(f))
	return shown
}

// ShownSummary is ShownFinding for a search with no invariants and no faults.
func ShownSummary(x *harness.Exploration) Shown {
	shown := Shown{Verdict: harness.Unproven, Advice: adviceText(x.Advice), Inputs: x.Inputs}
	shown.Headline = Printer{}.explorationSummary(x)
	if x.Complete {
		shown.Verdict = harness.Proved
	}
	if x.Unsettled != "" {
		shown.Advice = "Not settled: " + x.Unsettled
	}
	return shown
}

func adviceText(advice *harness.Advice) string {
	if advice == nil {
		return ""
	}
	return fmt.Sprintf("Why: %s. Try: %s.", advice.Cause, advice.Change)
}
