package engine_test

import (
	"time"

	"github.com/rehearse/rehearse/engine"
)

// The three workloads of docs/performance.md. Each has a tree, and a
// hand-written state machine that calls the same leaves through func values.

// body is an agent's world, and the hand-written machine's memory.
type body struct {
	sum, halts, offset uint32
	phase, hp          uint32
	target             bool
	state              uint8
	since              time.Duration
}

func (b *body) called(id uint32) { b.sum = b.sum*31 + id }

func (b *body) enterIf(ok bool, state uint8) {
	if ok {
		b.state = state
	}
}

func (b *body) halt() { b.halts++ }

type (
	testFunc = func(*body) bool
	actFunc  = func(*body, time.Duration) engine.Status
	tickFunc = func(*body, time.Duration)
)

type workload struct {
	name            string
	agents, frames  int
	checksum, halts uint32
	maxBytes        float64
	root            engine.Node[*body]
	handwritten     tickFunc
	driveEngine     func(bodies []body, brains []*engine.Agent[*body], frames int)
	driveByHand     func(bodies []body, tick tickFunc, frames int)
}

func doneIf(done bool) engine.Status {
	if done {
		return success
	}
	return running
}

func guardWorkload() workload {
	leaves := &struct {
		hurt, sees        testFunc
		flee, chase, walk actFunc
		halt              func(*body)
	}{
		hurt:  func(b *body) bool { b.called(1); return b.hp < 3 },
		flee:  func(b *body, _ time.Duration) engine.Status { b.called(2); return doneIf(b.phase%8 == 7) },
		sees:  func(b *body) bool { b.called(3); return b.target },
		chase: func(b *body, _ time.Duration) engine.Status { b.called(4); return doneIf(b.phase == 149) },
		walk:  func(b *body, _ time.Duration) engine.Status { b.called(5); return doneIf(b.phase%16 == 15) },
		halt:  (*body).halt,
	}
	const idle, fleeing, chasing, walking, waiting = 0, 1, 2, 3, 4
	return workload{
		name: "guard", agents: 10_000, frames: 200, checksum: 3175832883, halts: 9952, maxBytes: 128,
		driveEngine: driveGuardEngine, driveByHand: driveGuardByHand,
		root: engine.ReactiveSelector(
			engine.Sequence(engine.Condition("hurt", leaves.hurt), engine.Action("flee", leaves.flee)),
			engine.Sequence(
				engine.Condition("sees", leaves.sees),
				engine.Action("chase", leaves.chase, engine.OnHalt(leaves.halt)),
			),
			engine.Sequence(engine.Action("walk", leaves.walk), engine.Wait(2*time.Second)),
		),
		handwritten: func(b *body, now time.Duration) {
			was := b.state
			b.state = idle
			switch {
			case was == fleeing || leaves.hurt(b):
				b.enterIf(leaves.flee(b, now) == running, fleeing)
				if was == chasing {
					leaves.halt(b)
				}
			case was == chasing || leaves.sees(b):
				b.enterIf(leaves.chase(b, now) == running, chasing)
			case was == waiting:
				b.enterIf(now-b.since < 2*time.Second, waiting)
			case leaves.walk(b, now) == running:
				b.state = walking
			default:
				b.state, b.since = waiting, now
			}
		},
	}
}

type wideBranch struct {
	a, b testFunc
	act  actFunc
	halt func(*body)
}

// newWideBranch makes the kth branch, which runs while the body's phase is k.
func newWideBranch(k uint32) wideBranch {
	return wideBranch{
		a: func(b *body) bool { b.called(3*k + 1); return k%2 == 0 || k == b.phase },
		b: func(b *body) bool { b.called(3*k + 2); return k == b.phase },
		act: func(b *body, _ time.Duration) engine.Status {
			b.called(3*k + 3)
			if k == b.phase {
				return running
			}
			return failure
		},
		halt: (*body).halt,
	}
}

func wideWorkload() workload {
	var branches [16]wideBranch
	var nodes []engine.Node[*body]
	for k := range uint32(len(branches)) {
		branches[k] = newWideBranch(k)
		branch := &branches[k]
		nodes = append(nodes, engine.Sequence(engine.Condition("a", branch.a), engine.Condition("b", branch.b),
			engine.Action("act", branch.act, engine.OnHalt(branch.halt))))
	}
	return workload{
		name: "wide", agents: 1000, frames: 256, checksum: 1275432501, halts: 15920, maxBytes: 384,
		driveEngine: driveWideEngine, driveByHand: driveWideByHand,
		root: engine.ReactiveSelector(nodes...),
		handwritten: func(b *body, now time.Duration) {
			was := int(b.state) - 1
			b.state = 0
			for k := range branches {
				if branch := &branches[k]; (k == was || branch.a(b) && branch.b(b)) && branch.act(b, now) == running {
					if was > k {
						branches[was].halt(b)
					}
					b.state = uint8(k + 1)
					return
				}
			}
		},
	}
}

