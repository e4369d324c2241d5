package cli

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
)

// mostAgents is how many agents a trace shows when none is picked.
const mostAgents = 4

type traceFlags struct {
	*program
	run   patternFlag
	why   string
	agent string
	tick  int64
	full  bool
}

func (p *program) newTrace() *cobra.Command {
	f := traceFlags{program: p}
	cmd := &cobra.Command{
		Use:   "trace FILE",
		Short: "Print a scenario's timeline, or why a node did or did not run",
		Example: `  rehearse trace guard.scenario.yaml --run injury
  rehearse trace guard.scenario.yaml --run injury --why chase --tick 2`,
		Args:              oneArgument,
		ValidArgsFunction: completeInputs,
		PreRunE:           refuseFlagsAsValues,
		RunE:              f.trace,
	}
	flags := cmd.Flags()
	flags.Var(&f.run, "run", "show only the scenarios whose names match")
	flags.StringVar(&f.why, "why", "",
		"explain the `NODE` with this name or path: at --tick, or else whenever the reason changes")
	flags.Int64Var(&f.tick, "tick", 0, "show only tick `N`, counted from 1")
	flags.StringVar(&f.agent, "agent", "", "show only the agent with this `NAME`")
	flags.BoolVar(&f.full, "full", false, "fold no idle branch, steady variable or repeating cycle")
	return cmd
}

func (f *traceFlags) trace(cmd *cobra.Command, args []string) error {
	if cmd.Flags().Changed("tick") && f.tick < 1 {
		return errors.New("--tick counts from 1")
	}
	file, err := f.loadWithTree(f.loader.Load, args[0])
	if err != nil {
		return err
	}
	request, err := f.request(file)
	if err != nil {
		return err
	}
	folded, err := f.printTraces(file, request)
	if err != nil {
		return err
	}
	f.printFootnotes(file, request, folded)
	return nil
}

// printTraces prints the scenarios that match --run and last until --tick. It is an error if there are none.
func (f *traceFlags) printTraces(file *scenario.File, request history.TraceRequest) (folded bool, err error) {
	if len(file.Scenarios) == 0 {
		return false, fmt.Errorf("no scenario to trace in %s", file.Path)
	}
	out := printer(f.stdout)
	out.Full = f.full
	matched := false
	var longest int64
	for _, sc := range file.Scenarios {
		if !f.run.matches(sc.Name) {
			continue
		}
		matched = true
		trace := history.Play(sc, request)
		longest = max(longest, trace.Ticks)
		if trace.Ticks < f.tick {
			continue
		}
		if out.Trace(trace, f.terminalWidth()) {
			folded = true
		}
	}
	if !matched {
		return false, fmt.Errorf("no scenario in %s matches --run", file.Path)
	}
	if longest < f.tick {
		return false, fmt.Errorf("there is no tick %d: the run ends after %s", f.tick, prose.Count(longest, "tick"))
	}
	return folded, nil
}

// printFootnotes prints the legend of a timeline, the patterns that matched nothing, and how many agents are left out.
func (f *traceFlags) printFootnotes(file *scenario.File, request history.TraceRequest, folded bool) {
	isTimeline := f.why == "" && f.tick == 0
	if isTimeline {
		printer(f.stdout).Legend(file, f.terminalWidth(), folded)
	}
	var names []string
	for _, sc := range file.Scenarios {
		names = append(names, sc.Name)
	}
	printer(f.stderr).Warnings(f.run.unmatched(names))
	if len(request.Agents) == mostAgents && len(file.Agents) > mostAgents {
		const text = "%d of %d agents are shown; pick another with --agent\n"
		_, _ = fmt.Fprintf(f.stdout, text, mostAgents, len(file.Agents))
	}
}

func (f *traceFlags) request(file *scenario.File) (request history.TraceRequest, err error) {
	request.Tick = f.tick
	request.Full = f.full
	if f.why != "" {
		request.Why, err = file.Find(f.why)
		if err != nil {
			return request, err
		}
	}
	groups, err := groupsNamed(file, f.agent)
	if err != nil {
		return request, err
	}
	groups = slices.DeleteFunc(groups, func(agents scenario.Agents) bool {
		return f.why != "" && len(request.Why.In(file.RoleOf(agents.From).Number)) == 0
	})
	if len(groups) == 0 {
		return request, fmt.Errorf("the tree of '%s' has no node '%s'; another agent's has", f.agent, f.why)
	}
	request.Agents = scenario.Sample(groups, mostAgents)
	return request, nil
}
