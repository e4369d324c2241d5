package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
)

func newInit() *cobra.Command {
	return &cobra.Command{
		Use:   "init TREE",
		Short: "Write a first scenario file for a tree",
		Long: "Write <stem>.scenario.yaml beside a JSON, YAML or XML tree, " +
			"with every leaf scripted and one scenario that passes.\n" +
			"It never overwrites.",
		Example: `  rehearse init guard.json
  rehearse init navigate.xml`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		RunE:              func(_ *cobra.Command, args []string) error { return writeStarter(args[0]) },
	}
}

func writeStarter(treePath string) error {
	path, warnings, err := starter.Write(treePath)
	if err != nil {
		return err
	}
	printWarnings(warnings)
	shown := source.Safe(source.Printable(path))
	_, err = fmt.Printf("wrote %s\nnext: rehearse test %s\n", shown, shell.Path(path))
	return err
}
