package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func (p *program) newGraph() *cobra.Command {
	var format, agent string
	cmd := &cobra.Command{
		Use:   "graph TREE",
		Short: "Draw a tree, or a scenario file's trees, as Mermaid or DOT",
		Example: `  rehearse graph guard.json
  rehearse graph guard.json --format dot | dot -Tsvg > guard.svg`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		RunE:              func(_ *cobra.Command, args []string) error { return p.printGraph(args[0], format, agent) },
	}
	cmd.Flags().StringVar(&format, "format", "mermaid", "mermaid or dot")
	cmd.Flags().StringVar(&agent, "agent", "", "draw only the tree of the agent with this `NAME`")
	completeFormats := cobra.FixedCompletions([]string{"mermaid", "dot"}, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("format", completeFormats) // it fails only for a flag that does not exist
	return cmd
}

func (p *program) printGraph(path, format, agent string) error {
	var draw func([]report.Drawn) string
	switch strings.ToLower(format) {
	case "mermaid":
		draw = p.mermaid
	case "dot":
		draw = report.DOT
	default:
		return fmt.Errorf("no format '%s'; the choices are mermaid and dot", format)
	}
	file, err := p.loadWithTree(p.loader.LoadAny, path)
	if err != nil {
		return err
	}
	groups, err := groupsNamed(file, agent)
	if err != nil {
		return err
	}
	_, err = fmt.Fprint(p.stdout, draw(treesOf(file, groups)))
	return err
}

// treesOf lists the trees of some groups, each once, with the names of the groups that have it.
func treesOf(file *scenario.File, groups []scenario.Agents) (trees []report.Drawn) {
	for _, agents := range groups {
		g := file.GroupOf(agents.From)
		at := slices.IndexFunc(trees, func(drawn report.Drawn) bool { return drawn.Tree == g.Role.Tree })
		if at < 0 {
			at = len(trees)
			trees = append(trees, report.Drawn{Tree: g.Role.Tree})
		}
		trees[at].Agents = append(trees[at].Agents, g.Name)
	}
	return trees
}

// mermaid draws a chart, and warns if it is over Mermaid's default limits. A user can raise those.
func (p *program) mermaid(trees []report.Drawn) string {
	chart := report.Mermaid(trees)
	if limit := report.MermaidLimit(trees, chart); limit != "" {
		p.printWarnings(source.Errors{{Message: limit + " by default; use --format dot, which has no such limit"}})
	}
	return chart
}
