package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/summary"
)

// Generated prints what a suite cannot or does not meet, and then what it does.
func (p Printer) Generated(g *harness.Generated) {
	p.Warnings(g.Warnings)
	index := summary.NewIndex(handle.Of(g))
	p.goals("outcomes that no input gives", "outcome", g.Outcomes.Impossible, index)
	p.goals("mutants that no input tells from the tree", "mutant", g.Mutants.Impossible, index)
	p.goals("outcomes on which the search ran out; --effort gives it more", "outcome", g.Outcomes.Open, index)
	p.goals("mutants that the search could not settle; --effort gives it more work", "mutant", g.Mutants.Open, index)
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

// goals prints a list under its heading: by branch for a large tree, and otherwise by node.
func (p Printer) goals(heading, noun string, goals []harness.Goal, index *summary.Index) {
	const mostNodes = 20
	items, byNode := goalsByNode(goals, index)
	summaries, isFolded := p.fold(index, items, summaryLines/2) // there may be several lists
	var lines []string
	for i, line := range byNode {
		if !isFolded[i] {
			lines = append(lines, line)
		}
	}
	if len(lines) > mostNodes && !p.Full {
		rest := fmt.Sprintf("… and those of %d more nodes, which --full lists", len(lines)-mostNodes)
		lines = append(lines[:mostNodes], rest)
	}
	for _, s := range summaries {
		for _, branch := range s.Branches {
			lines = append(lines, branchLine(s.Tree, branch, prose.Count(branch.Bad, noun)))
		}
	}
	if summaries != nil {
		lines = append(lines, "--full lists them by node")
	}
	if lines != nil {
		p.printf("%s:\n%s\n", heading, prose.Indent(strings.Join(lines, "\n"), "  "))
	}
}

// goalsByNode returns an item and a line for each node.
func goalsByNode(goals []harness.Goal, index *summary.Index) (items []summary.Item, lines []string) {
	for _, goal := range goals {
		name := nameOf(goal.Position, goal.Label)
		what := source.Printable(goal.What)
		if last := len(items) - 1; last >= 0 && items[last].Name == name {
			items[last].Bad++
			lines[last] += "; " + what
			continue
		}
		items = append(items, summary.Item{Name: name, Bad: 1})
		lines = append(lines, fmt.Sprintf("%v: %s: %s", goal.Position, index.Label(name), what))
	}
	return items, lines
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
