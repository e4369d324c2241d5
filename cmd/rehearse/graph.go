package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func newGraph() *cobra.Command {
	var format string
	cmd := &cobra.Command{
		Use:   "graph TREE",
		Short: "Draw a tree, or a scenario file's tree, as Mermaid or DOT",
		Example: `  rehearse graph guard.json
  rehearse graph guard.json --format dot | dot -Tsvg > guard.svg`,
		Args: oneArgument, ValidArgsFunction: completeInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			draw := map[string]func(*shape.Tree) string{"mermaid": mermaid, "dot": report.DOT}[strings.ToLower(format)]
			if draw == nil {
				return fmt.Errorf("no format '%s'; the choices are mermaid and dot", format)
			}
			file, err := loadWithTree(scenario.Loader{}.LoadAny, args[0])
			if err == nil {
				_, err = fmt.Print(draw(file.Tree))
			}
			return err
		},
	}
	cmd.Flags().StringVar(&format, "format", "mermaid", "mermaid or dot")
	_ = cmd.RegisterFlagCompletionFunc("format", cobra.FixedCompletions([]string{"mermaid", "dot"}, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// mermaid warns of a chart that Mermaid would refuse. The chart is still of use where the limits are raised.
func mermaid(tree *shape.Tree) string {
	chart := report.Mermaid(tree)
	if limit := report.MermaidLimit(tree, chart); limit != "" {
		printWarnings(source.Errors{{Message: limit + " by default; use --format dot, which has no such limit"}})
	}
	return chart
}
