package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// mostAgents is how many agents a trace shows when none is picked.
const mostAgents = 4

type traceFlags struct {
	run        patternFlag
	why, agent string
	tick       int64
}

func newTrace() *cobra.Command {
	var f traceFlags
	cmd := &cobra.Command{
		Use:   "trace FILE",
		Short: "Print a scenario's timeline, or why a node did or did not run",
		Example: `  rehearse trace guard.scenario.yaml --run injury
  rehearse trace guard.scenario.yaml --run injury --why chase --tick 2`,
		Args: oneArgument, ValidArgsFunction: completeInputs, PreRunE: refuseFlagsAsValues, RunE: f.trace,
	}
	flags := cmd.Flags()
	flags.Var(&f.run, "run", "show only the scenarios whose names match")
	flags.StringVar(&f.why, "why", "", "explain the `NODE` with this name or path: at --tick, or else whenever the reason changes")
	flags.Int64Var(&f.tick, "tick", 0, "show only tick `N`, counted from 1")
	flags.StringVar(&f.agent, "agent", "", "show only the agent with this `NAME`")
	return cmd
}

func (f *traceFlags) trace(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("tick") && f.tick < 1 {
		return errors.New("--tick counts from 1")
	}
	file, err := loadWithTree(scenario.Loader{}.Load, args[0])
	if err != nil {
		return err
	}
	request, err := f.request(file)
	if err != nil {
		return err
	}
	out, longest := printer(os.Stdout), int64(-1)
	var names []string
	for _, sc := range file.Scenarios {
		names = append(names, sc.Name)
		if !f.run.matches(sc.Name) {
			continue
		}
		trace := history.Play(sc, request)
		longest = max(longest, trace.Ticks)
		if trace.Ticks >= f.tick {
			out.Trace(trace, terminalWidth())
		}
	}
	switch {
	case longest < 0 && len(file.Scenarios) > 0:
		return fmt.Errorf("no scenario in %s matches --run", file.Path)
	case longest < 0:
		return fmt.Errorf("no scenario to trace in %s", file.Path)
	case longest < f.tick:
		return fmt.Errorf("there is no tick %d: the run ends after %s", f.tick, prose.Count(longest, "tick"))
	case f.why == "" && f.tick == 0:
		out.Legend(file.Tree, terminalWidth())
	}
	printer(os.Stderr).Warnings(f.run.unmatched(names))
	if f.agent == "" && len(file.Agents) > mostAgents {
		fmt.Printf("%d of %d agents are shown; pick another with --agent\n", mostAgents, len(file.Agents))
	}
	return nil
}

func (f *traceFlags) request(file *scenario.File) (request history.TraceRequest, err error) {
	request = history.TraceRequest{Tick: f.tick}
	for agent := range min(len(file.Agents), mostAgents) {
		request.Agents = append(request.Agents, agent)
	}
	if f.agent != "" {
		if request.Agents = []int{slices.Index(file.Agents, f.agent)}; request.Agents[0] < 0 {
			return request, fmt.Errorf("no agent '%s'%s", f.agent, source.Suggest(f.agent, file.Agents))
		}
	}
	if f.why != "" {
		request.Why, err = file.Tree.Find(f.why)
	}
	return request, err
}

// loadWithTree prints what loading had to assume. It refuses a file whose tree only Go code can build.
func loadWithTree(load func(string) (*scenario.File, error), path string) (*scenario.File, error) {
	file, err := load(path)
	if err == nil && file.NeedsGo {
		err = fmt.Errorf("%s needs Go code, so only a Go test can run it", path)
	}
	printWarnings(file.Warnings)
	return file, err
}
