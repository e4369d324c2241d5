package engine_test

import (
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// ledger counts, for each name, the starts that are still to be matched by an end or a hook.
type ledger struct {
	open     map[string]int
	chances  int // to panic, so far
	from, to int // the chances that are taken
}

func (l *ledger) mayPanic() {
	l.chances++
	if l.chances >= l.from && l.chances <= l.to {
		panic(l.chances)
	}
}

func (l *ledger) settle(name string) {
	l.open[name]--
	l.mayPanic()
}

func (l *ledger) action(name string, answers ...engine.Status) node {
	return engine.Action(name,
		func(s *stage, _ time.Duration) engine.Status { return s.answer(name, answers) },
		engine.OnHalt(func(*stage) { l.settle(name) }))
}

// switcher halts its child on every other tick, and recovers any panic from that.
func (l *ledger) switcher(child node) node {
	return engine.Custom(engine.Rule[*stage]{
		Type: "switcher",
		Tick: func(_ *stage, r run) engine.Status {
			if r.IsRunning(0) {
				panicOf(func() { r.Halt(0) })
				return running
			}
			return r.Tick(0)
		},
		Halt: func(*stage, run) { l.settle("switcher") },
	}, child)
}

func (l *ledger) tree() node {
	tidy := do("tidy", func(*stage) engine.Status {
		l.settle("guarded cleanup")
		return success
	})
	return all(
		engine.ReactiveSelector(
			l.action("new", failure, running),
			engine.Sequence(engine.Finally(l.action("guarded", running), tidy))),
		engine.Timeout(2*ms, l.action("slow", running)),
		l.switcher(all(engine.Invert(engine.Sequence[*stage](engine.Wait(time.Hour))), l.action("switched", running))))
}

func (l *ledger) observe(s *stage, e engine.Event) {
	info := s.tree.Node(e.Node)
	switch {
	case info.Type != "action" && info.Type != "switcher":
	case e.Kind == engine.EventStart && info.Label == "guarded":
		l.open["guarded"]++
		l.open["guarded cleanup"]++
	case e.Kind == engine.EventStart:
		l.open[info.Label]++
	case e.Kind == engine.EventEnd:
		l.open[info.Label]--
	}
	l.mayPanic()
}

func (l *ledger) intercept(call engine.Call[*stage]) engine.Status {
	l.mayPanic()
	status := call.Proceed()
	l.mayPanic()
	return status
}

func (l *ledger) play() {
	s := newStage(l.tree())
	s.agent.Observe(func(e engine.Event) { l.observe(s, e) })
	s.agent.Intercept(l.intercept)
	for tick := range time.Duration(4) {
		panicOf(func() { s.tick(tick * ms) })
	}
	panicOf(s.reset)
}

var _ = Describe("an observer, interceptor or hook that panics", func() {
	DescribeTable("costs no node its halt hook or cleanup, and calls none twice", func(panics int) {
		calm := ledger{open: map[string]int{}}
		calm.play()
		for from := 1; from <= calm.chances; from++ {
			l := ledger{open: map[string]int{}, from: from, to: from + panics - 1}
			l.play()
			for name, open := range l.open {
				Expect(open).To(BeZero(), "%s, with panics from call %d", name, from)
			}
		}
	},
		Entry("once", 1),
		Entry("twice in a row", 2),
		Entry("from then on", 1000),
	)

	It("gives the caller the observer's panic, though the hook panics too", func() {
		s := newStage(onHalt("a", explode))
		s.tick(0)
		s.agent.Observe(func(engine.Event) { panic("first") })
		Expect(s.reset).To(PanicWith("first"))
		Expect(s.log).To(HaveExactElements("a halted"))
	})

	It("is not the same as an interceptor that answers for a hook", func() {
		s := newStage(act("a", running))
		s.tick(0)
		s.agent.Intercept(func(engine.Call[*stage]) engine.Status { return 0 })
		s.reset()
		Expect(s.log).To(BeEmpty())
	})
})
