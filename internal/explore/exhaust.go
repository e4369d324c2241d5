package explore

import (
	"context"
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
	for last := len(o.digits) - 1; last >= 0; last-- {
		if o.digits[last].value++; o.digits[last].value < o.digits[last].options {
			return true
		}
		o.digits = o.digits[:last]
	}
	return false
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

	// For finding where a tree is stuck: the moves in which nothing was under way.
	quiet [][2]int32
}

type state struct {
	key    string
	parent int32
	lively bool // some move from it has something under way
}

// stateOverhead is what a state costs beside its key, with room for the tables to grow.
const stateOverhead = 140

func (p *part) newGraph() *graph {
	g := &graph{index: map[string]int32{}}
	g.stepper = p.newStepper(&g.odometer, p.seen)
	g.keyer = sim.NewKeyer(g.world, p.exprs, p.file.Explore.Free)
	g.states = []state{{key: string(g.keyer.Append(nil)), parent: -1}}
	return g
}

// moves makes each move from a state, until visit returns false. It reports whether it made them all.
func (g *graph) moves(from int32, visit func() bool) bool {
	g.from, g.odometer = append(g.from[:0], g.states[from].key...), odometer{digits: g.odometer.digits[:0]}
	for more := true; more; more = g.odometer.next() {
		g.keyer.Restore(g.from)
		g.step(from == 0)
		g.forget()
		if g.to = g.to[:0]; g.world.Fault == nil {
			g.to = g.keyer.Append(g.to)
		}
		if !visit() {
			return false
		}
	}
	return true
}

// arrive returns the state that the last move led to, adding it if it is new.
func (g *graph) arrive(from int32) int32 {
	to, known := g.index[string(g.to)]
	if !known {
		to = int32(len(g.states))
		g.states = append(g.states, state{key: string(g.to), parent: from})
		g.index[g.states[to].key] = to
		g.bytes += int64(len(g.to)) + stateOverhead
	}
	return to
}

// finding is a move from a state, on which something went wrong.
type finding struct {
	from int32
	last move
	into **trail
}

func (p *part) exhaust(ctx context.Context, options Options, progress func(*part)) {
	g := p.newGraph()
	var found []finding
	var from, levelEnd int32
	steps := 0
	note := func(into **trail) {
		if *into == nil {
			*into, found = &trail{exhaustive: true}, append(found, finding{from, g.move.clone(), into})
		}
	}
	visit := func() bool {
		if g.world.Fault != nil {
			note(&p.fault)
			g.states[from].lively = true // it is reported as a fault, and not as stuck too
		} else {
			for _, breach := range g.world.Breaches {
				note(&p.broken[breach.Invariant])
			}
			g.survey(from, g.arrive(from))
		}
		// A tick's cost grows with what it logs, so the clock is read by that measure.
		const stride = 1 << 12
		before := steps
		if steps += 1 + len(g.world.Log)/32; steps/stride == before/stride {
			return g.bytes < options.Memory
		}
		p.States = int64(len(g.states))
		progress(p)
		return ctx.Err() == nil && (options.Runs == 0 || steps < fixedSteps)
	}
	for int(from) < len(g.states) && !p.settled() && p.Depth < p.longest() && g.moves(from, visit) {
		if from++; from > levelEnd {
			p.Depth, levelEnd = p.Depth+1, int32(len(g.states)-1)
		}
	}
	p.closed, p.States = int(from) == len(g.states), int64(len(g.states))
	copy(p.held, g.world.Held)
	for _, f := range found {
		(*f.into).moves = append(g.pathTo(f.from), f.last)
	}
	if stuck := g.firstStuck(from); stuck > 0 {
		p.stuck = &trail{g.pathTo(stuck), true}
	}
}

// pathTo finds the moves again from the states, which is cheaper than keeping them all.
func (g *graph) pathTo(to int32) (path []move) {
	for ; to > 0; to = g.states[to].parent {
		g.moves(g.states[to].parent, func() bool { return g.world.Fault != nil || string(g.to) != g.states[to].key })
		path = append(path, g.move.clone())
	}
	slices.Reverse(path)
	return path
}

// survey notes what a file with no invariants is checked for. A reset is no way out of being stuck.
func (g *graph) survey(from, to int32) {
	if len(g.invariants) > 0 {
		return
	}
	g.noteOutcomes()
	switch edge := [2]int32{from, to}; {
	case len(g.move.resets) > 0 || g.states[from].lively:
	case g.lively():
		g.states[from].lively = true
	case len(g.quiet) == 0 || g.quiet[len(g.quiet)-1] != edge:
		g.quiet = append(g.quiet, edge)
		g.bytes += 64
	}
}

// firstStuck returns the nearest state from which nothing lively can be reached,
// or 0. States that have not been expanded count as lively.
func (g *graph) firstStuck(expanded int32) int32 {
	if len(g.quiet) == 0 {
		return 0
	}
	sources := map[int32][]int32{}
	for _, edge := range g.quiet {
		sources[edge[1]] = append(sources[edge[1]], edge[0])
	}
	var queue []int32
	for id := range int32(len(g.states)) {
		if s := &g.states[id]; s.lively || id >= expanded {
			s.lively, queue = true, append(queue, id)
		}
	}
	for ; len(queue) > 0; queue = queue[1:] {
		for _, id := range sources[queue[0]] {
			if !g.states[id].lively {
				g.states[id].lively, queue = true, append(queue, id)
			}
		}
	}
	return int32(slices.IndexFunc(g.states[1:], func(s state) bool { return !s.lively }) + 1)
}
