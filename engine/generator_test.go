package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("agents of a tree that never rolls", func() {
	plain := engine.Must(engine.New(act("a", success)))
	rolling := engine.Must(engine.New(engine.Chance(0.5, act("a", success))))

	type agent = *engine.Agent[*stage]
	seeded := func(tree *engine.Tree[*stage], seed1, seed2 uint64) agent {
		a := tree.NewAgent()
		a.Seed(seed1, seed2)
		return a
	}
	rollsOf := func(a agent) string {
		a.MoveTo(nil, rolling)
		s := &stage{agent: a, calls: map[string]int{}}
		return s.ticks(make([]time.Duration, 64)...)
	}
	saved := func(a agent) []byte {
		data, err := a.MarshalMovable()
		Expect(err).NotTo(HaveOccurred())
		return data
	}

	DescribeTable("each roll in their own way once an edit adds a roll",
		func(newAgent func(n uint64) agent) {
			different := map[string]bool{}
			for n := range uint64(50) {
				rolls := rollsOf(newAgent(n))
				Expect(rollsOf(newAgent(n))).To(Equal(rolls))
				different[rolls] = true
			}
			Expect(different).To(HaveLen(50))
		},
		Entry("by the first seed", func(n uint64) agent { return seeded(plain, n, 7) }),
		Entry("by the second seed", func(n uint64) agent { return seeded(plain, 7, n) }),
		Entry("by both", func(n uint64) agent { return seeded(plain, n, n) }),
		Entry("by the high bits", func(n uint64) agent { return seeded(plain, n<<40, 0) }),
		Entry("after a reset", func(n uint64) agent {
			a := seeded(plain, n, 0)
			a.Reset(nil)
			return a
		}),
		Entry("as clones", func(n uint64) agent {
			clone, err := seeded(plain, n, 0).Clone()
			Expect(err).NotTo(HaveOccurred())
			return clone
		}),
		Entry("if they came from a tree that rolls, and were saved", func(n uint64) agent {
			a := seeded(rolling, n, 0)
			a.MoveTo(nil, plain)
			opened := rolling.NewAgent()
			Expect(opened.UnmarshalMovable(saved(a))).To(BeZero())
			return opened
		}),
		Entry("if they were restored on their own tree first", func(n uint64) agent {
			opened := plain.NewAgent()
			Expect(opened.UnmarshalBinary(saved(seeded(plain, n, 0)))).To(Succeed())
			return opened
		}),
		Entry("if they were seeded before a plain snapshot was restored", func(n uint64) agent {
			data, err := plain.NewAgent().MarshalBinary()
			Expect(err).NotTo(HaveOccurred())
			opened := seeded(plain, n, 0)
			Expect(opened.UnmarshalBinary(data)).To(Succeed())
			Expect(opened.UnmarshalMovable(data)).To(BeZero())
			return opened
		}),
	)
})
