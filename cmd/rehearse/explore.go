package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

type exploreFlags struct {
	search             harness.Search
	memory             int64
	shard              shardFlag
	html               reportFlag
	out                string
	json, requireProof bool
	strict             bool
}

func newExplore() *cobra.Command {
	var f exploreFlags
	cmd := &cobra.Command{
		Use:   "explore FILE",
		Short: "Find the shortest way to break an invariant, or prove there is none",
		Long: `Search every input that a scenario file declares under 'explore' for one that breaks an invariant.

Given a bare tree, or a file with no invariants, report nodes that can never run and ways to get stuck.
Ctrl-C stops the search and prints what it has.`,
		Example: `  rehearse explore guard.scenario.yaml
  rehearse explore guard.scenario.yaml --out found --budget 1m
  rehearse explore guard.json`,
		Args: oneArgument, ValidArgsFunction: completeInputs, PreRunE: refuseFlagsAsValues, RunE: f.explore,
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.search.Seed, "seed", 0, "seed the random runs with `N`")
	flags.DurationVar(&f.search.Budget, "budget", 0, "the real time to spend (default 10s, or none with --runs)")
	flags.Int64Var(&f.search.Runs, "runs", 0, "make `N` random runs, for a result that is the same on every machine")
	flags.Int64Var(&f.memory, "memory", 1024, "the most `MiB` of states to keep")
	flags.Var(&f.shard, "shard", "make only part I of N of the random runs")
	flags.StringVar(&f.out, "out", "", "save each counterexample as a scenario file in `DIR`")
	flags.Var(&f.html, "html", "also write a page on which to step through each counterexample")
	flags.BoolVar(&f.requireProof, "require-proof", false, "exit 1 if a verdict is unproven")
	flags.BoolVar(&f.strict, "strict", false, strictUsage)
	flags.BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	return cmd
}

func (f *exploreFlags) explore(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("budget") && f.search.Budget <= 0 || cmd.Flags().Changed("runs") && f.search.Runs <= 0 || f.memory <= 0 || f.memory > 1<<30 {
		return errors.New("--budget, --runs and --memory must be more than zero")
	}
	limitMemory(f.memory << 20)
	progress := newProgress()
	f.search.Memory, f.search.Shard, f.search.Shards = f.memory<<20, f.shard.part, f.shard.of
	f.search.Progress = func(e harness.Effort) {
		progress.Show("exploring: %d states, %d ticks deep, %d random runs", e.States, e.Depth, e.Runs)
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends it at once
	found, err := harness.Explore(ctx, args[0], f.search)
	if progress.Clear(); err != nil {
		return err
	}
	if ctx.Err() != nil {
		fmt.Fprintln(os.Stderr, "interrupted: this is as far as the search got")
	}
	for i := 0; f.out != "" && i < len(found.Invariants); i++ {
		err = errors.Join(err, found.Invariants[i].Save(f.out))
	}
	missed := append(strictDemand(f.strict, found.Warnings), f.proofDemand(found)...)
	err = errors.Join(err, writeReport(f.html.path, func(w io.Writer) error { return writeExplorePage(w, found, missed) }))
	if f.json {
		err = errors.Join(err, report.ExplorationJSON(os.Stdout, found, missed))
	} else {
		printer(os.Stdout).Exploration(found)
		annotate(found.Warnings, missed)
	}
	printer(os.Stderr).Demands(missed)
	if err == nil && (len(missed) > 0 || len(found.Faults) > 0 || hasVerdict(found, harness.Violated)) {
		return checkFailed
	}
	return err
}

func (f *exploreFlags) proofDemand(found *harness.Exploration) []report.MissedDemand {
	unproven := hasVerdict(found, harness.Unproven) || len(found.Invariants) == 0 && !found.Complete
	if !f.requireProof || !unproven {
		return nil
	}
	return []report.MissedDemand{{Flag: "--require-proof", Message: "a proof is required, and the search did not reach one"}}
}

func hasVerdict(found *harness.Exploration, verdict harness.Verdict) bool {
	return slices.ContainsFunc(found.Invariants, func(f *harness.Finding) bool { return f.Verdict == verdict })
}
