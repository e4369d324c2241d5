package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/mutate"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

func newMutate() *cobra.Command {
	var minScore percentFlag
	cmd := &cobra.Command{
		Use:   "mutate [PATH...]",
		Short: "Grade scenarios by the mistakes they would notice",
		Long: `Make the mistakes that designers make, one at a time and only in memory, and rerun the scenarios.
A mistake that no scenario notices has survived. The scenarios must pass to begin with.`,
		Example:           `  rehearse mutate scenarios --min-score 90`,
		ValidArgsFunction: completeInputs,
		RunE: func(_ *cobra.Command, args []string) error {
			files, err := passingFiles(pathsOrHere(args))
			if err != nil {
				return err
			}
			progress := newProgress()
			result := mutate.Files(files, func(done, total int) { progress.Show("mutating: %d of %d", done, total) })
			progress.Clear()
			if printer(os.Stdout).Mutation(result); result.Score() < minScore.value {
				fmt.Fprintf(os.Stderr, "the score is %s, below the minimum of %g%%\n", report.Percent(result.Score()), minScore.value)
				return checkFailed
			}
			return nil
		},
	}
	cmd.Flags().Var(&minScore, "min-score", "fail below this score")
	return cmd
}

// passingFiles refuses a suite that fails already, as it would seem to notice every mistake.
func passingFiles(paths []string) ([]*scenario.File, error) {
	r := harness.Run(paths, harness.WithUpdate(false))
	switch {
	case len(r.Errors) > 0:
		return nil, r.Errors
	case r.Count(harness.Failed) > 0:
		printer(os.Stdout).Test(r, false)
		printError(errors.New("these scenarios fail already; mend them before grading them"))
		return nil, checkFailed
	case r.Count(harness.Passed) == 0:
		return nil, errors.New("no scenario to grade")
	}
	if skipped := r.Count(harness.Skipped); skipped > 0 {
		fmt.Fprintf(os.Stderr, "left out, for want of Go code: %s\n", source.Count(skipped, "scenario"))
	}
	return loadModels(slices.DeleteFunc(r.Results, func(result harness.Result) bool { return result.Outcome == harness.Skipped }))
}

// loadModels loads the files that some results are of, in order.
func loadModels(results []harness.Result) (files []*scenario.File, err error) {
	for i, result := range results {
		if i > 0 && results[i-1].Position.File == result.Position.File {
			continue
		}
		file, err := scenario.Loader{}.Load(result.Position.File)
		if err != nil {
			return nil, err
		}
		files = append(files, file)
	}
	return files, nil
}
