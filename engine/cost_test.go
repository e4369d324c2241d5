package engine_test

import (
	"runtime"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("the workloads", func() {
	for _, w := range workloads() {
		Describe(w.name, func() {
			expectTotals := func(c *crowd) {
				checksum, halts := c.totals()
				Expect(checksum).To(Equal(w.checksum))
				Expect(halts).To(Equal(w.halts))
			}

			It("gives the known checksum and halts when written by hand", func() {
				c := w.crowd(false)
				c.drive(0, w.agents)
				expectTotals(c)
			})

			It("gives them on the engine, with the agents shared among goroutines", func() {
				c := w.crowd(true)
				var group sync.WaitGroup
				for part := range 4 {
					group.Go(func() { c.drive(part*w.agents/4, (part+1)*w.agents/4) })
				}
				group.Wait()
				expectTotals(c)
			})

			It("keeps an agent small", func() {
				tree, agents := engine.Must(engine.New(w.root)), make([]*engine.Agent[*body], 10_000)
				var before, after runtime.MemStats
				runtime.ReadMemStats(&before)
				for i := range agents {
					agents[i] = tree.NewAgent()
				}
				runtime.ReadMemStats(&after)
				// Whole bytes, so that the runtime's own allocations do not count.
				Expect((after.TotalAlloc - before.TotalAlloc) / uint64(len(agents))).To(BeNumerically("<=", w.maxBytes))
			})
		})
	}
})

var _ = DescribeTable("built-in nodes allocate nothing in ticks, halts and resets",
	func(prepare func(*engine.Agent[*body])) {
		work := engine.Action("work", func(b *body, _ time.Duration) engine.Status {
			b.phase++
			return engine.Status(b.phase%7%3 + 1)
		},
			engine.OnHalt((*body).halt))
		rare := engine.Condition("rare", func(b *body) bool { return b.phase%5 == 0 })
		agent := engine.Must(engine.New(engine.HaltFirst(engine.ReactiveSelector(
			engine.ReactiveSequence(rare, engine.Invert(work)),
			engine.Parallel(2, 3,
				engine.Finally(engine.Timeout(2*ms, engine.Sequence(engine.Succeed(work), engine.Wait(3*ms))), work),
				engine.Repeat(3, engine.Chance(0.9, work)),
				engine.Retry(3, engine.Selector(engine.Cooldown(2*ms, work), work))),
		)))).NewAgent()
		prepare(agent)
		b, trace := new(body), agent.Trace()
		Expect(testing.AllocsPerRun(5, func() {
			for now := range time.Duration(200) {
				agent.Tick(b, now*ms)
				trace = agent.AppendTrace(trace[:0])
			}
			agent.Reset(b)
		})).To(BeZero())
		Expect(b.halts).NotTo(BeZero())
	},
	Entry("alone", func(*engine.Agent[*body]) {}),
	Entry("with an observer", func(a *engine.Agent[*body]) { a.Observe(func(engine.Event) {}) }),
	Entry("with an interceptor", func(a *engine.Agent[*body]) { a.Intercept(engine.Call[*body].Proceed) }),
)

var _ = It("lets agents of one tree tick and be saved on several goroutines", func() {
	tree, err := frozenTree()
	Expect(err).NotTo(HaveOccurred())
	traces, errs := make([]engine.Trace, 4), make([]error, 4)
	var group sync.WaitGroup
	for i := range traces {
		group.Go(func() {
			p := newPlayer(tree, busyWorld().scripts, 1).observed()
			for now := range time.Duration(53) {
				p.Tick(now * ms)
			}
			_, errs[i] = p.agent.MarshalBinary()
			traces[i] = p.agent.Trace()
		})
	}
	group.Wait()
	Expect(errs).To(HaveEach(Succeed()))
	Expect(traces).To(HaveEach(Equal(traces[0])))
})
