package explore

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// guide leads the real worlds along a run of their outlines. In each move it tries their inputs depth first, and
// turns back as soon as a leaf or a stub of the outline finishes otherwise than it did there.
// It is only a way to find runs: whatever it finds is a real difference, and no proof rests on its failing.
type guide struct {
	outline *outline
	moves   []guidedMove
	parted  []sideNode // the nodes of the first events that differed in the outlines

	// Of the real move at hand.
	move   *guidedMove
	isLast bool
	read   [2]int // how much of each world's log has been checked
	counts map[sideNode]int
	// The furthest that any move got, and the node at which it strayed.
	furthest int
	culprit  *sideNode
}

// sideNode is a node of one agent in one world.
type sideNode struct{ side, agent, node int }

// guidedMove is a move of the outlines.
type guidedMove struct {
	Move
	kind     moveKind
	finishes map[sideNode][]shape.Status
	called   []sideNode
	running  map[sideNode]bool // at its end
}

func newGuide(o *outline, way route) *guide {
	g := &guide{outline: o, counts: map[sideNode]int{}}
	s := o.pair.newStepper(o)
	defer s.close()
	s.aligns = o.pair.uses(Merging)
	for _, m := range way {
		s.picker = &packedPicks{bytes: m.picks}
		s.makeMove(m.kind)
		g.moves = append(g.moves, g.lastMoveOf(s))
	}
	for _, side := range s.sides {
		if s.differing < len(side.events) {
			at := side.eventNodes[s.differing]
			g.parted = append(g.parted, sideNode{side.number, at.agent.Index, at.node})
		}
	}
	return g
}

func (g *guide) lastMoveOf(s *pairStepper) guidedMove {
	m := guidedMove{Move: Move{Agent: s.resetting, Dt: s.dt}, kind: s.kind, finishes: map[sideNode][]shape.Status{}}
	m.running = map[sideNode]bool{}
	g.eachNode(s, func(at sideNode, isRunning bool) {
		if isRunning {
			m.running[at] = true
		}
	})
	for _, side := range s.sides {
		for _, e := range side.world.Log {
			at := sideNode{side.number, int(e.Agent), int(e.Node)}
			if g.isChecked(side.number, side.world, e) {
				m.finishes[at] = append(m.finishes[at], e.Status)
				g.addRestOfRow(&m, side, e)
			}
			if e.Kind == sim.Called {
				m.called = append(m.called, at)
			}
		}
	}
	return m
}

// addRestOfRow has all of a row finish if its parent goes on past it. Otherwise its first node gives the answer.
func (g *guide) addRestOfRow(m *guidedMove, side *pairSide, ended sim.Entry) {
	a := side.world.Agents[ended.Agent]
	for _, node := range g.outline.node(side.number, a, int(ended.Node)).others {
		if ended.Status == a.Tree.Nodes[a.Tree.Nodes[node].Parent].GoesOn() {
			at := sideNode{side.number, a.Index, node}
			m.finishes[at] = append(m.finishes[at], ended.Status)
			m.called = append(m.called, at)
		}
	}
}

// eachNode visits those of both worlds that the outline has.
func (g *guide) eachNode(s *pairStepper, visit func(at sideNode, isRunning bool)) {
	for _, side := range s.sides {
		for _, a := range side.world.Agents {
			for node := 0; node < len(a.Nodes); node++ {
				visit(sideNode{side.number, a.Index, node}, a.Nodes[node].Running)
				if g.outline.node(side.number, a, node).isStub {
					node = a.Tree.Nodes[node].End - 1
				}
			}
		}
	}
}

// isChecked reports whether an entry is the end of a leaf or a stub of the outline.
func (g *guide) isChecked(side int, w *sim.World, e sim.Entry) bool {
	if e.Kind != sim.Ended {
		return false
	}
	n := g.outline.node(side, w.Agents[e.Agent], int(e.Node))
	return n.isStub || !n.isHidden && w.NodeOf(e).IsLeaf()
}

// guidedState is a state of the real worlds, and the way to it.
type guidedState struct {
	key    []byte
	move   packedMove
	before *guidedState
	usual  map[int]int // see guidedPicker
}

func (s *guidedState) route() (way route) {
	for ; s.before != nil; s = s.before {
		way = append(way, s.move)
	}
	slices.Reverse(way)
	return way
}

// follow returns a difference between the real worlds, or nil.
func (g *guide) follow(ctx context.Context) *Parting {
	p := g.outline.pair
	s := p.newStepper(nil)
	defer s.close()
	s.strays = g.strays
	states := []*guidedState{{key: s.appendKey(nil)}}
	for i := 0; i < len(g.moves) && len(states) > 0 && ctx.Err() == nil; i++ {
		g.move = &g.moves[i]
		g.isLast = i == len(g.moves)-1
		g.furthest = -1
		g.culprit = nil
		var parting *guidedState
		if states, parting = g.advance(s, states); parting != nil {
			real := p.newStepper(nil)
			defer real.close()
			return real.follow(parting.route())
		}
	}
	return nil
}

