package prop

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
)

// TestMain seeds the properties and the examples, unless RAPID_SEED or -rapid.seed does.
func TestMain(m *testing.M) {
	settings := map[string]string{"rapid.nofailfile": "true", "rapid.seed": cmp.Or(os.Getenv("RAPID_SEED"), "1")}
	for name, value := range settings {
		if err := flag.Set(name, value); err != nil {
			log.Fatal(err)
		}
	}
	m.Run()
}

func TestProp(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "prop")
}

type (
	world struct {
		hp   int
		sees bool
	}
	node = engine.Node[*world]
)

func newWorld() *world { return &world{hp: 10} }

// listener takes the place of a test that is meant to fail.
type listener struct {
	rapid.TB
	said string
}

func (l *listener) Fatalf(format string, args ...any) { l.said = fmt.Sprintf(format, args...) }

func failureOf(check func(rapid.TB)) string {
	l := &listener{TB: GinkgoT()}
	check(l)
	return l.said
}

// roundRobin ticks the next child each time it starts, and keeps its place in memory.
func roundRobin(place func(engine.Run[*world]) *int, children ...node) node {
	tick := func(_ *world, r engine.Run[*world]) engine.Status {
		status := r.Tick(*place(r) % r.Len())
		if status != engine.Running {
			*place(r)++
		}
		return status
	}
	return engine.Custom(engine.Rule[*world]{Type: "round robin", Tick: tick}, children...)
}

var lawful = []Custom[*world]{
	Composite("round robin", func(children ...node) node {
		return roundRobin(engine.Lasting[int, *world], children...)
	}),
	Composite("race", func(children ...node) node {
		tick := func(_ *world, r engine.Run[*world]) engine.Status {
			for child := r.Len() - 1; child >= 0; child-- {
				if status := r.Tick(child); status != engine.Running {
					return status
				}
			}
			return engine.Running
		}
		return engine.Custom(engine.Rule[*world]{Type: "race", Tick: tick}, children...)
	}),
	Decorator("chance", func(child node) node {
		tick := func(_ *world, r engine.Run[*world]) engine.Status {
			if r.Float64() < 0.5 {
				r.Tick(0)
			}
			return r.Tick(0)
		}
		return engine.Custom(engine.Rule[*world]{Type: "twice, perhaps", Tick: tick}, child)
	}),
}

// forgetful saves nothing of itself.
type forgetful int

func (forgetful) MarshalBinary() ([]byte, error) { return nil, nil }
func (*forgetful) UnmarshalBinary([]byte) error  { return nil }

// keeping is a decorator that ticks its child while its State allows it.
func keeping[T any](allows func(*world, *T) bool) Custom[*world] {
	tick := func(w *world, r engine.Run[*world]) engine.Status {
		if !allows(w, engine.State[T](r)) {
			return engine.Failure
		}
		return r.Tick(0)
	}
	return Decorator("keeper", func(child node) node {
		return engine.Custom(engine.Rule[*world]{Type: "keeper", Tick: tick}, child)
	})
}

// faulty is an agent that misreports its events, or resets badly.
type faulty struct {
	*engine.Agent[*world]
	rewrite  func([]engine.Event) []engine.Event
	reset    func(*engine.Agent[*world], *world)
	observer func(engine.Event)
	events   []engine.Event
}

func (f *faulty) Observe(observer func(engine.Event)) {
	if f.observer = observer; f.rewrite != nil {
		observer = func(e engine.Event) { f.events = append(f.events, e) }
	}
	f.Agent.Observe(observer)
}

func (f *faulty) flush() {
	if f.rewrite != nil {
		for _, e := range f.rewrite(f.events) {
			f.observer(e)
		}
	}
	f.events = nil
}

func (f *faulty) Tick(w *world, now time.Duration) engine.Status {
	defer f.flush()
	return f.Agent.Tick(w, now)
}

func (f *faulty) Reset(w *world) {
	defer f.flush()
	if f.reset != nil {
		f.reset(f.Agent, w)
	} else {
		f.Agent.Reset(w)
	}
}

func withAgent(fault faulty) *lawChecker[*world] {
	b := newLawChecker(newWorld, nil)
	b.probeMemory = func(engine.Run[*world]) *int { return new(int) }
	b.newAgent = func(tree *engine.Tree[*world]) subject[*world] {
		agent := fault
		agent.Agent = tree.NewAgent()
		return &agent
	}
	return b
}

// atFirst rewrites the events from the first one of a kind on.
func atFirst(kind engine.EventKind, edit func(rest []engine.Event) []engine.Event) *lawChecker[*world] {
	return withAgent(faulty{rewrite: func(events []engine.Event) []engine.Event {
		if i := slices.IndexFunc(events, func(e engine.Event) bool { return e.Kind == kind }); i >= 0 {
			return append(events[:i:i], edit(events[i:])...)
		}
		return events
	}})
}

