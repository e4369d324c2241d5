package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func (p *program) newGraph() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "graph TREE",
		Short: "Draw a tree, or a scenario file's tree, as Mermaid or DOT",
		Example: `  rehearse graph guard.json
  rehearse graph guard.json --format dot | dot -Tsvg > guard.svg`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		RunE:              func(_ *cobra.Command, args []string) error { return p.printGraph(args[0], format) },
	}
	cmd.Flags().StringVar(&format, "format", "mermaid", "mermaid or dot")
	completeFormats := cobra.FixedCompletions([]string{"mermaid", "dot"}, cobra.ShellCompDirectiveNoFileComp)
	_ = cmd.RegisterFlagCompletionFunc("format", completeFormats) // it fails only for a flag that does not exist
	return cmd
}

func (p *program) printGraph(path, format string) error {
	var draw func(*shape.Tree) string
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
	_, err = fmt.Fprint(p.stdout, draw(file.Tree))
	return err
}

// mermaid draws a chart, and warns if it is over Mermaid's default limits. A user can raise those.
func (p *program) mermaid(tree *shape.Tree) string {
	chart := report.Mermaid(tree)
	if limit := report.MermaidLimit(tree, chart); limit != "" {
		p.printWarnings(source.Errors{{Message: limit + " by default; use --format dot, which has no such limit"}})
	}
	return chart
}
