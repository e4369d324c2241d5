package explore

import (
	"context"
	"math/rand/v2"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/sim"
)

// Random runs go in rounds. A run depends only on the seed, its number and the
// earlier rounds, so the number of cores makes no difference.
const roundSize = 64

// A run makes longestRun ticks, halved up to mostHalvings times, after any that it replays from an earlier run.
const (
	longestRun   = 1 << 13
	mostHalvings = 9
)

// Each run draws one of each of these, so that the runs differ in character.
var (
	repeatOddsChoices = []float64{0, 0.5, 0.9, 0.99, 0.999}
	resetOddsChoices  = []float64{0, 0, 0.01, 0.2}
)

// randomPicker picks at random, once it has replayed the picks of an earlier run.
// It tends to repeat itself, as many bugs need an input to stay put for a while.
type randomPicker struct {
	random     *rand.Rand
	replay     []int32     // the picks to begin with
	picks      []int32     // all that it has made
	last       map[int]int // by slot: its last pick
	repeatOdds float64     // of giving a slot its last pick again
	resetOdds  float64     // of each reset that could come before a tick
}

// The answers to resetSlot.
const (
	noReset = iota
	doReset
	resetOptions
)

func (r *randomPicker) pick(slot, options int) int {
	choice := r.draw(slot, options) % options // a slot may have had more options when it was last picked
	r.last[slot] = choice
	r.picks = append(r.picks, int32(choice))
	return choice
}

func (r *randomPicker) draw(slot, options int) int {
	if len(r.picks) < len(r.replay) {
		return int(r.replay[len(r.picks)])
	}
	if slot == resetSlot {
		if r.random.Float64() < r.resetOdds {
			return doReset
		}
		return noReset
	}
	last, pickedBefore := r.last[slot]
	if slot != resetAgentSlot && pickedBefore && last < options && r.random.Float64() < r.repeatOdds {
		return last
	}
	return r.random.IntN(options)
}

// prefix is the beginning of a random run, which its picks can replay. One of 0 ticks stands for none.
type prefix struct {
	picks []int32
	ticks int
}

// runResult is what one random run found.
type runResult struct {
	finished  bool           // the budget did not cut it short
	outcomes  run.Outcomes   // the part's when the run began, and the run's own
	deadlines []sim.Deadline // by invariant
	novel     prefix         // up to the last tick that gave some node a new outcome
	broken    []prefix       // by invariant: up to the first tick that broke it
	fault     prefix
}

// randomRuns makes random runs of a part, until ctx ends, the runs are used up or every invariant is broken.
func (options Options) randomRuns(ctx context.Context, p *part, progress func()) {
	var promising []prefix // those that led to a new outcome, for later runs to go on from
	shards := int64(max(1, options.Shards))
	next := int64(max(1, options.Shard) - 1)
	for ctx.Err() == nil && !p.allBroken() {
		var round []int64
		for len(round) < roundSize && (options.Runs == 0 || next < options.Runs) {
			round = append(round, next)
			next += shards
		}
		if len(round) == 0 {
			return
		}
		results := parallel.Map(options.Workers, round, func(number int64) runResult {
			random := rand.New(rand.NewPCG(options.Seed, uint64(number)))
			return p.randomRun(ctx, random, promising)
		})
		for _, result := range results {
			novel := p.addRun(result)
			if novel {
				promising = append(promising, result.novel)
			}
		}
		progress()
	}
}

// planRun draws a run's picker, and its length in ticks. Three runs in four go on from a promising prefix.
func planRun(random *rand.Rand, promising []prefix) (picker *randomPicker, ticks int) {
	picker = &randomPicker{random: random, last: map[int]int{}}
	picker.repeatOdds = repeatOddsChoices[random.IntN(len(repeatOddsChoices))]
	picker.resetOdds = resetOddsChoices[random.IntN(len(resetOddsChoices))]
	halvings := random.IntN(mostHalvings + 1)
	ticks = longestRun >> halvings
	if len(promising) > 0 && random.IntN(4) > 0 {
		from := promising[random.IntN(len(promising))]
		picker.replay = from.picks
		ticks += from.ticks
	}
	return picker, ticks
}

// randomRun makes one run. It does not change the part, so the runs of a round can go side by side.
func (p *part) randomRun(ctx context.Context, random *rand.Rand, promising []prefix) runResult {
	if ctx.Err() != nil {
		return runResult{}
	}
	picker, ticks := planRun(random, promising)
	ticks = min(ticks, p.maxTicks())
	result := runResult{outcomes: run.NewOutcomes(p.file), broken: make([]prefix, len(p.invariants))}
	result.outcomes.Add(p.outcomes)
	s := p.newStepper(picker)
	for tick := 1; tick <= ticks && ctx.Err() == nil; tick++ {
		novel := false
		s.resetsAndTick(tick == 1, func() {
			if result.outcomes.AddBeat(s.world) {
				novel = true
			}
		})
		soFar := prefix{picks: picker.picks, ticks: tick}
		if s.world.Fault != nil {
			result.fault = soFar
			break
		}
		if novel {
			result.novel = soFar
		}
		result.noteBreaches(s.world.Breaches, soFar)
	}
	result.finished = ctx.Err() == nil
	result.deadlines = s.world.Deadlines
	return result
}

func (r *runResult) noteBreaches(breaches []sim.Breach, soFar prefix) {
	for _, breach := range breaches {
		if r.broken[breach.Invariant].ticks == 0 {
			r.broken[breach.Invariant] = soFar
		}
	}
}

// resetsAndTick makes up to as many resets as there are agents, and then a tick.
// It calls afterMove after each, and stops at a fault.
func (s *stepper) resetsAndTick(first bool, afterMove func()) {
	if s.part.mayReset(first) {
		for range s.world.Agents {
			if s.pick(resetSlot, resetOptions) == noReset {
				continue
			}
			s.reset()
			afterMove()
			if s.world.Fault != nil {
				return
			}
		}
	}
	s.tick(first)
	afterMove()
}

// addRun writes what a run found into the part, and reports whether it saw an outcome that no earlier run has.
func (p *part) addRun(result runResult) (novel bool) {
	if result.finished {
		p.Runs++
	}
	novel = p.outcomes.Add(result.outcomes)
	p.noteDeadlines(result.deadlines)
	for i, broken := range result.broken {
		p.broken[i] = p.shorterTrail(p.broken[i], broken)
		if p.broken[i] != nil {
			p.noteBrokenIn(i, ticksOf(p.broken[i].moves))
		}
	}
	p.fault = p.shorterTrail(p.fault, result.fault)
	return novel
}

// shorterTrail returns the known trail, which may be nil, unless a run has found a shorter one.
// Runs keep only their picks, so the moves of that one come from replaying it.
func (p *part) shorterTrail(known *trail, found prefix) *trail {
	if found.ticks == 0 {
		return known
	}
	if known != nil && ticksOf(known.moves) <= found.ticks {
		return known
	}
	s := p.newStepper(&randomPicker{
		random: rand.New(rand.NewPCG(0, 0)), // used only if Go code does not repeat itself
		replay: found.picks,
		last:   map[int]int{},
	})
	var moves []move
	for tick := range found.ticks {
		s.resetsAndTick(tick == 0, func() { moves = append(moves, s.move.clone()) })
	}
	return &trail{moves: moves, faultPos: s.faultPos()}
}
