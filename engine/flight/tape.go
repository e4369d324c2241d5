package flight

import (
	"bytes"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/probe"
)

// tape is the [probe.Tape] of a recorder. It is a type of its own so that its methods are not exported.
//
// In a crowd, a tick's cost is that of fetching memory. So what every tick needs comes first, and lies together.
type tape[C any] struct {
	isTicking    bool
	lastBeat     flightfile.BeatKind
	this, before tick
	fewEvents    [2][24]byte // the first memory of their events
	values       []Value[C]
	since        []time.Duration // by node: its last start
	ring         ring

	agent  *engine.Agent[C]
	probed probe.Taped[C]
	tree   *engine.Tree[C]
	trace  engine.Trace // scratch
}

// tick is one that is under way, or the last that ended.
type tick struct {
	now    time.Duration
	values []flightfile.Value
	events []byte
}

func (t *tape[C]) Replaced() {
	now := t.agent.Now()
	t.tree = t.probed.Tree().(*engine.Tree[C])
	t.since = slices.Grow(t.since[:0], t.tree.Len())[:t.tree.Len()]
	for node := range t.since {
		t.since[node] = now
	}
	t.this.now = now
	t.before.now = now
	t.lastBeat = 0
	t.ring.forget(now)
	t.saveStart()
}

// saveStart gives a new segment its state.
func (t *tape[C]) saveStart() {
	s := &t.ring.current
	s.start = t.probed.AppendStates(s.start)
	for i, state := range s.start {
		if state.Runs && !state.HasTimer {
			s.start[i].Since = t.since[state.Node]
		}
	}
}

func (t *tape[C]) BeginTick(ctx C, now time.Duration) {
	t.this.values = t.this.values[:0]
	for _, value := range t.values {
		t.this.values = append(t.this.values, value.read(ctx))
	}
	if t.ring.isFull(now) {
		t.ring.begin(t.before.now)
		t.saveStart()
	}
	t.this.now = now
	t.this.events = t.this.events[:0]
	t.isTicking = true
}

func (t *tape[C]) Note(kind probe.EventKind, node int) {
	switch {
	case kind == probe.Started && t.isTicking:
		t.since[node] = t.this.now
	case t.isTicking:
		t.this.events = flightfile.AppendEvent(t.this.events, kind, node)
	case kind == probe.ResetAgent: // a halt hook has made a reset of a halt
		t.BeforeReset(false)
	case kind == probe.Panicked: // in a move
		t.BeforeReset(true)
	}
}

// EndTick writes the first tick of a segment in full, as those before it may be forgotten.
func (t *tape[C]) EndTick() {
	t.isTicking = false
	t.lastBeat = flightfile.Tick
	s := &t.ring.current
	isFirst := s.ticks == 0
	if isFirst {
		s.firstTick = t.this.now
	}
	s.ticks++
	kind := flightfile.Tick
	if !isFirst && bytes.Equal(t.this.events, t.before.events) {
		kind = flightfile.TickAlike
	}
	beats := flightfile.AppendTickStart(s.beats, kind, t.this.now-t.before.now)
	for i, value := range t.this.values {
		if isFirst || !value.Equals(t.before.values[i]) {
			beats = flightfile.AppendValue(beats, i, t.values[i].variable.Type, value)
		}
	}
	beats = append(beats, flightfile.EndOfValues)
	if kind == flightfile.Tick {
		beats = flightfile.AppendEvents(beats, t.this.events)
	}
	s.beats = beats
	t.this, t.before = t.before, t.this
}

func (t *tape[C]) BeforeReset(onlyHalts bool) {
	kind := flightfile.Reset
	if onlyHalts {
		kind = flightfile.Halt
	}
	// Leaving out those that change nothing keeps the memory fixed for an agent that is never ticked.
	if t.lastBeat == flightfile.Reset || t.lastBeat == kind {
		return
	}
	t.lastBeat = kind
	s := &t.ring.current
	s.beats = append(s.beats, byte(kind))
}
