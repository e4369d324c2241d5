package explore

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Random runs go in rounds. A run depends only on the seed, its number and the
// earlier rounds, so the number of cores makes no difference.
const (
	roundSize  = 64
	longestRun = 1 << 13 // ticks, after what it takes over from an earlier run
)

// randomPicker picks at random, once it has replayed the picks of an earlier run.
// It tends to repeat itself, as many bugs need an input to stay put for a while.
type randomPicker struct {
	*rand.Rand
	replay    []int32
	picks     []int32
	last      map[int]int
	steady    float64
	resetOdds float64
}

func (d *randomPicker) pick(slot, options int) int {
	choice, repeated := d.last[slot]
	switch {
	case len(d.picks) < len(d.replay):
		choice = int(d.replay[len(d.picks)])
	case slot == resetSlot:
		if choice = 0; d.Float64() < d.resetOdds {
			choice = 1
		}
	case slot == resetAgentSlot, !repeated || d.Float64() >= d.steady:
		choice = d.IntN(options)
	}
	choice %= options
	d.last[slot], d.picks = choice, append(d.picks, int32(choice))
	return choice
}

// prefix is the beginning of a run that gave some node a new outcome.
type prefix struct {
	picks []int32
	ticks int
}

type walk struct {
	done      bool
	lead      prefix
	seen      []shape.Outcomes
	deadlines []sim.Deadline
	broken    []prefix // by invariant
	fault     prefix
}

// randomRuns makes random runs of a part.
func (options Options) randomRuns(ctx context.Context, p *part, progress func()) {
	var leads []prefix
	shards := int64(max(1, options.Shards))
	for next := int64(max(1, options.Shard) - 1); ctx.Err() == nil && !p.allBroken(); {
		var numbers []int64
		for ; len(numbers) < roundSize && (options.Runs == 0 || next < options.Runs); next += shards {
			numbers = append(numbers, next)
		}
		if numbers == nil {
			return
		}
		walks := parallel.Map(options.Workers, numbers, func(number int64) walk {
			return p.walk(ctx, rand.New(rand.NewPCG(options.Seed, uint64(number))), leads)
		})
		for _, w := range walks {
			if p.merge(w) {
				leads = append(leads, w.lead)
			}
		}
		progress()
	}
}

func (p *part) walk(ctx context.Context, random *rand.Rand, leads []prefix) walk {
	if ctx.Err() != nil {
		return walk{}
	}
	d := &randomPicker{
		Rand: random, last: map[int]int{},
		steady: []float64{0, 0.5, 0.9, 0.99, 0.999}[random.IntN(5)], resetOdds: []float64{0, 0, 0.01, 0.2}[random.IntN(4)],
	}
	ticks := longestRun >> random.IntN(10)
	if len(leads) > 0 && random.IntN(4) > 0 {
		from := leads[random.IntN(len(leads))]
		d.replay, ticks = from.picks, ticks+from.ticks
	}
	w := walk{seen: slices.Clone(p.seen), broken: make([]prefix, len(p.invariants))}
	s := p.newStepper(d, w.seen)
	for tick := 1; tick <= min(ticks, p.longest()) && ctx.Err() == nil; tick++ {
		novel := false
		s.resetsAndTick(tick == 1, func() { novel = s.noteOutcomes() || novel })
		here := prefix{d.picks, tick}
		if s.world.Fault != nil {
			w.fault = here
			break
		}
		if novel {
			w.lead = here
		}
		for _, breach := range s.world.Breaches {
			if w.broken[breach.Invariant].ticks == 0 {
				w.broken[breach.Invariant] = here
			}
		}
	}
	w.done = ctx.Err() == nil
	w.deadlines = s.world.Deadlines
	return w
}

// resetsAndTick makes any resets and then a tick, and calls afterMove after each. A fault ends it.
func (s *stepper) resetsAndTick(first bool, afterMove func()) {
	for i := 0; s.file.Explore.Reset && !first && i < len(s.world.Agents); i++ {
		if s.pick(resetSlot, 2) == 0 {
			continue
		}
		s.reset()
		afterMove()
		if s.world.Fault != nil {
			return
		}
	}
	s.tick(first)
	afterMove()
}

// merge reports whether a walk saw an outcome that no earlier one has.
func (p *part) merge(w walk) (novel bool) {
	if w.done {
		p.Runs++
	}
	for node, outcomes := range w.seen {
		novel = novel || outcomes&^p.seen[node] != 0
		p.seen[node] |= outcomes
	}
	p.noteDeadlines(w.deadlines)
	for i, broken := range w.broken {
		p.keep(&p.broken[i], broken)
		if p.broken[i] != nil {
			p.brokenIn(i, ticksOf(p.broken[i].moves))
		}
	}
	p.keep(&p.fault, w.fault)
	return novel
}

// keep replays a lead for its moves, if it is the first or the shortest of its kind.
func (p *part) keep(into **trail, l prefix) {
	if l.ticks == 0 || *into != nil && ticksOf((*into).moves) <= l.ticks {
		return
	}
	s := p.newStepper(&randomPicker{Rand: rand.New(rand.NewPCG(0, 0)), replay: l.picks, last: map[int]int{}}, nil)
	*into = new(trail)
	for tick := range l.ticks {
		s.resetsAndTick(tick == 0, func() { (*into).moves = append((*into).moves, s.move.clone()) })
	}
	(*into).fault = s.faultPos()
}
