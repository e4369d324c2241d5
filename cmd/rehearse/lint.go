package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/source"
)

func newLint() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check trees and scenario files without running them",
		Example: `  rehearse lint guard.json
  rehearse lint --strict scenarios`,
		ValidArgsFunction: completeInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			loaded, err := lint.Load(source.Disk{}, pathsOrHere(args))
			findings := lint.Files(loaded.Files)
			printer(os.Stderr).Unchecked(loaded.Unchecked)
			if err == nil || len(loaded.Files) > 0 {
				printer(os.Stdout).Lint(findings, len(loaded.Files))
			}
			if err == nil && slices.ContainsFunc(findings, func(f lint.Finding) bool { return f.Error || strict }) {
				return checkFailed
			}
			return err
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 for warnings too")
	return cmd
}
