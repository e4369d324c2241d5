package harness_test

import (
	"context"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// favourite ticks the child that is named "best".
//
//nolint:unparam // the registry fixes the signature
func favourite(_ *engine.Spec, children []kilnNode) (kilnNode, error) {
	tick := func(_ *kiln, run engine.Run[*kiln]) engine.Status {
		for child := range run.Len() {
			if run.Name(child) == "best" {
				return run.Tick(child)
			}
		}
		return engine.Failure
	}
	return engine.Custom(engine.Rule[*kiln]{Type: "favourite", Tick: tick}, children...), nil
}

var _ = It("tells apart custom composites whose children have other names", func() {
	named := func(first, second string) *fstest.MapFile {
		return stoveFile("{type: favourite, children: [" +
			"{type: succeed, name: " + first + ", child: {type: action, name: stoke}}, " +
			"{type: succeed, name: " + second + ", child: {type: action, name: bake}}]}")
	}
	disk := fstest.MapFS{"old.scenario.yaml": named("best", "worst"), "new.scenario.yaml": named("worst", "best")}
	binding := kilnBinding(false)
	binding.Registry.Types["favourite"] = favourite
	c, err := harness.Diff(context.Background(), "old.scenario.yaml", "new.scenario.yaml",
		harness.Search{Runs: 1}, harness.Bind(binding), harness.WithFS(disk))
	Expect(err).NotTo(HaveOccurred())
	Expect(c.Verdict).To(Equal(harness.Different))
})