// advance returns a few states that the move at hand leads to, or one in which the worlds have parted.
func (g *guide) advance(s *pairStepper, states []*guidedState) (next []*guidedState, parting *guidedState) {
	const fewTries, triesPerNode = 400, 8
	mostTries := fewTries + triesPerNode*len(g.move.called)
	for _, from := range states {
		picker := &guidedPicker{move: g.move, dts: s.sides[oldSide].part.file.Explore.Dts, usual: from.usual}
		s.picker = picker
		for tries, isLeft := 0, true; isLeft && tries < mostTries; tries, isLeft = tries+1, picker.nextTry() {
			g.read = [2]int{}
			clear(g.counts)
			s.restore(from.key)
			s.makeMove(g.move.kind)
			if s.hasParted {
				return nil, picker.stateAfter(from)
			}
			if !g.isLast && s.canGoOn() && g.hasKeptUp(s) {
				next = withState(next, picker.stateAfter(from), s.appendKey(nil))
			}
			if areEnough(next, tries) {
				return next, nil
			}
		}
	}
	return next, nil
}

func areEnough(states []*guidedState, tries int) bool {
	const mostStates, triesForMore = 4, 6
	return len(states) == mostStates || len(states) > 0 && tries >= triesForMore
}

func withState(states []*guidedState, state *guidedState, key []byte) []*guidedState {
	if slices.ContainsFunc(states, func(other *guidedState) bool { return slices.Equal(other.key, key) }) {
		return states
	}
	state.key = key
	return append(states, state)
}

// strays checks what a world has logged since the last call. A node may finish more often than in
// the outline, as a real branch can ask for more passes of the root.
func (g *guide) strays(side int, w *sim.World) bool {
	const mostRepeats = 50
	for ; g.read[side] < len(w.Log); g.read[side]++ {
		e := w.Log[g.read[side]]
		if !g.isChecked(side, w, e) {
			continue
		}
		at := sideNode{side, int(e.Agent), int(e.Node)}
		wanted := g.move.finishes[at]
		nth := g.counts[at]
		g.counts[at]++
		if len(wanted) == 0 || e.Status != wanted[min(nth, len(wanted)-1)] || nth > len(wanted)+mostRepeats {
			g.blame(at)
			return true
		}
	}
	return false
}

// hasKeptUp reports whether the worlds have finished all that the outlines did in the move, and run what they run.
func (g *guide) hasKeptUp(s *pairStepper) bool {
	for _, side := range s.sides {
		if g.strays(side.number, side.world) {
			return false
		}
	}
	for _, at := range g.move.called {
		if g.counts[at] < len(g.move.finishes[at]) {
			g.blame(at)
			return false
		}
	}
	runsAlike := true
	g.eachNode(s, func(at sideNode, isRunning bool) { runsAlike = runsAlike && isRunning == g.move.running[at] })
	return runsAlike
}

func (g *guide) blame(at sideNode) {
	if progress := g.read[oldSide] + g.read[newSide]; progress > g.furthest {
		g.furthest = progress
		g.culprit = &at
	}
}

// suspects lists the stubs to open, the likeliest first: the one that the worlds could not follow,
// those at which the outlines parted, those of the move at hand, and then all that were ticked.
func (g *guide) suspects() [][]sideNode {
	var culprits, all []sideNode
	if g.culprit != nil && !g.isLast {
		culprits = append(culprits, *g.culprit)
	}
	for _, m := range g.moves {
		all = append(all, m.called...)
	}
	if g.isLast {
		return [][]sideNode{g.parted, g.move.called, all}
	}
	return [][]sideNode{culprits, g.move.called, all}
}

// guidedPicker counts through the picks of a move, but for its step and whose reset it is.
// It begins each slot at the pick that led to the move's state, as a long run mostly repeats itself.
type guidedPicker struct {
	odometer
	move  *guidedMove
	dts   []time.Duration
	usual map[int]int // by slot

	// Of the current try.
	picks  []slotPick
	packed bitWriter
}

func (p *guidedPicker) pick(slot, options int) int {
	var value int
	switch slot {
	case dtSlot:
		value = slices.Index(p.dts, p.move.Dt)
	case resetAgentSlot:
		value = p.move.Agent
	default:
		value = (p.usual[slot] + p.odometer.pick(slot, options)) % options
	}
	p.picks = append(p.picks, slotPick{slot: slot, value: value})
	p.packed.write(digit{value: value, options: options})
	return value
}

// nextTry reports whether there is one.
func (p *guidedPicker) nextTry() bool {
	p.picks = p.picks[:0]
	p.packed = bitWriter{}
	return p.next()
}

// stateAfter returns the state that the current try leads to, still without its key.
func (p *guidedPicker) stateAfter(before *guidedState) *guidedState {
	state := &guidedState{move: packedMove{kind: p.move.kind, picks: p.packed.bytes}, before: before}
	state.usual = map[int]int{}
	maps.Copy(state.usual, p.usual)
	for _, pick := range slices.Backward(p.picks) {
		state.usual[pick.slot] = pick.value
	}
	return state
}
