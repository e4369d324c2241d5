package suite

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/onsi/ginkgo/v2"

	"github.com/rehearse/rehearse/harness"
)

// Demand is what [Invariants] asks of a search. The zero Demand is that ten seconds find no violation.
type Demand struct {
	// Proof also fails an invariant that is unproven. Do not set it with
	// [harness.Bind], under which nothing can be proved.
	Proof  bool
	Search harness.Search
}

// Invariants declares a spec for each file with invariants, which searches its
// world as [harness.Explore] does. A violation is shown with a scenario file to
// save beside the one searched. The specs have the label "explore".
func Invariants(path string, demand Demand, options ...harness.Option) bool {
	return declare(path, "invariant", options, func(f *harness.File) bool { return len(f.Invariants) > 0 }, func(f *harness.File) {
		ginkgo.It("keeps its invariants", locate(f.Invariants[0].Position), ginkgo.Label("explore"), func(ctx ginkgo.SpecContext) {
			found, err := harness.Explore(ctx, f.Path, demand.Search, options...)
			if err != nil {
				ginkgo.Fail(err.Error())
			}
			warn(found.Warnings)
			var failures []string
			for _, finding := range found.Invariants {
				verdict := fmt.Sprintf("%v: '%s' is %s", finding.Position, finding.Name, finding.Verdict)
				ginkgo.By(verdict)
				switch {
				case finding.Verdict == harness.Violated:
					failures = append(failures, fmt.Sprintf("%s\n\n%s\n\nAs a scenario file:\n\n%s", verdict, finding.Text, finding.Scenario(filepath.Dir(f.Path))))
				case finding.Verdict == harness.Unproven && demand.Proof:
					failures = append(failures, fmt.Sprintf("%s, and a proof is demanded (states: %d, random runs: %d)", verdict, finding.States, finding.Runs))
				}
			}
			if failures != nil {
				ginkgo.Fail(strings.Join(failures, "\n"))
			}
		})
	})
}
