package explore

import (
	"context"
	"encoding/binary"
	"math"
	"runtime"
	"slices"

	"github.com/rehearse/rehearse/internal/sim"
)

// odometer counts through every combination of choices. Which questions are
// asked depends on the earlier answers, so it learns them as it goes.
type odometer struct {
	digits []digit
	at     int
}

type digit struct{ value, options int }

func (o *odometer) pick(_, options int) int {
	if o.at == len(o.digits) {
		o.digits = append(o.digits, digit{0, options})
	}
	o.at++
	return o.digits[o.at-1].value
}

// next reports whether there is another combination. After the last it begins again.
func (o *odometer) next() bool {
	o.digits, o.at = o.digits[:o.at], 0
	for last := range slices.Backward(o.digits) {
		if o.digits[last].value++; o.digits[last].value < o.digits[last].options {
			return true
		}
		o.digits = o.digits[:last]
	}
	return false
}

// record appends the combination, so that replay can give it again.
func (o *odometer) record(picks []byte) []byte {
	for _, d := range o.digits[:o.at] {
		picks = binary.AppendUvarint(picks, uint64(d.value))
	}
	return picks
}

func (o *odometer) replay(picks []byte) {
	for o.digits, o.at = o.digits[:0], 0; len(picks) > 0; {
		value, size := binary.Uvarint(picks)
		o.digits, picks = append(o.digits, digit{value: int(value)}), picks[size:]
	}
}

// graph is a breadth-first search. It keeps every state whole: a set of hashes
// could take two states for one, and so give a false proof.
type graph struct {
	*stepper
	keyer    *sim.Keyer
	odometer odometer
	states   []state // in the order found; the first is before any tick
	index    map[string]int32
	bytes    int64
	from, to []byte
	merged   bool    // the last move was cut short at a juncture
	survey   *survey // nil if there are invariants
}

type state struct {
	data    string // its key, and then the picks of the move from its parent
	keySize int32
	parent  int32
}

func (s *state) key() string { return s.data[:s.keySize] }

// stateOverhead is what a state costs beside its data, with room for the tables to grow.
const stateOverhead = 160

func (p *part) newGraph() *graph {
	g := &graph{index: map[string]int32{}}
	g.stepper = p.newStepper(&g.odometer, p.seen)
	g.keyer = sim.NewKeyer(g.world, p.exprs, p.file.Explore.Free)
	first := g.keyer.Append(nil)
	g.states = []state{{string(first), int32(len(first)), -1}}
	if len(p.invariants) == 0 {
		g.survey = &survey{agents: len(g.world.Agents)}
	}
	return g
}

// moves makes each move from a state, until visit returns false. It reports whether it made them all.
func (g *graph) moves(from int32, visit func() bool) bool {
	g.from = append(g.from[:0], g.states[from].key()...)
	g.odometer.replay(nil)
	for more := true; more; more = g.odometer.next() {
		g.keyer.Restore(g.from)
		if g.step(from == 0); !visit() {
			return false
		}
	}
	return true
}

// arrive returns the state that the last move led to, adding it if it is new.
func (g *graph) arrive(from int32) int32 {
	g.forget()
	g.to = g.keyer.Append(g.to[:0])
	to, known := g.index[string(g.to)]
	if !known {
		keySize := int32(len(g.to))
		to, g.to = int32(len(g.states)), g.odometer.record(g.to)
		g.states = append(g.states, state{string(g.to), keySize, from})
		g.index[g.states[to].key()] = to
		g.bytes += int64(len(g.to)+len(g.to)/8) + stateOverhead
	}
	return to
}

// finding is a move from a state, on which something went wrong.
type finding struct {
	from int32
	last move
	into **trail
}

// exhaust searches a part breadth first, from the start, for at most about some steps.
func exhaust(ctx context.Context, p *part, memory int64, mostSteps int, progress func()) {
	if p.outdone(p.Depth) {
		return
	}
	g := p.newGraph()
	g.mergeJunctures()
	var found []finding
	var from, levelEnd int32
	steps, depth, outdone := 0, 0, false
	note := func(into **trail) {
		if *into == nil {
			*into, found = &trail{exhaustive: true, fault: g.faultPos()}, append(found, finding{from, g.move.clone(), into})
		}
	}
	visit := func() bool {
		to := int32(-1)
		switch {
		case g.merged:
			g.merged = false
		case g.world.Fault != nil:
			note(&p.fault)
		default:
			for _, breach := range g.world.Breaches {
				note(&p.broken[breach.Invariant])
				p.brokenIn(breach.Invariant, depth+1)
				outdone = p.outdone(depth)
			}
			to = g.arrive(from)
		}
		if g.survey != nil {
			g.noteOutcomes()
			g.bytes += g.survey.add(g.stepper, from, to)
		}
		// A step's cost grows with its log and its world, so the clock is read by that measure.
		const stride = 1 << 12
		before := steps
		if steps += 1 + (len(g.world.Log)+len(g.world.Agents)*len(g.world.Tree.Nodes)/8)/32; steps/stride != before/stride {
			p.States = max(p.States, int64(len(g.states)))
			if progress(); ctx.Err() != nil || steps >= mostSteps {
				return false
			}
		}
		return !outdone && g.bytes < memory && len(g.states) < math.MaxInt32
	}
	for int(from) < len(g.states) && depth < p.longest() && !outdone && g.moves(from, visit) {
		if from++; from > levelEnd {
			depth, levelEnd = depth+1, int32(len(g.states)-1)
			p.Depth, outdone = max(p.Depth, depth), p.outdone(depth)
		}
	}
	p.closed, p.States = int(from) == len(g.states), max(p.States, int64(len(g.states)))
	g.world.Seen = nil
	for i, held := range g.world.Held {
		p.held[i] = p.held[i] || held
	}
	for _, f := range found {
		(*f.into).moves = append(g.pathTo(f.from), f.last)
	}
	if g.survey != nil {
		p.stuck = shorter(g.wayToStuck(from), p.stuck)
	}
	// Uncollected, these states would take memory beside those of the next part.
	if g.bytes > collectAbove {
		g.states, g.index, g.survey = nil, nil, nil
		runtime.GC()
	}
}

const collectAbove = 16 << 20

// pathTo makes again the moves that first led to a state, and leaves the world there.
func (g *graph) pathTo(to int32) (path []move) {
	var way []state
	for ; to > 0; to = g.states[to].parent {
		way = append(way, g.states[to])
	}
	for _, s := range slices.Backward(way) {
		g.odometer.replay([]byte(s.data[s.keySize:]))
		g.keyer.Restore([]byte(g.states[s.parent].key()))
		g.step(s.parent == 0)
		path = append(path, g.move.clone())
	}
	return path
}
