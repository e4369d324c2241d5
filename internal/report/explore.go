package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shell"
)

// Exploration prints each verdict, with its counterexample.
func (p Printer) Exploration(x *harness.Exploration) {
	counts := map[harness.Verdict]int{}
	for _, f := range x.Invariants {
		counts[f.Verdict]++
		switch f.Verdict {
		case harness.Proved:
			p.heading(green, "proved", fmt.Sprintf("%s (in all %s)", f.Name, prose.Count(f.States, "state")))
		case harness.Unproven:
			p.heading(yellow, "unproven", fmt.Sprintf("%s (%s)", f.Name, reach(f.Effort)))
		default:
			p.violation(f)
		}
	}
	p.problems(red, "fault:", x.Faults)
	p.Warnings(x.Warnings)
	switch {
	case len(x.Invariants) > 0:
		p.printf("%d violated, %d proved, %d unproven", counts[harness.Violated], counts[harness.Proved], counts[harness.Unproven])
		if len(x.Warnings) > 0 {
			p.printf(", %s", prose.Count(len(x.Warnings), "warning"))
		}
	case len(x.Faults) > 0:
		p.printf("%s in %s", prose.Count(len(x.Faults), "fault"), prose.Count(x.States, "state"))
	case x.Complete && len(x.Warnings) > 0: // they may be about nodes that never ran
		p.printf("%s  the tree never gets stuck (in all %s)", p.paint(green, "proved"), prose.Count(x.States, "state"))
	case x.Complete:
		p.printf("%s  every node can run, and the tree never gets stuck (in all %s)", p.paint(green, "proved"), prose.Count(x.States, "state"))
	default:
		p.printf("%s  no node that cannot run, and no way to get stuck, was found (%s)", p.paint(yellow, "unproven"), reach(x.Effort))
	}
	p.printf("\ninputs: %s\n", x.Inputs)
}

func reach(e harness.Effort) string {
	var tried []string
	if e.Depth > 0 {
		tried = append(tried, fmt.Sprintf("every input of up to %s, in %s", prose.Count(e.Depth, "tick"), prose.Count(e.States, "state")))
	}
	if e.Runs > 0 {
		tried = append(tried, prose.Count(e.Runs, "random run"))
	}
	if tried == nil {
		return "the search ended before it had tried every first tick"
	}
	return "tried " + strings.Join(tried, ", and ")
}

func (p Printer) violation(f *harness.Finding) {
	how := "there may be a shorter way"
	if f.Shortest {
		how = "the shortest way"
	}
	p.heading(red, "VIOLATED", fmt.Sprintf("%s (in %s, %s)", f.Name, prose.Count(f.Ticks, "tick"), how))
	if f.File != "" {
		p.block(f.Text + "\n\nreplay: rehearse test " + shell.Path(f.File))
	} else {
		p.block(f.Text)
	}
}

// ExplorationJSON writes a search's result as one object.
func ExplorationJSON(out io.Writer, x *harness.Exploration, missed []MissedDemand) error {
	return writeJSON(out, struct {
		Version int `json:"version"`
		*harness.Exploration
		Missed []MissedDemand `json:"missed_gates,omitempty"`
	}{jsonVersion, x, missed})
}
