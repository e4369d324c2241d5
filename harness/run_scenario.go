package harness

import (
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/transcript"
)

// Run runs the scenario in a new world, and compares or writes its golden.
func (s *Scenario) Run() Result { return s.run(nil) }

// run also calls each of the watchers after every beat.
func (s *Scenario) run(watchers []func(*sim.World)) Result {
	sc := s.model
	result := Result{
		Name:           s.Name,
		Position:       s.Position,
		Tags:           s.Tags,
		Golden:         sc.Golden,
		scenarioHandle: handle.New(sc),
	}
	if sc.File.NeedsGo {
		result.Outcome = Skipped
		return result
	}
	recorded := transcript.Transcript{Brief: sc.Brief}
	if sc.Golden != "" {
		watchers = append(watchers, recorded.Watch)
	}
	if s.config.cover {
		result.seen = run.NewOutcomes(sc.File)
		watchers = append(watchers, result.seen.Watch)
	}

	start := time.Now()
	outcome := run.Scenario(sc, run.Options{Watchers: watchers, VerdictOnly: true})
	result.Ticks = outcome.World.Ticks
	result.deadlines = outcome.World.Deadlines
	if outcome.Failure != nil {
		result.Failure = failureOf(outcome.World, outcome.Failure)
	} else if sc.Golden != "" {
		result.Updated, result.Failure = s.checkGolden(&recorded)
	}
	if result.Failure == nil {
		result.Outcome = Passed
	} else {
		result.Outcome = Failed
		result.Failure.Rerun = s.rerunCommand()
	}
	result.Elapsed = time.Since(start)
	return result
}

func failureOf(w *sim.World, f *run.Failure) *Failure {
	first := f.Misses[0]
	failure := &Failure{
		Position:  positionOf(first.Pos),
		Message:   strings.ReplaceAll(first.Message, "\n", " "),
		Step:      f.Step,
		Tick:      w.Ticks,
		Invariant: f.Invariant,
		Text:      explain.Failure(w, f),
	}
	if f.Agent != nil {
		failure.Agent = f.Agent.Name
	}
	return failure
}

// rerunCommand is what to type to run just this scenario. It is "" if the command cannot run it.
func (s *Scenario) rerunCommand() string {
	if s.config.Code != nil || !s.config.onDisk() {
		return ""
	}
	pattern := regexp.QuoteMeta(s.Name)
	if s.patternNeedsAnchors() {
		pattern = "^" + pattern + "$"
	}
	return "rehearse test " + shell.Path(s.model.File.Path) + " --run " + shell.Word(shell.VisibleRegexp(pattern))
}

// patternNeedsAnchors reports whether the bare name might match another scenario, or be taken for a flag.
// Anchors are clutter, so they are left out where it is cheap to see that they are not needed.
func (s *Scenario) patternNeedsAnchors() bool {
	const mostToCompare = 200
	scenarios := s.model.File.Scenarios
	if len(scenarios) > mostToCompare || strings.HasPrefix(s.Name, "-") {
		return true
	}
	return slices.ContainsFunc(scenarios, func(other *scenario.Scenario) bool {
		return other != s.model && strings.Contains(other.Name, s.Name)
	})
}
