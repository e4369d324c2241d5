package suite

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// Demand is what [Invariants] asks of a search. The zero Demand is that ten seconds find no violation.
type Demand struct {
	// Proof also fails an invariant that is unproven. With [harness.Bind],
	// that needs a binding with VarsAreState.
	Proof  bool
	Search harness.Search
}

// Invariants declares a spec for each file with invariants, which searches its
// world as [harness.Explore] does. A violation is shown with a scenario file to
// save beside the one searched. The specs have the label "explore".
//
// A file that needs Go code which is not bound gets a skipped spec. If all do, the suite fails.
func Invariants(path string, demand Demand, options ...harness.Option) bool {
	hasInvariants := func(f *harness.File) bool { return len(f.Invariants) > 0 }
	for _, f := range load(path, "invariant", options, hasInvariants) {
		if !hasInvariants(f) {
			continue
		}
		describeFile(f.Path, func() {
			at := locate(f.Invariants[0].Position)
			ginkgo.It("keeps its invariants", at, ginkgo.Label("explore"), func(ctx ginkgo.SpecContext) {
				search(ctx, f, demand, options)
			})
		})
	}
	return true
}

// search is the body of one file's spec.
func search(ctx context.Context, f *harness.File, demand Demand, options []harness.Option) {
	if f.NeedsGo {
		ginkgo.Skip(needsGo)
	}
	found, err := harness.Explore(ctx, f.Path, demand.Search, options...)
	if err != nil {
		ginkgo.Fail(err.Error())
	}
	warn(found.Warnings)
	var failures []string
	for _, finding := range found.Invariants {
		verdict := source.Safe(fmt.Sprintf("%v: '%s' is %s", finding.Position, finding.Name, finding.Verdict))
		if finding.Assumes != "" {
			verdict += ", if " + finding.Assumes
		}
		ginkgo.By(verdict)
		switch {
		case finding.Verdict == harness.Violated && finding.Ticks == 0:
			failures = append(failures, verdict+"\n\n"+finding.Text)
		case finding.Verdict == harness.Violated:
			const text = "%s\n\n%s\n\nAs a scenario file:\n\n%s"
			asFile := finding.Scenario(filepath.Dir(f.Path))
			failures = append(failures, fmt.Sprintf(text, verdict, finding.Text, asFile))
		case finding.Verdict == harness.Unproven && demand.Proof:
			const text = "%s, and a proof is demanded (states: %d, random runs: %d)\nwhy: %s\ntry: %s"
			why, try := finding.Advice.Cause, finding.Advice.Change
			failures = append(failures, fmt.Sprintf(text, verdict, finding.States, finding.Runs, why, try))
		}
	}
	if failures != nil {
		ginkgo.Fail(strings.Join(failures, "\n"))
	}
}
