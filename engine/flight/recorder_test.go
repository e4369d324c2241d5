package flight_test

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/flight"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/probe"
)

const step = 100 * time.Millisecond

// dog barks when it is startled, and otherwise naps.
type dog struct {
	isStartled bool
	mood       string
	onBark     func()
	now        time.Duration
	agent      *engine.Agent[*dog]
}

func dogTree() *engine.Tree[*dog] {
	startled := engine.Condition("startled", func(d *dog) bool { return d.isStartled })
	bark := engine.Action("bark", func(d *dog, _ time.Duration) engine.Status {
		d.onBark()
		return engine.Running
	})
	nap := engine.Action("nap", func(*dog, time.Duration) engine.Status { return engine.Running })
	return engine.Must(engine.New(engine.ReactiveSelector(engine.ReactiveSequence(startled, bark), nap)))
}

func newDog() *dog { return &dog{agent: dogTree().NewAgent(), onBark: func() {}} }

func (d *dog) tick(times int) {
	for range times {
		d.now += step
		d.agent.Tick(d, d.now)
	}
}

func read(g Gomega, r *flight.Recorder[*dog]) *flightfile.File {
	var data bytes.Buffer
	g.Expect(r.WriteTo(&data)).To(BeNumerically(">", 0))
	file, err := flightfile.Read(data.Bytes())
	g.Expect(err).NotTo(HaveOccurred())
	return file
}

func TestItKeepsWhatTheOptionsAskForAndLittleMore(t *testing.T) {
	for options, want := range map[flight.Options]int{
		{}:                                 1000,
		{Ticks: 40}:                        40,
		{Time: 8 * time.Second}:            80,
		{Ticks: 40, Time: 8 * time.Second}: 80,
	} {
		g := NewWithT(t)
		d := newDog()
		r := flight.Attach(d.agent, options)
		d.tick(want)
		for range 300 {
			d.tick(1)
			g.Expect(len(read(g, r).Beats)).To(And(BeNumerically(">=", want), BeNumerically("<=", want*5/4+5)))
		}
	}
}

func TestItsMemoryIsFixed(t *testing.T) {
	g := NewWithT(t)
	d := newDog()
	r := flight.Attach(d.agent, flight.Options{Time: time.Hour, MaxBytes: 1000})
	for range 5000 { // the clock stands still
		d.agent.Tick(d, 0)
	}
	for range 5000 {
		d.agent.Halt(d)
		d.agent.Reset(d)
	}
	g.Expect(len(read(g, r).Beats)).To(And(BeNumerically(">", 200), BeNumerically("<", 350)))
}

func TestItAllocatesNothingOnceWarm(t *testing.T) {
	d := newDog()
	d.agent.Observe(func(engine.Event) {})
	r := flight.Attach(d.agent, flight.Options{Ticks: 50},
		flight.Text("mood", func(d *dog) string { return d.mood }),
		flight.Bool("startled", func(d *dog) bool { return d.isStartled }),
		flight.Number("now", func(d *dog) time.Duration { return d.now }),
	)
	var trace []flight.TraceLine
	play := func() {
		for i := range 500 {
			d.isStartled = i%5 < 2
			d.mood = [...]string{"calm", "cross"}[i%2]
			d.tick(1)
			trace = r.AppendTrace(trace[:0])
		}
		d.agent.Reset(d)
	}
	play()
	play()
	NewWithT(t).Expect(testing.AllocsPerRun(3, play)).To(BeZero())
}

func TestAnObserverHearsTheSameBesideIt(t *testing.T) {
	hear := func(change func(d *dog)) (events []engine.Event) {
		d := newDog()
		d.agent.Observe(func(e engine.Event) { events = append(events, e) })
		for i := range 6 {
			d.isStartled = i%3 == 1
			change(d)
			d.tick(1)
		}
		return events
	}
	alone := hear(func(*dog) {})
	g := NewWithT(t)
	g.Expect(hear(func(d *dog) { flight.Attach(d.agent, flight.Options{}) })).To(Equal(alone))
	g.Expect(hear(func(d *dog) { flight.Attach(d.agent, flight.Options{}).Detach() })).To(Equal(alone))
}

func TestDetachEndsOnlyItsOwnRecording(t *testing.T) {
	g := NewWithT(t)
	d := newDog()
	first := flight.Attach(d.agent, flight.Options{})
	d.tick(1)
	second := flight.Attach(d.agent, flight.Options{})
	first.Detach()
	d.agent.Observe(nil)
	d.tick(2)
	second.Detach()
	d.tick(4)
	g.Expect(read(g, first).Beats).To(HaveLen(1))
	g.Expect(read(g, second).Beats).To(HaveLen(2))
}

func TestItHasTheTickThatPanicked(t *testing.T) {
	g := NewWithT(t)
	d := newDog()
	r := flight.Attach(d.agent, flight.Options{})
	d.tick(2)
	d.isStartled = true
	d.onBark = func() {
		g.Expect(read(g, r).Beats).To(HaveLen(2), "inside a tick it leaves that out")
		panic("hoarse")
	}
	g.Expect(func() { d.tick(1) }).To(PanicWith("hoarse"))

	path := filepath.Join(t.TempDir(), "dog.flight")
	g.Expect(r.Save(path)).To(Succeed())
	data, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())
	file, err := flightfile.Read(data)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(file.Beats[2].Events).To(ContainElement(flightfile.Event{Kind: probe.Panicked, Node: 3}))
}

func TestTheTraceSaysSinceWhen(t *testing.T) {
	d := newDog()
	r := flight.Attach(d.agent, flight.Options{Ticks: 4})
	d.tick(9)
	d.isStartled = true
	d.tick(50)
	var since []time.Duration
	for _, line := range r.AppendTrace(nil) {
		since = append(since, line.Since)
	}
	NewWithT(t).Expect(since).To(HaveExactElements(step, 10*step, 0*step, 10*step, 0*step))
}

func TestItBeginsAgainOnAnotherTree(t *testing.T) {
	g := NewWithT(t)
	d := newDog()
	r := flight.Attach(d.agent, flight.Options{})
	d.tick(5)
	nap := engine.Action("nap", func(*dog, time.Duration) engine.Status { return engine.Running })
	d.agent.MoveTo(d, engine.Must(engine.New(engine.ReactiveSelector(nap))))
	d.tick(2)
	file := read(g, r)
	g.Expect(file.Beats).To(HaveLen(2))
	g.Expect(string(file.Tree)).NotTo(ContainSubstring("bark"))
	g.Expect(file.Start).To(ContainElement(flightfile.NodeState{Node: 1, Runs: true, Since: 5 * step}))
}
