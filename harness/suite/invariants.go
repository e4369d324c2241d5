package suite

import (
	"slices"

	"github.com/onsi/ginkgo/v2"

	"github.com/rehearse/rehearse/harness"
)

// Invariants declares a spec for each file with invariants, which searches its
// world as [harness.Explore] does. The spec fails unless every verdict is one of those accepted:
//
//	var _ = suite.Invariants("guard.scenario.yaml", harness.Search{}, []harness.Verdict{harness.Proved})
//
// With nil, proved and unproven are accepted. The specs have the label "explore".
func Invariants(path string, search harness.Search, accepted []harness.Verdict, options ...harness.Option) bool {
	if accepted == nil {
		accepted = []harness.Verdict{harness.Proved, harness.Unproven}
	}
	return declare(path, "invariant", options, func(f *harness.File) bool { return len(f.Invariants) > 0 }, func(f *harness.File) {
		ginkgo.It("keeps its invariants", locate(f.Invariants[0].Position), ginkgo.Label("explore"), func(ctx ginkgo.SpecContext) {
			found, err := harness.Explore(ctx, f.Path, search, options...)
			if err != nil {
				ginkgo.Fail(err.Error())
			}
			failures := ""
			for _, finding := range found.Invariants {
				verdict := finding.Position.String() + ": '" + finding.Name + "' is " + string(finding.Verdict)
				if ginkgo.By(verdict); !slices.Contains(accepted, finding.Verdict) {
					failures += verdict + "\n" + finding.Text + "\n"
				}
			}
			for _, warning := range found.Warnings {
				ginkgo.AddReportEntry("warning", warning.Text)
			}
			if failures != "" {
				ginkgo.Fail(failures)
			}
		})
	})
}