func deepWorkload() workload {
	leaves := &struct {
		tests [32]testFunc
		work  actFunc
	}{work: func(b *body, _ time.Duration) engine.Status { b.called(33); return doneIf(b.phase == 63) }}
	root := engine.Action("work", leaves.work)
	for d := len(leaves.tests) - 1; d >= 0; d-- {
		id := uint32(d + 1)
		leaves.tests[d] = func(b *body) bool { b.called(id); return true }
		root = engine.Sequence(engine.Condition("c", leaves.tests[d]), root)
	}
	return workload{
		name: "deep", agents: 1000, frames: 256, checksum: 188124080, maxBytes: 384,
		driveEngine: driveDeepEngine, driveByHand: driveDeepByHand,
		root: root,
		handwritten: func(b *body, now time.Duration) {
			if b.state == 0 {
				for _, test := range &leaves.tests {
					if !test(b) {
						return
					}
				}
			}
			if b.state = 0; leaves.work(b, now) == running {
				b.state = 1
			}
		},
	}
}

func workloads() []workload { return []workload{guardWorkload(), wideWorkload(), deepWorkload()} }

// crowd is a workload's agents, ready to be driven once.
type crowd struct {
	workload
	bodies []body
	brains []*engine.Agent[*body] // nil for the hand-written machine
}

func (w workload) crowd(useEngine bool) *crowd {
	c := &crowd{workload: w, bodies: make([]body, w.agents)}
	tree := engine.Must(engine.New(w.root))
	for i := range c.bodies {
		h := uint32(i) * 2654435761
		h = (h ^ h>>15) * 2246822519
		c.bodies[i].offset = (h ^ h>>13) >> 16
		if useEngine {
			c.brains = append(c.brains, tree.NewAgent())
		}
	}
	return c
}

var winners = [8]uint32{15, 13, 14, 12, 15, 2, 14, 13}

func (b *body) setGuardPhase(p uint32) {
	b.phase = p
	b.target = 120 <= p && p < 140 || 160 <= p && p < 175
	b.hp = 10
	if 170 <= p && p < 185 {
		b.hp = 2
	}
}

// drive ticks the agents from one index up to another, through every frame.
func (c *crowd) drive(from, to int) {
	if c.brains != nil {
		c.driveEngine(c.bodies[from:to], c.brains[from:to], c.frames)
	} else {
		c.driveByHand(c.bodies[from:to], c.handwritten, c.frames)
	}
}

const frameLength = 50 * ms

// Each side of each workload has its own loop. A shared one would add its branches to both
// times, and so make their ratio look better than it is.

func driveGuardEngine(bodies []body, brains []*engine.Agent[*body], frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.setGuardPhase((uint32(frame) + b.offset) % 200)
			brains[i].Tick(b, now)
		}
	}
}

func driveGuardByHand(bodies []body, tick tickFunc, frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.setGuardPhase((uint32(frame) + b.offset) % 200)
			tick(b, now)
		}
	}
}

func driveWideEngine(bodies []body, brains []*engine.Agent[*body], frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.phase = winners[(uint32(frame)+b.offset)/8%8]
			brains[i].Tick(b, now)
		}
	}
}

func driveWideByHand(bodies []body, tick tickFunc, frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.phase = winners[(uint32(frame)+b.offset)/8%8]
			tick(b, now)
		}
	}
}

func driveDeepEngine(bodies []body, brains []*engine.Agent[*body], frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.phase = (uint32(frame) + b.offset) % 64
			brains[i].Tick(b, now)
		}
	}
}

func driveDeepByHand(bodies []body, tick tickFunc, frames int) {
	for frame := range frames {
		now := time.Duration(frame) * frameLength
		for i := range bodies {
			b := &bodies[i]
			b.phase = (uint32(frame) + b.offset) % 64
			tick(b, now)
		}
	}
}

func (c *crowd) totals() (checksum, halts uint32) {
	for i := range c.bodies {
		checksum, halts = checksum*1000003+c.bodies[i].sum, halts+c.bodies[i].halts
	}
	return checksum, halts
}
