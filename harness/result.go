package harness

import (
	"time"

	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// Outcome is how a scenario ended.
type Outcome string

// The outcomes of a scenario.
const (
	Passed  Outcome = "passed"
	Failed  Outcome = "failed"
	Skipped Outcome = "skipped" // its file says "go: true", and no Go code is bound
)

// Result is what became of one scenario.
type Result struct {
	Name     string   `json:"name"`
	Position Position `json:"position"`
	Tags     []string `json:"tags,omitempty"`
	Outcome  Outcome  `json:"outcome"`
	Ticks    int64    `json:"ticks"`
	Golden   string   `json:"golden,omitempty"`  // its path
	Updated  bool     `json:"updated,omitempty"` // the golden was written
	Failure  *Failure `json:"failure,omitempty"`
	// Elapsed is the real time that the run took.
	Elapsed time.Duration `json:"-"`

	scenarioHandle
	seen      run.Outcomes   // with WithCoverage
	deadlines []sim.Deadline // by invariant
}

// scenarioHandle gives the command a result's scenario, to record or to mutate without loading it again.
type scenarioHandle = handle.Handle[*scenario.Scenario]

// file returns the scenario's file, or nil for a Result that no run made.
func (r *Result) file() *scenario.File {
	if sc := handle.Of(r); sc != nil {
		return sc.File
	}
	return nil
}

// Failure is the first check in a scenario that failed.
type Failure struct {
	Position  Position `json:"position"`
	Message   string   `json:"message"`
	Step      int      `json:"step,omitempty"` // from 1; 0 for a golden
	Tick      int64    `json:"tick"`           // from 1
	Agent     string   `json:"agent,omitempty"`
	Invariant string   `json:"invariant,omitempty"` // the name of the one that broke
	// Text is the whole account: the line, want and got, and the tree at that tick.
	Text string `json:"text"`
	// Rerun is the command that runs just this scenario. It is "" if the command cannot.
	Rerun string `json:"rerun,omitempty"`
}

// Error returns Text.
func (f *Failure) Error() string { return f.Text }

// Report is what became of some scenario files.
type Report struct {
	Results []Result `json:"scenarios"` // in the order of their files and lines
	// Errors is bad input. The files without any have still run.
	Errors   Problems `json:"errors"`
	Warnings Problems `json:"warnings"`
	// ExploreOnly is the files that have an "explore" key and no "scenarios", and so nothing to run.
	ExploreOnly []string `json:"explore_only"`
	// Stale is the goldens that no scenario owns, and Removed those that an update deleted.
	Stale    []string  `json:"stale"`
	Removed  []string  `json:"removed"`
	Coverage *Coverage `json:"coverage,omitempty"` // with WithCoverage
}

// Count returns how many scenarios had an outcome.
func (r *Report) Count(outcome Outcome) int {
	count := 0
	for i := range r.Results {
		if r.Results[i].Outcome == outcome {
			count++
		}
	}
	return count
}
