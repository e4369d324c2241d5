package cli

import (
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

type testFlags struct {
	*program
	filterFlags
	update      bool
	updateGiven bool // if not, REHEARSE_UPDATE decides
	json        bool
	verbose     bool
	strict      bool
	watch       bool
	cover       bool
	full        bool
	coverMin    percentFlag
	junit       reportFlag
	html        reportFlag
}

func (p *program) newTest() *cobra.Command {
	f := testFlags{program: p}
	cmd := &cobra.Command{
		Use:        "test [PATH...]",
		Short:      "Run scenario files",
		SuggestFor: []string{"run", "check"},
		Long: `Run scenario files. A path is a file, or a folder to search for names that end in
.scenario.yaml, .scenario.yml or .scenario.json. The default is the current folder.`,
		Example: `  rehearse test scenarios
  rehearse test guard.scenario.yaml --run 'injury|chase'
  rehearse test --update
  rehearse test --cover --cover-min 90
  rehearse test --shard 2/4 --junit junit.xml --html report.html`,
		ValidArgsFunction: completeInputs,
		PreRunE:           refuseFlagsAsValues,
		RunE: func(cmd *cobra.Command, args []string) error {
			f.updateGiven = cmd.Flags().Changed("update")
			if f.watch {
				return f.testOnEachChange(cmd.Context(), pathsOrHere(args))
			}
			return f.test(pathsOrHere(args))
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.update, "update", false, "write goldens, and remove stale ones unless the run is filtered")
	flags.Var(&f.run, "run", "run only the scenarios whose names match; with several, any one will do")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	flags.StringSliceVar(&f.tags, "tag", nil, "run only the scenarios that have any given `TAG`")
	flags.Var(&f.shard, "shard", "run only part I of N, counted from 1")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the scenarios that pass too")
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	flags.Var(&f.junit, "junit", "also write a JUnit report")
	flags.Var(&f.html, "html", "also write a page on which to step through each run")
	flags.BoolVar(&f.cover, "cover", false, "count the outcomes that each node has had")
	flags.Var(&f.coverMin, "cover-min", "fail below this coverage")
	flags.BoolVar(&f.full, "full", false, "list the coverage of a large tree by node, and not by branch")
	flags.BoolVar(&f.watch, "watch", false, "go on, and rerun what each saved file affects")
	return cmd
}

func (f *testFlags) runOptions(progress *report.Progress, picked *selection) []harness.Option {
	options := slices.Clone(f.options)
	if f.updateGiven {
		options = append(options, harness.WithUpdate(f.update))
	}
	if f.cover || f.coverMin.set || f.html.path != "" {
		options = append(options, harness.WithCoverage())
	}
	if progress != nil {
		options = append(options, harness.WithProgress(func(done, total int64) {
			progress.Show("running: %d%% of %d ticks", 100*done/total, total)
		}))
	}
	if f.hasNameOrTag() || f.shard.of > 0 {
		options = append(options, harness.WithFilter(picked.keep))
	}
	return options
}

func (f *testFlags) test(paths []string) error {
	if f.coverMin.set && f.shard.of > 1 {
		return errors.New("--cover-min needs every scenario, so it cannot go with --shard")
	}
	progress := f.newProgress()
	picked := newSelection(&f.filterFlags)
	r := harness.Run(paths, f.runOptions(progress, picked)...)
	progress.Clear()
	r.Warnings = append(r.Warnings, picked.unmatched()...)
	if why := picked.whyNothingRan(r); why != "" {
		r.Errors = append(r.Errors, problemf("%s", why))
	}
	missed := strictDemand(f.strict, r.Warnings)
	if f.coverMin.set && len(r.Errors) == 0 {
		missed = append(missed, minimumDemand("--cover-min", "coverage", r.Coverage.Percent, f.coverMin.value)...)
	}
	if err := f.report(r, missed); err != nil {
		return err
	}
	switch {
	case len(r.Errors) > 0:
		return badInput
	case len(missed) > 0 || r.Count(harness.Failed) > 0:
		return checkFailed
	}
	return nil
}

// report writes every output that the flags ask for, even if one fails.
func (f *testFlags) report(r *harness.Report, missed []report.MissedDemand) error {
	coverage := r.Coverage
	if !f.cover && !f.coverMin.set {
		r.Coverage = nil // it was counted only for the HTML page
	}
	var printErr error
	if f.json {
		printErr = report.TestJSON(f.stdout, r, missed)
	} else {
		f.printText(r, missed)
	}
	printer(f.stderr).Demands(missed)
	junitErr := writeReport(f.junit.path, func(w io.Writer) error { return report.JUnit(w, r, missed) })
	pageErr := writeReport(f.html.path, func(w io.Writer) error { return writeTestPage(w, r, coverage, missed) })
	return errors.Join(printErr, junitErr, pageErr)
}

func (f *testFlags) printText(r *harness.Report, missed []report.MissedDemand) {
	out := printer(f.stdout)
	out.Full = f.full
	out.Test(r, f.verbose)
	printer(f.stderr).Errors(r.Errors)
	if workspace, inActions := f.githubWorkspace(); inActions {
		out.Annotate(r, workspace)
		out.AnnotateDemands(missed)
	}
	if len(r.Results) > 0 || len(r.Errors) == 0 {
		out.Summary(r, missed)
	}
}
