package prop

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("Trees", func() {
	// portsDrawn builds some trees, and returns each port that a node of them has, as in "action speed=1".
	portsDrawn := func(grammar Grammar, registry engine.Registry[*world]) map[string]bool {
		drawn := map[string]bool{}
		trees := Trees(grammar)
		for seed := range 100 {
			tree, err := registry.Build(trees.Example(seed))
			Expect(err).NotTo(HaveOccurred())
			eachNode(tree.Spec(), func(s *engine.Spec) {
				for port, value := range s.Ports {
					drawn[s.Type+" "+port+"="+string(value)] = true
				}
			})
		}
		return drawn
	}

	It("draws no ports unless asked, since plain functions take none", func() {
		Expect(portsDrawn(Grammar{}, newRegistry[*world]())).To(BeEmpty())
	})

	It("gives conditions and actions the grammar's ports", func() {
		type ports struct{ Speed, Reach int }
		registry := engine.Registry[*world]{Leaves: map[string]engine.Factory[*world]{}}
		for i := range leafNames {
			registry.Leaves[conditionName(i)] = engine.WithPorts(func(ports) node {
				return engine.Condition("", func(*world) bool { return true })
			})
			registry.Leaves[actionName(i)] = engine.WithPorts(func(ports) node {
				return engine.Action("", func(*world, time.Duration) engine.Status { return engine.Success })
			})
		}
		drawn := portsDrawn(Grammar{Ports: []string{"speed", "reach"}}, registry)
		Expect(drawn).To(HaveKey("action speed=0"))
		Expect(drawn).To(HaveKey("condition reach=2"))
		Expect(drawn).To(HaveLen(2 * 2 * 3))
	})
})
