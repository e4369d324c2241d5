package cli

import (
	"errors"
	"fmt"
	"io"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

type diffFlags struct {
	*program
	seed         uint64
	budget       time.Duration
	memory       int64 // in MiB
	out          string
	html         reportFlag
	requireProof bool
	strict       bool
	json         bool
}

func (p *program) newDiff() *cobra.Command {
	f := diffFlags{program: p}
	cmd := &cobra.Command{
		Use:   "diff OLD NEW",
		Short: "Prove that two trees act the same, or show where they do not",
		Long: `Find the shortest input on which two trees act differently, or prove that there is none.
Given two scenario files, their scripts and declared inputs apply. In bare trees every leaf is free.`,
		Example: `  rehearse diff old/guard.json guard.json
  rehearse diff old/guard.scenario.yaml guard.scenario.yaml --out found`,
		Args:              twoArguments,
		ValidArgsFunction: completeInputs,
		PreRunE:           refuseFlagsAsValues,
		RunE:              f.diff,
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "seed the random runs with `N`")
	flags.DurationVar(&f.budget, "budget", 10*time.Second, "the real time to spend")
	flags.Int64Var(&f.memory, "memory", 1024, "the most `MiB` of states to keep")
	flags.StringVar(&f.out, "out", "", "save a difference as a scenario file in `DIR`")
	flags.Var(&f.html, "html", "also write a page on which to step through a difference in both trees")
	flags.BoolVar(&f.requireProof, "require-proof", false, "exit 1 if the verdict is unproven")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	return cmd
}

func twoArguments(cmd *cobra.Command, args []string) error {
	if len(args) != 2 {
		return fmt.Errorf("%s takes two files, the old and the new, and got %d", cmd.Name(), len(args))
	}
	return nil
}

func (f *diffFlags) diff(cmd *cobra.Command, args []string) error {
	if f.budget <= 0 || f.memory <= 0 || f.memory > mostMemory {
		return fmt.Errorf("--budget must be more than zero, and --memory from 1 to %d", mostMemory)
	}
	f.limitMemory(f.memory * mebibyte)
	ctx, stop := f.untilInterrupt(cmd.Context())
	defer stop()
	progress := f.newProgress()
	search := harness.Search{Seed: f.seed, Budget: f.budget, Memory: f.memory * mebibyte}
	search.Progress = func(e harness.Effort) { progress.Show("comparing: %d states, %d ticks deep", e.States, e.Depth) }
	c, err := harness.Diff(ctx, args[0], args[1], search, f.options...)
	progress.Clear()
	if err != nil {
		return err
	}
	missed := strictDemand(f.strict, c.Warnings)
	if f.requireProof && c.Verdict == harness.Unproven {
		missed = append(missed, missedProof)
	}
	if err := f.report(c, missed); err != nil {
		return err
	}
	if len(missed) > 0 || c.Verdict == harness.Different {
		return checkFailed
	}
	return nil
}

// report writes every output that the flags ask for, even if one fails.
func (f *diffFlags) report(c *harness.Comparison, missed []report.MissedDemand) error {
	var saveErr, printErr error
	if f.out != "" {
		saveErr = c.Save(f.out)
	}
	pageErr := writeReport(f.html.path, func(w io.Writer) error { return writeDiffPage(w, c, missed) })
	if f.json {
		printErr = report.ComparisonJSON(f.stdout, c, missed)
	} else {
		printer(f.stdout).Comparison(c)
		f.annotate(c.Warnings, missed)
		if workspace, inActions := f.githubWorkspace(); inActions {
			printer(f.stdout).AnnotateComparison(c, workspace)
		}
	}
	printer(f.stderr).Demands(missed)
	return errors.Join(saveErr, pageErr, printErr)
}
