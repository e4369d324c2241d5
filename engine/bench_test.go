package engine_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/flight"
	"github.com/rehearse/rehearse/internal/ratio"
)

// nsPerTick drives a fresh crowd. Making it is not timed.
func (w workload) nsPerTick(useEngine bool) float64 {
	c := w.crowd(useEngine)
	start := time.Now()
	c.drive(0, w.agents)
	return float64(time.Since(start)) / float64(w.agents*w.frames)
}

func BenchmarkTick(b *testing.B) {
	for _, w := range workloads() {
		for _, by := range []string{"engine", "handwritten"} {
			b.Run(w.name+"/"+by, func(b *testing.B) {
				for range b.N {
					b.StopTimer()
					c := w.crowd(by == "engine")
					b.StartTimer()
					c.drive(0, w.agents)
				}
				b.ReportMetric(float64(b.Elapsed())/float64(b.N*w.agents*w.frames), "ns/tick")
			})
		}
	}
}

// BenchmarkRatio interleaves the engine and the baseline, so that a noisy machine slows both.
func BenchmarkRatio(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			ratio.Report(b, "engine", "handwritten", func() (float64, float64) {
				return w.nsPerTick(true), w.nsPerTick(false)
			})
		})
	}
}

// BenchmarkIdleTree touches the same three nodes in trees of very different sizes.
func BenchmarkIdleTree(b *testing.B) {
	yes := engine.Condition("yes", func(*body) bool { return true })
	work := engine.Action("work", func(*body, time.Duration) engine.Status { return running })
	for _, size := range []int{10, 4000} {
		b.Run(fmt.Sprintf("nodes=%d", size), func(b *testing.B) {
			idle := engine.Sequence(slices.Repeat([]engine.Node[*body]{work}, size-5)...)
			root := engine.ReactiveSelector(engine.ReactiveSequence(yes, work), idle)
			agent := engine.Must(engine.New(root)).NewAgent()
			for b.Loop() {
				agent.Tick(nil, 0)
			}
		})
	}
}

func BenchmarkMillionGuards(b *testing.B) {
	w := guardWorkload()
	w.agents, w.frames = 1_000_000, 1
	b.Run("create", func(b *testing.B) {
		for b.Loop() {
			w.crowd(true)
		}
	})
	b.Run("tick", func(b *testing.B) {
		c := w.crowd(true)
		for b.Loop() {
			c.drive(0, w.agents)
		}
	})
}

// BenchmarkNewAgent's B/op is the size of an agent.
func BenchmarkNewAgent(b *testing.B) {
	for _, w := range workloads() {
		b.Run(w.name, func(b *testing.B) {
			tree, kept := engine.Must(engine.New(w.root)), make([]*engine.Agent[*body], 1)
			b.ReportAllocs()
			for b.Loop() {
				kept[0] = tree.NewAgent()
			}
		})
	}
}

// BenchmarkRecorder compares guards that each have a flight recorder with guards that each have an idle observer.
func BenchmarkRecorder(b *testing.B) {
	for _, agents := range []int{100, 1000, 10_000} {
		w := guardWorkload()
		w.agents = agents
		w.frames = 2_000_000 / agents
		nsPerTick := func(watch func(*engine.Agent[*body])) float64 {
			c := w.crowd(true)
			for _, brain := range c.brains {
				watch(brain)
			}
			c.drive(0, w.agents) // warms the recorders
			start := time.Now()
			c.drive(0, w.agents)
			return float64(time.Since(start)) / float64(w.agents*w.frames)
		}
		b.Run(fmt.Sprint("agents=", agents), func(b *testing.B) {
			record := func(a *engine.Agent[*body]) { flight.Attach(a, flight.Options{Ticks: 160}) }
			observe := func(a *engine.Agent[*body]) { a.Observe(func(engine.Event) {}) }
			ratio.Report(b, "recorded", "observed", func() (float64, float64) {
				return nsPerTick(record), nsPerTick(observe)
			})
		})
	}
}
