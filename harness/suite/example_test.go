package suite_test

import (
	"fmt"
	"path/filepath"
	"testing/fstest"

	"github.com/onsi/ginkgo/v2"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/harness/suite"
)

func Example() {
	files := harness.WithFS(fstest.MapFS{"bell.scenario.yaml": {Data: []byte(`tree: {type: action, name: ring}
leaves: {ring: {takes: 1s}}
invariants:
  - {name: it stops, always: running_for("ring") < 1000}
scenarios:
  - {name: the bell rings, tags: [smoke], steps: [{expect: {running: [ring]}}]}`)}})

	ginkgo.Describe("the bell", ginkgo.Label("bell"), func() {
		suite.Scenarios(".", files)
		suite.Invariants(".", suite.Demand{Proof: true}, files)
	})

	// A test would call RunSpecs. This lists what that would run.
	for _, spec := range ginkgo.PreviewSpecs("example").SpecReports {
		if ours, _ := spec.MatchesLabelFilter("bell"); ours {
			fmt.Println(filepath.Base(spec.LeafNodeLocation.String()), spec.LeafNodeText, spec.LeafNodeLabels)
		}
	}
	// Unordered output:
	// bell.scenario.yaml:6 the bell rings [smoke]
	// bell.scenario.yaml:4 keeps its invariants [explore]
}
