package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/lint"
)

func (p *program) newLint() *cobra.Command {
	var strict bool
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check trees and scenario files without running them",
		Example: `  rehearse lint guard.json
  rehearse lint --strict scenarios`,
		ValidArgsFunction: completeInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			return p.lintPaths(pathsOrHere(args), strict)
		},
	}
	cmd.Flags().BoolVar(&strict, "strict", false, "exit 1 for warnings too")
	return cmd
}

// lintPaths checks the files that load, even if others do not.
func (p *program) lintPaths(paths []string, strict bool) error {
	loaded, loadErr := lint.Load(p.loader, paths)
	findings := lint.Files(loaded.Files)
	printer(p.stderr).Unchecked(loaded.Unchecked)
	if loadErr == nil || len(loaded.Files) > 0 {
		printer(p.stdout).Lint(findings, len(loaded.Files))
	}
	if loadErr != nil {
		return loadErr
	}
	fails := func(f lint.Finding) bool { return f.Error || strict }
	if slices.ContainsFunc(findings, fails) {
		return checkFailed
	}
	return nil
}
