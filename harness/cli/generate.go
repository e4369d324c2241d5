package cli

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/report"
)

// effortFlags bound searches that are measured in work.
type effortFlags struct {
	effort int
	budget time.Duration
}

func (f *effortFlags) add(cmd *cobra.Command) {
	cmd.Flags().IntVar(&f.effort, "effort", 1, "give each search `N` times its usual work")
	cmd.Flags().DurationVar(&f.budget, "budget", 0, "end the searches after this much real time (default none)")
}

// within returns a context that ends with the budget.
func (f *effortFlags) within(ctx context.Context) (context.Context, context.CancelFunc, error) {
	const mostEffort = 100_000
	if f.effort < 1 || f.effort > mostEffort || f.budget < 0 {
		return nil, nil, fmt.Errorf("--effort must be from 1 to %d, and --budget cannot be negative", mostEffort)
	}
	if f.budget == 0 {
		ctx, cancel := context.WithCancel(ctx)
		return ctx, cancel, nil
	}
	ctx, cancel := context.WithTimeout(ctx, f.budget)
	return ctx, cancel, nil
}

type generateFlags struct {
	*program
	effortFlags
	out  string
	json bool
	full bool
}

func (p *program) newGenerate() *cobra.Command {
	f := generateFlags{program: p}
	cmd := &cobra.Command{
		Use:   "generate FILE",
		Short: "Write the scenarios that a tree lacks",
		Long: `Write a small suite that reaches every outcome, and kills every mutant, that the inputs can.
It records what the tree does, so read it before you trust it. It never overwrites.`,
		Example: `  rehearse generate guard.json
  rehearse generate guard.scenario.yaml --out tests/more.scenario.yaml`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		PreRunE:           refuseFlagsAsValues,
		RunE:              f.generate,
	}
	cmd.Flags().StringVar(&f.out, "out", "", "the scenario `FILE` to write (default <stem>.generated.scenario.yaml)")
	cmd.Flags().BoolVar(&f.json, "json", false, "print one JSON object in place of text")
	cmd.Flags().BoolVar(&f.full, "full", false, "list each outcome and mutant that is not met, however many")
	f.add(cmd)
	return cmd
}

func (f *generateFlags) generate(cmd *cobra.Command, args []string) error {
	interruptible, stop := f.untilInterrupt(cmd.Context())
	defer stop()
	ctx, cancel, err := f.within(interruptible)
	if err != nil {
		return err
	}
	defer cancel()
	progress := f.newProgress()
	how := harness.Generation{Out: f.out, Effort: f.effort}
	how.Progress = func(stage string, done, total int) { progress.Show("%s: %d of %d", stage, done, total) }
	generated, err := harness.Generate(ctx, args[0], how, f.options...)
	progress.Clear()
	if interruptible.Err() != nil {
		return errors.New("interrupted: nothing was written")
	}
	if err == nil {
		err = generated.Save()
	}
	if err != nil {
		return err
	}
	if f.json {
		return report.GeneratedJSON(f.stdout, generated)
	}
	out := printer(f.stdout)
	out.Full = f.full
	out.Generated(generated)
	return nil
}
