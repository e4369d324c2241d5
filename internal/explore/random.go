package explore

import (
	"cmp"
	"context"
	"math/rand/v2"

	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/run"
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
	repeatOddsChoices = []float64{0, 0.5, 0.9, 0.99, 0.999, 1} // 1 finds a loop that spins up to a huge limit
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

func newRandomPicker(random *rand.Rand) *randomPicker {
	picker := &randomPicker{random: random, last: map[int]int{}}
	picker.repeatOdds = repeatOddsChoices[random.IntN(len(repeatOddsChoices))]
	picker.resetOdds = resetOddsChoices[random.IntN(len(resetOddsChoices))]
	return picker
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
	finished bool           // the budget did not cut it short
	outcomes run.Outcomes   // those that were known when the run began, and the run's own
	novel    prefix         // up to the last tick that gave some node a new outcome
	hits     map[int]prefix // by aim: up to the first tick that hit it
}

// sampler makes the random runs of one part.
type sampler struct {
	Options
	part      *part
	outcomes  run.Outcomes // those that each node has been seen to have
	promising []prefix     // those that led to a new outcome, for later runs to go on from
}

// randomRuns makes random runs of a part, until ctx ends, the runs are used up or every aim has been hit.
func (options Options) randomRuns(ctx context.Context, p *part) {
	if ctx.Err() != nil {
		return
	}
	s := sampler{Options: options, part: p, outcomes: run.NewOutcomes(p.file)}
	shards := int64(max(1, options.Shards))
	next := int64(max(1, options.Shard) - 1)
	for ctx.Err() == nil && p.needsRandomRuns() {
		var round []int64
		for len(round) < roundSize && (options.Runs == 0 || next < options.Runs) {
			round = append(round, next)
			next += shards
		}
		if len(round) == 0 {
			return
		}
		results := parallel.Map(options.Workers, round, func(number int64) runResult {
			return s.makeRun(ctx, rand.New(rand.NewPCG(options.Seed, uint64(number))))
		})
		for _, result := range results {
			s.addRun(result)
		}
		options.showProgress(p.division)
	}
}

// planRun draws a run's picker, and its length in ticks. Three runs in four go on from a promising prefix.
func (s *sampler) planRun(random *rand.Rand) (picker *randomPicker, ticks int) {
	picker = newRandomPicker(random)
	halvings := random.IntN(mostHalvings + 1)
	ticks = longestRun >> halvings
	if len(s.promising) > 0 && random.IntN(4) > 0 {
		from := s.promising[random.IntN(len(s.promising))]
		picker.replay = from.picks
		ticks += from.ticks
	}
	return picker, min(cmp.Or(s.RunTicks, ticks), s.part.maxTicks())
}

// makeRun changes nothing but its result, so the runs of a round can go side by side.
func (s *sampler) makeRun(ctx context.Context, random *rand.Rand) runResult {
	if ctx.Err() != nil {
		return runResult{}
	}
	picker, ticks := s.planRun(random)
	result := runResult{outcomes: run.NewOutcomes(s.part.file), hits: map[int]prefix{}}
	result.outcomes.Add(s.outcomes)
	stepper := s.part.newStepper(picker)
	isHit := make([]bool, len(s.part.aims))
	var newHits []int
	novel := false
	noteHit := func(aim int) {
		if !isHit[aim] {
			isHit[aim] = true
			newHits = append(newHits, aim)
		}
	}
	noteMove := func() {
		novel = result.outcomes.AddBeat(stepper.world) || novel
		s.part.eachHit(stepper, noteHit)
	}
	for tick := 0; tick < ticks && ctx.Err() == nil; tick++ {
		stepper.resetsAndTick(tickKind(tick), noteMove)
		soFar := prefix{picks: picker.picks, ticks: tick + 1}
		for _, aim := range newHits {
			result.hits[aim] = soFar
		}
		if stepper.world.Fault != nil {
			break
		}
		if novel {
			result.novel = soFar
		}
		newHits = newHits[:0]
		novel = false
	}
	result.finished = ctx.Err() == nil
	return result
}

// resetsAndTick makes up to as many resets as there are agents, and then a tick.
// It calls afterMove after each, and stops at a fault.
func (s *stepper) resetsAndTick(tick moveKind, afterMove func()) {
	if s.part.mayReset(tick == firstTick) {
		for range s.world.Agents {
			if s.pick(resetSlot, resetOptions) == noReset {
				continue
			}
			s.makeMove(resetMove)
			afterMove()
			if s.world.Fault != nil {
				return
			}
		}
	}
	s.makeMove(tick)
	afterMove()
}

// addRun tells the part what a run found. A run keeps only its picks, so its moves come from making it again.
func (s *sampler) addRun(result runResult) {
	p := s.part
	if result.finished {
		p.runs++
	}
	if s.outcomes.Add(result.outcomes) {
		s.promising = append(s.promising, result.novel)
	}
	var longest prefix
	var better []int
	for index, hit := range result.hits {
		if a := p.aims[index]; a.found == nil || !a.anyRunWillDo && hit.ticks < a.found.ticks {
			better = append(better, index)
			if hit.ticks > longest.ticks {
				longest = hit
			}
		}
	}
	if len(better) == 0 {
		return
	}
	again := p.newRealRun(&randomPicker{
		random: rand.New(rand.NewPCG(0, 0)), // used only if Go code does not repeat itself
		replay: longest.picks,
		last:   map[int]int{},
	})
	for tick := range longest.ticks {
		again.resetsAndTick(tickKind(tick), again.noteMove)
	}
	for _, index := range better {
		p.aims[index].offer(cmp.Or(again.trails[index], again.trail()))
	}
}
