package cli

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/prose"
)

type mutateFlags struct {
	*program
	effortFlags
	minScore percentFlag
	search   bool
	strict   bool
	full     bool
}

func (p *program) newMutate() *cobra.Command {
	f := mutateFlags{program: p}
	cmd := &cobra.Command{
		Use:   "mutate [PATH...]",
		Short: "Grade scenarios by the mistakes they would notice",
		Long: `Make the mistakes that designers make, one at a time and only in memory, and rerun the scenarios.
A mistake that no scenario notices has survived. The scenarios must pass to begin with.`,
		Example:           `  rehearse mutate scenarios --min-score 90`,
		ValidArgsFunction: completeInputs,
		RunE:              f.mutate,
	}
	cmd.Flags().Var(&f.minScore, "min-score", "fail below this score")
	cmd.Flags().BoolVar(&f.strict, "strict", false, strictUsage)
	cmd.Flags().BoolVar(&f.search, "search", false, "find a scenario that kills each survivor, or prove that none can")
	cmd.Flags().BoolVar(&f.full, "full", false, "list each survivor of a large tree, in place of sums by branch")
	f.add(cmd)
	return cmd
}

func (f *mutateFlags) mutate(cmd *cobra.Command, args []string) error {
	ctx, cancel, err := f.within(cmd.Context())
	if err != nil {
		return err
	}
	defer cancel()
	results, warnings, err := f.passingResults(pathsOrHere(args))
	if err != nil {
		return err
	}
	progress := f.newProgress()
	how := harness.Grading{Search: f.search, Effort: f.effort}
	how.Progress = func(stage string, done, total int) { progress.Show("%s: %d of %d", stage, done, total) }
	result, err := harness.Mutate(ctx, results, how)
	progress.Clear()
	if err != nil {
		return err
	}

	score, scored := result.Score()
	missed := minimumDemand("--min-score", "the score", score, f.minScore.value)
	if !scored {
		warnings = append(warnings, problemf("nothing was graded: these trees have no mutant that can run"))
		if missed != nil {
			missed[0].Message = "there is no score to hold to --min-score"
		}
	}
	missed = append(missed, strictDemand(f.strict, warnings)...)
	out := printer(f.stdout)
	out.Full = f.full
	out.Mutation(result, results, f.search, warnings)
	f.annotate(warnings, missed)
	printer(f.stderr).Demands(missed)
	if len(missed) > 0 {
		return checkFailed
	}
	return nil
}

// passingResults runs the scenarios once.
// It refuses a suite that fails already, as that would seem to notice every mistake.
func (p *program) passingResults(paths []string) (results []harness.Result, warnings harness.Problems, err error) {
	r := harness.Run(paths, append(slices.Clone(p.options), harness.WithUpdate(false))...)
	switch {
	case len(r.Errors) > 0:
		printer(p.stderr).Warnings(r.Warnings)
		return nil, nil, r.Errors
	case r.Count(harness.Failed) > 0:
		printer(p.stdout).Test(r, false)
		p.printError(errors.New("these scenarios fail already; mend them before grading them"))
		return nil, nil, checkFailed
	case r.Count(harness.Passed) == 0 && r.Count(harness.Skipped) > 0:
		printer(p.stderr).Warnings(r.Warnings)
		return nil, nil, errors.New("no scenario to grade: every one needs Go code; " + howToBindCode)
	case r.Count(harness.Passed) == 0:
		printer(p.stderr).Warnings(r.Warnings)
		return nil, nil, errors.New("no scenario to grade")
	}
	warnings = r.Warnings
	if skipped := r.Count(harness.Skipped); skipped > 0 {
		warnings = append(warnings, problemf("left out, for want of Go code: %s", prose.Count(skipped, "scenario")))
	}
	return r.Results, warnings, nil
}