var _ = Describe("CheckLaws", func() {
	// The checker's own shrinker needs no clock, so rapid's is turned off.
	BeforeEach(func() {
		DeferCleanup(flag.Set, "rapid.shrinktime", flag.Lookup("rapid.shrinktime").Value.String())
		Expect(flag.Set("rapid.shrinktime", "0s")).To(Succeed())
	})

	It("passes every built-in node, and custom nodes that keep the laws", func() {
		CheckLaws(GinkgoT(), newWorld, lawful...)
	})

	DescribeTable("names the law that a fault breaks, on a tree of at most five nodes",
		func(law string, b *lawChecker[*world]) {
			said := failureOf(b.check)
			Expect(said).To(HavePrefix(law))
			Expect(strings.Count(said, "type: ")).To(BeNumerically("~", 3, 2), said)
		},
		Entry("a parent halted before its child", "law 1",
			atFirst(engine.EventHalt, func(rest []engine.Event) []engine.Event {
				if len(rest) > 1 && rest[1].Kind == engine.EventHalt {
					rest[0], rest[1] = rest[1], rest[0]
				}
				return rest
			})),
		Entry("state kept after success", "law 2", func() *lawChecker[*world] {
			b := newLawChecker(newWorld, nil)
			b.probeMemory = engine.Lasting[int, *world]
			return b
		}()),
		Entry("a missed halt", "law 3", atFirst(engine.EventHalt, func(rest []engine.Event) []engine.Event {
			return rest[1:]
		})),
		Entry("a double halt", "law 3", atFirst(engine.EventHalt, func(rest []engine.Event) []engine.Event {
			return append([]engine.Event{rest[0]}, rest...)
		})),
		Entry("a child started without its parent", "law 4",
			atFirst(engine.EventStart, func(rest []engine.Event) []engine.Event {
				if len(rest) > 1 && rest[1].Kind == engine.EventStart {
					return rest[1:]
				}
				return rest
			})),
		Entry("a reset that keeps a cooldown", "law 5",
			withAgent(faulty{reset: func(a *engine.Agent[*world], w *world) {
				if a.Trace()[0].Running { // else it sees nothing to do
					a.Reset(w)
				}
			}})),
		Entry("memory shared between agents", "law 6", newLawChecker(newWorld, []Custom[*world]{
			Composite("round robin", func(children ...node) node {
				place := new(int)
				return roundRobin(func(engine.Run[*world]) *int { return place }, children...)
			}),
		})),
		Entry("a node ticked twice", "law 7", atFirst(engine.EventEnd, func(rest []engine.Event) []engine.Event {
			return append([]engine.Event{rest[0], {Kind: engine.EventStart, Node: rest[0].Node}}, rest...)
		})),
		Entry("memory shared between positions", "law 8", newLawChecker(newWorld, []Custom[*world]{
			Decorator("every other", func(child node) node {
				ticks := map[*world]*int{}
				tick := func(w *world, r engine.Run[*world]) engine.Status {
					if ticks[w] == nil {
						ticks[w] = new(int)
					}
					if *ticks[w]++; *ticks[w]%2 == 0 {
						return engine.Failure
					}
					return r.Tick(0)
				}
				return engine.Custom(engine.Rule[*world]{Type: "every other", Tick: tick}, child)
			}),
		})),
		Entry("a node that panics", "a node is unsound", newLawChecker(newWorld, []Custom[*world]{
			Decorator("off by one", func(child node) node {
				tick := func(_ *world, r engine.Run[*world]) engine.Status { return r.Tick(1) }
				return engine.Custom(engine.Rule[*world]{Type: "off by one", Tick: tick}, child)
			}),
		})),
	)

	DescribeTable("fails a node whose memory does not survive a copy",
		func(keeper Custom[*world], why string) {
			said := failureOf(func(t rapid.TB) { CheckLaws(t, newWorld, keeper) })
			Expect(said).To(HavePrefix("memory must survive a snapshot and a clone: at step"))
			Expect(said).To(ContainSubstring(why))
		},
		Entry("memory that cannot be saved", keeping(func(*world, *struct{ ticks int }) bool { return true }),
			"(keeper) cannot be saved: struct { ticks int } has the unexported field ticks"),
		Entry("a loss that changes an answer", keeping(func(_ *world, f *forgetful) bool {
			*f++
			return *f < 2
		}), "an agent restored from a snapshot after each step:"),
		Entry("a loss that changes only the context", keeping(func(w *world, f *forgetful) bool {
			*f++
			w.hp = int(*f)
			return true
		}), "leaves the context as"),
	)

	It("shows where a node panicked", func() {
		Expect(failureOf(func(t rapid.TB) {
			CheckLaws(t, newWorld, Decorator("unwritten", func(node) node { panic("not yet") }))
		})).To(MatchRegexp(`^a node is unsound: it panicked: not yet\n.*\n.*laws_test.go:\d+\n\n`))
	})

	It("refuses to run without contexts", func() {
		Expect(failureOf(func(t rapid.TB) { CheckLaws[*world](t, nil) })).To(HavePrefix("CheckLaws needs"))
	})

	It("prints cases as scenario files that make the same run", func() {
		b := newLawChecker(newWorld, nil)
		b.trees = Trees(Grammar{})
		Run(GinkgoT(), func(t *rapid.T) {
			g, c := NewWithT(t), b.draw(t)
			file, err := scenario.Loader{}.LoadText("case.scenario.yaml", c.file("a case"))
			g.Expect(err).NotTo(HaveOccurred())
			beats := b.player(b.buildTree(c.tree), c).play(c.steps)
			w := run.Scenario(file.Scenarios[0], run.Options{}).World
			g.Expect(w.Roles[0].Tree.Text(w.Agents[0].Statuses())).To(Equal(beats[len(beats)-1].trace.String()))
		})
	})
})

func FuzzLaws(f *testing.F) {
	b := newLawChecker(newWorld, lawful)
	f.Add([]byte(strings.Repeat("a seed long enough for a tree and its steps", 200)))
	f.Fuzz(rapid.MakeFuzz(func(t *rapid.T) {
		if c := b.draw(t); b.try(c) != nil {
			t.Fatalf("%v\n%s", b.try(c), c.file("fuzzed"))
		}
	}))
}
