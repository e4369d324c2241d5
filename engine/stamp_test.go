package engine

import (
	"time"

	"github.com/onsi/ginkgo/v2"
	"github.com/onsi/gomega"
)

var _ = ginkgo.It("shows no stale answer, and forgets nothing, when the tick stamps wrap round", func() {
	agent := Must(New(Sequence(Condition("first", func(int) bool { return true }), Wait(time.Second)))).NewAgent()
	agent.Tick(0, 0)
	agent.stamp = stampMask - stampStep // as after 268 million ticks
	for range 5 {
		gomega.Expect(agent.Tick(0, 1)).To(gomega.Equal(Running))
		gomega.Expect(agent.Trace().String()).To(gomega.Equal("sequence running\n  first ·\n  wait running"))
	}
	gomega.Expect(agent.stamp).To(gomega.BeNumerically("<", 5*stampStep))
	gomega.Expect(agent.Tick(0, time.Second)).To(gomega.Equal(Success))
})
