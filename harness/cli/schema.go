package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/schema"
)

func (p *program) newSchema() *cobra.Command {
	return &cobra.Command{
		Use:   "schema [tree|scenario]",
		Short: "Print the JSON Schema of scenario files, or of trees, for an editor",
		Example: `  rehearse schema > scenario.schema.json
  rehearse schema tree > tree.schema.json`,
		ValidArgs: []string{"scenario", "tree"},
		Args:      cobra.MatchAll(cobra.MaximumNArgs(1), cobra.OnlyValidArgs),
		RunE: func(_ *cobra.Command, args []string) error {
			generate := schema.Scenario
			if slices.Contains(args, "tree") {
				generate = schema.Tree
			}
			_, err := p.stdout.Write(generate())
			return err
		},
	}
}
