package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/source"
)

type lintFlags struct {
	*program
	strict bool
	hints  bool
	json   bool
	noLint []string
}

func (p *program) newLint() *cobra.Command {
	f := lintFlags{program: p}
	cmd := &cobra.Command{
		Use:   "lint [PATH...]",
		Short: "Check trees and scenario files without running them",
		Example: `  rehearse lint guard.json
  rehearse lint --strict scenarios`,
		ValidArgsFunction: completeInputs,
		RunE:              func(_ *cobra.Command, args []string) error { return f.lint(pathsOrHere(args)) },
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.strict, "strict", false, "exit 1 for warnings too")
	flags.BoolVar(&f.hints, "hints", false, "also show what may well be meant")
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	flags.StringSliceVar(&f.noLint, "nolint", nil, "silence `RULE` in all files; may be repeated")
	return cmd
}

// lint checks the files that load, even if others do not.
func (f *lintFlags) lint(paths []string) error {
	for _, name := range f.noLint {
		if _, known := lintrule.Named(name); !known {
			return fmt.Errorf("--nolint: there is no rule '%s'%s", name, source.Suggest(name, lintrule.Names()))
		}
	}
	loaded, loadErr := lint.Load(f.loader, paths)
	isSilenced := func(finding lint.Finding) bool { return slices.Contains(f.noLint, finding.Rule) }
	linted := report.Linted{
		Findings:  slices.DeleteFunc(lint.Files(loaded.Files), isSilenced),
		Files:     len(loaded.Files),
		ShowHints: f.hints,
		Unchecked: loaded.Unchecked,
	}
	linted.LoadErrors, _ = errors.AsType[source.Errors](loadErr)
	if err := f.report(linted); err != nil {
		return err
	}
	if loadErr != nil {
		return loadErr
	}
	if slices.ContainsFunc(linted.Findings, f.fails) {
		return checkFailed
	}
	return nil
}

func (f *lintFlags) fails(finding lint.Finding) bool {
	return finding.Level == lintrule.Error || finding.Level == lintrule.Warning && f.strict
}

func (f *lintFlags) report(linted report.Linted) error {
	if f.json {
		return report.LintJSON(f.stdout, linted)
	}
	printer(f.stderr).Unchecked(linted.Unchecked)
	if len(linted.LoadErrors) == 0 || linted.Files > 0 {
		printer(f.stdout).Lint(linted)
	}
	if workspace, inActions := f.githubWorkspace(); inActions {
		printer(f.stdout).AnnotateLint(linted, workspace)
	}
	return nil
}
