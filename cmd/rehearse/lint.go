package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/lint"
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
			files, err := lint.Load(pathsOrHere(args))
			findings := lint.Files(files)
			if err == nil || len(files) > 0 {
				printer(os.Stdout).Lint(findings, len(files))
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
