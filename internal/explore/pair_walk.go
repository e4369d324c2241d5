package explore

import (
	"context"
	"encoding/binary"
	"slices"
)

// pairWalk visits the states of two worlds that have acted alike so far. A state is the keys of both.
type pairWalk struct {
	levels
	pair    *pair
	stepper *pairStepper
	key     []byte // a buffer that each move reuses
	// hasMetFault says that some move could be run in neither world.
	hasMetFault bool
	// hasMetGap says that such a fault was not one that the real trees are bound to have.
	hasMetGap bool
	// hasMetSpin says that such a fault was of a tick that was only given up, and that may really return.
	hasMetSpin bool
}

func (p *pair) newWalk(s *pairStepper) *pairWalk {
	w := &pairWalk{levels: newLevels(p.mayReset), pair: p, stepper: s}
	s.picker = &w.odometer
	if p.uses(Merging) {
		s.aligns = true
		s.merging = &pairMerger{odometer: &w.odometer}
	}
	w.states.add(s.appendKey([]byte{untickedMark}), nil)
	return w
}

// walkOn returns the route to the next difference. It returns nil if it stops for any other reason.
func (w *pairWalk) walkOn(ctx context.Context, untilWork int) route {
	s := w.stepper
	for w.pair.work < untilWork && ctx.Err() == nil && !w.isFull() {
		if w.from == noState && !w.takeNextState() {
			return nil
		}
		s.restore(w.states.key(w.from)[1:])
		s.makeMove(w.kind)
		var way route
		switch {
		case s.hasParted:
			way = w.routeThrough(slices.Clone(w.noteMove()))
		case s.canGoOn():
			w.key = s.appendKey(append(w.key[:0], w.nextMark()))
			w.states.add(w.key, w.noteMove)
		case !s.isCut:
			w.hasMetFault = true
			w.hasMetGap = w.hasMetGap || slices.ContainsFunc(s.sides[:], (*pairSide).hasGap)
			w.hasMetSpin = w.hasMetSpin || slices.ContainsFunc(s.sides[:], (*pairSide).hasSpun)
		}
		if !w.odometer.next() {
			w.from = noState
			s.merging.forgetIfLarge()
		}
		if way != nil {
			return way
		}
	}
	return nil
}

// hasGap reports whether a world has a fault of a script or of Go code, lacks an entry, or has spun.
func (side *pairSide) hasGap() bool {
	fault := side.world.Fault
	return fault != nil && (!fault.IsThrown || fault.Missing != "" || fault.IsSpin)
}

func (side *pairSide) hasSpun() bool { return side.world.Fault != nil && side.world.Fault.IsSpin }

func (w *pairWalk) isFull() bool {
	isAtLimit := w.states.size() >= mostKeys || w.depth >= w.pair.parts[oldSide].maxTicks()
	return isAtLimit || w.states.bytes()+w.stepper.merging.bytes() > w.pair.mostBytes()
}

// pairMerger cuts a move short where both worlds have come to a point that has been followed already: see merger.
//
// A move that comes back to a point of its own goes round for ever in both worlds alike, so it is cut short too.
type pairMerger struct {
	odometer *odometer
	known    table
	key      []byte // a buffer that each point reuses
}

// bytes and forgetIfLarge accept nil.
func (m *pairMerger) bytes() int64 {
	if m == nil {
		return 0
	}
	return m.known.bytes()
}

func (m *pairMerger) forgetIfLarge() {
	if m.bytes() > mostMergeBytes {
		m.known = table{}
	}
}

// hasSeen is for a moment at which both worlds have come to like nodes, after the same events.
func (m *pairMerger) hasSeen(s *pairStepper) bool {
	if m.odometer.replaying() { // the previous move came this way, and this one differs only in a later pick
		return false
	}
	s.forgetSpentInputs()
	m.key = s.appendSettled(m.key[:0])
	m.key = s.appendLiveAnswers(m.key)
	for _, side := range s.sides {
		before := len(m.key)
		m.key = side.codec.AppendTickKey(m.key, side.at.agent, side.at.node)
		m.key = binary.LittleEndian.AppendUint32(m.key, uint32(len(m.key)-before))
	}
	_, isNew := m.known.add(m.key, nil)
	return !isNew
}
