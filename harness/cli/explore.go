package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

type exploreFlags struct {
	*program
	seed         uint64
	budget       time.Duration
	runs         int64
	runTicks     int
	memory       int64 // in MiB
	shard        shardFlag
	out          string
	html         reportFlag
	requireProof bool
	strict       bool
	json         bool
}

func (p *program) newExplore() *cobra.Command {
	f := exploreFlags{program: p}
	cmd := &cobra.Command{
		Use:   "explore FILE",
		Short: "Find the shortest way to break an invariant, or prove there is none",
		Long: `Search every input that a scenario file declares under 'explore' for one that breaks an invariant.

Given a bare tree, or a file with no invariants, report nodes that can never run and ways to get stuck.
Ctrl-C stops the search and prints what it has.`,
		Example: `  rehearse explore guard.scenario.yaml
  rehearse explore guard.scenario.yaml --out found --budget 1m
  rehearse explore guard.json`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		PreRunE:           refuseFlagsAsValues,
		RunE:              f.explore,
	}
	flags := cmd.Flags()
	flags.Uint64Var(&f.seed, "seed", 0, "seed the random runs with `N`")
	flags.DurationVar(&f.budget, "budget", 0, "the real time to spend (default 10s, or none with --runs)")
	flags.Int64Var(&f.runs, "runs", 0, "make `N` random runs, for a result that is the same on every machine")
	flags.IntVar(&f.runTicks, "run-ticks", 0, "make each random run `N` ticks long (default: many lengths)")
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
	if err := f.checkBounds(cmd.Flags()); err != nil {
		return err
	}
	f.limitMemory(f.memory * mebibyte)
	ctx, stop := f.untilInterrupt(cmd.Context())
	defer stop()
	found, err := f.search(ctx, args[0])
	if err != nil {
		return err
	}
	if ctx.Err() != nil {
		_, _ = fmt.Fprintln(f.stderr, "interrupted: this is as far as the search got")
	}
	missed := slices.Concat(strictDemand(f.strict, found.Warnings), f.proofDemand(found))
	if err := f.report(found, missed); err != nil {
		return err
	}
	if len(missed) > 0 || len(found.Faults) > 0 || hasVerdict(found, harness.Violated) {
		return checkFailed
	}
	return nil
}

// mostMemory is in MiB. Far more would overflow when counted in bytes.
const mostMemory = 1 << 30

func (f *exploreFlags) checkBounds(flags *pflag.FlagSet) error {
	badBudget := flags.Changed("budget") && f.budget <= 0
	badRuns := flags.Changed("runs") && f.runs <= 0
	if badBudget || badRuns || f.memory <= 0 {
		return errors.New("--budget, --runs and --memory must be more than zero")
	}
	if flags.Changed("run-ticks") && f.runTicks <= 0 {
		return errors.New("--run-ticks must be more than zero")
	}
	if f.memory > mostMemory {
		return fmt.Errorf("--memory is in MiB, and must be at most %d", mostMemory)
	}
	return nil
}

// search explores a file, and shows its progress meanwhile.
func (f *exploreFlags) search(ctx context.Context, path string) (*harness.Exploration, error) {
	progress := f.newProgress()
	defer progress.Clear()
	return harness.Explore(ctx, path, harness.Search{
		Seed:     f.seed,
		Budget:   f.budget,
		Runs:     f.runs,
		RunTicks: f.runTicks,
		Memory:   f.memory * mebibyte,
		Shard:    f.shard.part,
		Shards:   f.shard.of,
		Progress: func(e harness.Effort) {
			progress.Show("exploring: %d states, %d ticks deep, %d random runs", e.States, e.Depth, e.Runs)
		},
	}, f.options...)
}

// report writes every output that the flags ask for, even if one fails.
// Counterexamples are saved first, as the other outputs name their files.
func (f *exploreFlags) report(found *harness.Exploration, missed []report.MissedDemand) error {
	saveErr := f.saveCounterexamples(found)
	pageErr := writeReport(f.html.path, func(w io.Writer) error { return writeExplorePage(w, found, missed) })
	var printErr error
	if f.json {
		printErr = report.ExplorationJSON(f.stdout, found, missed)
	} else {
		printer(f.stdout).Exploration(found)
		f.annotate(found.Warnings, missed)
	}
	printer(f.stderr).Demands(missed)
	return errors.Join(saveErr, pageErr, printErr)
}

func (f *exploreFlags) saveCounterexamples(found *harness.Exploration) error {
	if f.out == "" {
		return nil
	}
	var errs []error
	for _, finding := range found.Invariants {
		errs = append(errs, finding.Save(f.out))
	}
	return errors.Join(errs...)
}

// proofDemand returns the demand of --require-proof if the search missed it, and otherwise nil.
func (f *exploreFlags) proofDemand(found *harness.Exploration) []report.MissedDemand {
	unproven := hasVerdict(found, harness.Unproven)
	if len(found.Invariants) == 0 {
		unproven = !found.Complete
	}
	if !f.requireProof || !unproven {
		return nil
	}
	return []report.MissedDemand{missedProof}
}

var missedProof = report.MissedDemand{
	Flag:    "--require-proof",
	Message: "a proof is required, and the search did not reach one",
}

func hasVerdict(found *harness.Exploration, verdict harness.Verdict) bool {
	return slices.ContainsFunc(found.Invariants, func(f *harness.Finding) bool { return f.Verdict == verdict })
}
