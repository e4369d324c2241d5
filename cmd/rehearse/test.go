package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
	"github.com/rehearse/rehearse/internal/scenario"
)

type testFlags struct {
	update, json, verbose, cover, watch bool
	run                                 patternFlag
	tags                                []string
	junit, html                         reportFlag
	coverMin                            percentFlag
	shard                               shardFlag
}

func newTest() *cobra.Command {
	var f testFlags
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
		RunE: func(cmd *cobra.Command, args []string) error {
			if f.watch {
				return f.keepTesting(cmd.Context(), pathsOrHere(args))
			}
			return f.test(pathsOrHere(args))
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&f.update, "update", false, "write goldens, and remove stale ones unless the run is filtered")
	flags.Var(&f.run, "run", "run only the scenarios whose names match")
	flags.StringSliceVar(&f.tags, "tag", nil, "run only the scenarios that have any given `TAG`")
	flags.Var(&f.shard, "shard", "run only part I of N, counted from 1")
	flags.BoolVarP(&f.verbose, "verbose", "v", false, "list the scenarios that pass too")
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	flags.Var(&f.junit, "junit", "also write a JUnit report")
	flags.Var(&f.html, "html", "also write a page on which to step through each run")
	flags.BoolVar(&f.cover, "cover", false, "count the outcomes that each node has had")
	flags.Var(&f.coverMin, "cover-min", "fail below this coverage")
	flags.BoolVar(&f.watch, "watch", false, "go on, and rerun what each saved file affects")
	return cmd
}

// options also counts, in matched, the scenarios that the filters other than --shard accept.
func (f *testFlags) options(progress *report.Progress, matched *int) []harness.Option {
	var options []harness.Option
	if f.update {
		options = append(options, harness.WithUpdate(true))
	}
	if f.cover || f.coverMin.set || f.html.path != "" {
		options = append(options, harness.WithCoverage())
	}
	if progress != nil {
		options = append(options, harness.WithProgress(func(done, total int64) {
			progress.Show("running: %d%% of %d ticks", 100*done/total, total)
		}))
	}
	if f.filtered() || f.shard.of > 0 {
		options = append(options, harness.WithFilter(func(s *harness.Scenario) bool {
			tagged := len(f.tags) == 0 || slices.ContainsFunc(f.tags, func(tag string) bool { return slices.Contains(s.Tags, tag) })
			if !tagged || !f.run.matches(s.Name) {
				return false
			}
			*matched++
			return f.shard.of == 0 || scenario.Shard(s.Position.File, s.Name, f.shard.of) == f.shard.part
		}))
	}
	return options
}

func (f *testFlags) filtered() bool { return f.run.pattern != nil || len(f.tags) > 0 }

func (f *testFlags) test(paths []string) error {
	if f.coverMin.set && f.shard.of > 1 {
		return errors.New("--cover-min needs every scenario, so it cannot go with --shard")
	}
	progress, matched := newProgress(), 0
	r := harness.Run(paths, f.options(progress, &matched)...)
	progress.Clear()
	if len(r.Results)+len(r.Errors)+matched == 0 {
		message := "no scenario found: these files have none under 'scenarios'; 'rehearse explore' checks their invariants"
		if f.filtered() {
			message = "no scenario matches the filter"
		}
		r.Errors = harness.Problems{{Message: message, Text: message}}
	}
	if err := f.report(r); err != nil {
		return err
	}
	switch {
	case len(r.Errors) > 0:
		return badInput
	case f.coverMin.set && r.Coverage.Percent < f.coverMin.value:
		fmt.Fprintf(os.Stderr, "coverage is %s, below the minimum of %g%%\n", report.Percent(r.Coverage.Percent), f.coverMin.value)
		return checkFailed
	case r.Count(harness.Failed) > 0:
		return checkFailed
	}
	return nil
}

func (f *testFlags) report(r *harness.Report) error {
	var err error
	coverage := r.Coverage
	if !f.cover && !f.coverMin.set {
		r.Coverage = nil // only the page asked for it
	}
	if out := printer(os.Stdout); f.json {
		err = report.TestJSON(os.Stdout, r)
	} else {
		out.Test(r, f.verbose)
		printer(os.Stderr).Errors(r.Errors)
		if os.Getenv("GITHUB_ACTIONS") == "true" {
			out.Annotate(r, os.Getenv("GITHUB_WORKSPACE"))
		}
		if len(r.Results) > 0 || len(r.Errors) == 0 {
			out.Summary(r)
		}
	}
	return errors.Join(err,
		writeReport(f.junit.path, func(w io.Writer) error { return report.JUnit(w, r) }),
		writeReport(f.html.path, func(w io.Writer) error { return writeTestPage(w, r, coverage) }))
}
