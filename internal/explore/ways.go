package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// question asks whether an agent has a way out from every state: a run that does some thing.
// A state with no way out is doomed, and the question's aim is to reach one.
type question interface {
	aimIndex() int
	agentPlace() int
	// isWayOut reports whether a stretch of the last move does the thing. The last stretch has the move's end.
	isWayOut(w *sim.World, stretch []sim.Entry, isLast bool) bool
	// mayBeDoomed reports whether an example may end in a state. If any state is doomed, so is such a one.
	mayBeDoomed(w *sim.World) bool
	// countsResets reports whether a way out may have a reset in it.
	countsResets() bool
}

func (p *part) needsEveryState() bool { return len(p.questions) > 0 }

// ways records enough of a walk's moves to answer its part's questions.
//
// It has only the stretches without a loose choice. A real run can follow those from any state that the walk's
// state stands for. So if a loose pass finds no doomed state, there is none. If it finds one, that says nothing.
type ways struct {
	questions []question
	hasWayOut []vertexSet // by question: one stretch from there does it
	suspects  []vertexSet // by question: the states that mayBeDoomed
	edges     []edge      // the stretches from each vertex that lacks a way out, and maybe others
}

// vertex is a state or a merge point. A stretch of a move leads from one to the next.
type vertex int32

func stateVertex(state int32) vertex      { return vertex(2 * state) }
func pointVertex(point mergePoint) vertex { return vertex(2*point.number + 1) }

type edge struct{ from, to vertex }

func newWays(questions []question) *ways {
	count := len(questions)
	return &ways{questions: questions, hasWayOut: make([]vertexSet, count), suspects: make([]vertexSet, count)}
}

func (ws *ways) bytes() int64 {
	const edgeBytes = 8
	return int64(edgeBytes*cap(ws.edges) + 2*len(ws.questions)*cap(ws.hasWayOut[0]))
}

// addState notes the state that a world is in.
func (ws *ways) addState(w *sim.World, state int32) {
	for i, q := range ws.questions {
		if q.mayBeDoomed(w) {
			ws.suspects[i].add(stateVertex(state))
		}
	}
}

// addMove notes the walk's last move. It led to a state, or else was cut short or had a fault.
func (ws *ways) addMove(w *walk, s *stepper, to int32) {
	if to != noState {
		ws.addState(s.world, to)
	}
	if s.move.IsReset && !ws.questions[0].countsResets() {
		return
	}
	from := stateVertex(w.from)
	var before mergePoint
	for i, point := range w.pointsPassed() {
		if i >= w.merger.replayed && point.looseChoices == before.looseChoices {
			ws.addStretch(s.world, edge{from, pointVertex(point)}, s.world.Log[before.entries:point.entries], false)
		}
		from = pointVertex(point)
		before = point
	}
	joinsAnother := s.world.IsCutShort() && !w.merger.hasCycle
	if !joinsAnother && s.looseChoices == before.looseChoices {
		ws.addStretch(s.world, edge{from, stateVertex(to)}, s.world.Log[before.entries:], true)
	}
}

func (w *walk) pointsPassed() []mergePoint {
	if w.merger == nil {
		return nil
	}
	return w.merger.path[:w.merger.passed]
}

// addStretch takes a fault for a way out, so that it is reported only as a fault.
func (ws *ways) addStretch(w *sim.World, e edge, stretch []sim.Entry, isLast bool) {
	isNeeded := false
	for i, q := range ws.questions {
		switch {
		case ws.hasWayOut[i].has(e.from):
		case isLast && w.Fault != nil, q.isWayOut(w, stretch, isLast):
			ws.hasWayOut[i].add(e.from)
		default:
			isNeeded = true
		}
	}
	isRepeat := len(ws.edges) > 0 && ws.edges[len(ws.edges)-1] == e
	if isNeeded && !isRepeat {
		ws.edges = append(ws.edges, e)
	}
}

// firstDoomed returns, by question, the nearest doomed suspect or noState. The walk cannot go on afterwards.
//
// It works backwards from the vertices that have a way out, and what it does not reach is doomed. A vertex whose
// moves have not all been made counts as having one, so a walk that stopped early reports no false state.
func (ws *ways) firstDoomed(w *walk) []int32 {
	slices.SortFunc(ws.edges, func(a, b edge) int { return int(a.to - b.to) })
	doomed := make([]int32, len(ws.questions))
	for i := range ws.questions {
		hasWayOut := &ws.hasWayOut[i]
		for state := w.expanded(); state < w.states.size(); state++ {
			hasWayOut.add(stateVertex(state))
		}
		if !w.isExhausted {
			for _, point := range w.pointsPassed() {
				hasWayOut.add(pointVertex(point))
			}
		}
		ws.spreadBack(hasWayOut)
		doomed[i] = noState
		for state := range w.states.size() {
			v := stateVertex(state)
			if !hasWayOut.has(v) && ws.suspects[i].has(v) {
				doomed[i] = state
				break
			}
		}
	}
	return doomed
}

// spreadBack adds every vertex that leads to one in the set. The edges must be sorted by where they lead.
func (ws *ways) spreadBack(set *vertexSet) {
	var queue []vertex
	for _, e := range ws.edges {
		if set.has(e.to) && !set.has(e.from) {
			set.add(e.from)
			queue = append(queue, e.from)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		at, _ := slices.BinarySearchFunc(ws.edges, queue[0], func(e edge, to vertex) int { return int(e.to - to) })
		for ; at < len(ws.edges) && ws.edges[at].to == queue[0]; at++ {
			if from := ws.edges[at].from; !set.has(from) {
				set.add(from)
				queue = append(queue, from)
			}
		}
	}
}

// vertexSet has a bit for each vertex.
type vertexSet []byte

func (s *vertexSet) has(v vertex) bool {
	at := int(v / bitsInByte)
	return at < len(*s) && (*s)[at]&(1<<(v%bitsInByte)) != 0
}

func (s *vertexSet) add(v vertex) {
	at := int(v / bitsInByte)
	if missing := at + 1 - len(*s); missing > 0 {
		*s = append(*s, make([]byte, missing)...)
	}
	(*s)[at] |= 1 << (v % bitsInByte)
}
