package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/source"
)

// Generated prints what a suite cannot or does not meet, and then what it does.
func (p Printer) Generated(g *harness.Generated) {
	p.Warnings(g.Warnings)
	p.goals("outcomes that no input gives", g.Outcomes.Impossible)
	p.goals("mutants that no input tells from the tree", g.Mutants.Impossible)
	p.goals("outcomes on which the search ran out; --effort gives it more", g.Outcomes.Open)
	p.goals("mutants that the search could not settle; --effort gives it more work", g.Mutants.Open)
	if len(g.Scenarios) == 0 {
		p.printf("wrote nothing: no scenario was found that adds anything\n")
	} else {
		p.printf("wrote %s (%s)\n", g.Path, prose.Count(len(g.Scenarios), "scenario"))
	}
	p.printf("outcomes: %s\n", tally(g.Outcomes, "reached"))
	p.printf("mutants: %s\n", tally(g.Mutants, "killed"))
	p.printf("inputs: %s\n", g.Inputs)
	if len(g.Scenarios) > 0 {
		p.printf("read it, as it records what the tree does; then: rehearse test %s\n", shell.Path(g.Path))
	}
}

// goals prints a line for each node, up to a limit.
func (p Printer) goals(heading string, goals []harness.Goal) {
	const mostNodes = 20
	var lines []string
	for i, goal := range goals {
		if i > 0 && goal.Position == goals[i-1].Position && goal.Label == goals[i-1].Label {
			lines[len(lines)-1] += "; " + source.Printable(goal.What)
		} else {
			label := source.Printable(goal.Label)
			lines = append(lines, fmt.Sprintf("%v: %s: %s", goal.Position, label, source.Printable(goal.What)))
		}
	}
	if len(lines) > mostNodes {
		rest := fmt.Sprintf("… and those of %d more nodes, which --json lists", len(lines)-mostNodes)
		lines = append(lines[:mostNodes], rest)
	}
	if lines != nil {
		p.printf("%s:\n%s\n", heading, prose.Indent(strings.Join(lines, "\n"), "  "))
	}
}

func tally(goals harness.Goals, met string) string {
	text := fmt.Sprintf("%d of %d %s", goals.Met, goals.Total, met)
	if goals.MetBefore > 0 {
		text += fmt.Sprintf(" (%d by the file's own scenarios)", goals.MetBefore)
	}
	if len(goals.Impossible) > 0 {
		text += fmt.Sprintf(", %d impossible", len(goals.Impossible))
	}
	if len(goals.Open) > 0 {
		text += fmt.Sprintf(", %d left open", len(goals.Open))
	}
	return text
}

type generatedJSON struct {
	Version int `json:"version"`
	*harness.Generated
}

// GeneratedJSON writes what was generated as one object.
func GeneratedJSON(out io.Writer, g *harness.Generated) error {
	return writeJSON(out, generatedJSON{Version: jsonVersion, Generated: g})
}
