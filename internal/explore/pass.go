package explore

import (
	"context"
	"slices"
)

// passKind is what tells the passes of one part apart.
type passKind struct {
	loose looseness
	// keepsClock is for Go code that has been seen to depend on the time.
	keepsClock bool
}

func (k passKind) equals(other passKind) bool {
	return k.keepsClock == other.keepsClock && slices.Equal(k.loose, other.loose)
}

// pass is a walk over a part with some looseness, for the sake of some aims.
//
// If it hits one, the real world tries the same run. If that hits the aim too, no run is shorter. If not,
// the aim goes on to a pass in which the items that were to blame are exact.
//
// Passes take their turns side by side. In a turn, a pass changes nothing but itself.
type pass struct {
	*walk
	kind  passKind
	wants []bool       // by aim
	hits  []hit        // by aim
	moves int64        // how many it has made
	ended bool         // it can tell nothing more
	turn  turnFindings // of its last turn

	originsTried int // in checking the claim of Go code
}

// hit is the first move of a pass that hit an aim. It has 0 ticks if none has.
type hit struct {
	ticks int32
	note  []byte
}

// turnFindings is what a pass has to tell its part.
type turnFindings struct {
	work     int
	trails   map[int]*trail // by aim
	bounds   map[int]int32  // by a question's aim: the fewest ticks that it can take
	handOffs []handOff
	doubt    *doubt // of the Go code's claim, or nil
	// mayOverflow says that the exact pass hit a fault that the real world did not have.
	mayOverflow bool
}

// handOff gives an aim to another pass.
type handOff struct {
	aim  int
	kind passKind
}

func newPass(p *part, kind passKind) *pass {
	return &pass{walk: newWalk(p), kind: kind, wants: make([]bool, len(p.aims)), hits: make([]hit, len(p.aims))}
}

// allowance is what one turn may use.
type allowance struct {
	work  int
	bytes int64 // that the pass may have afterwards
	// mergeBytes is the size at which the merge points are forgotten.
	mergeBytes int64
}

// workPerCheck is how much work is done between two looks at the clock.
const workPerCheck = 1 << 10

// takeTurn walks on, and looks into what it has hit. It keeps no world afterwards.
func (p *pass) takeTurn(ctx context.Context, allowed allowance) {
	p.turn = turnFindings{trails: map[int]*trail{}}
	if ctx.Err() != nil {
		return
	}
	s := p.part.newPassStepper(&p.odometer, p.kind)
	if s.world.Fault != nil { // the world cannot even be made
		run := p.part.newRealRun(new(followingPicker))
		run.makeMove(firstTick)
		run.noteMove()
		p.turn.trails = run.trails
		p.ended = true
		return
	}
	isFirstTurn := p.states.size() == 0
	p.start(s)
	if isFirstTurn && !p.claimHolds(ctx) {
		return
	}
	p.walkOn(ctx, s, allowed)
	if p.endIfEscaped(s) || p.isExhausted && !p.claimHolds(ctx) {
		return
	}
	p.replayHits()
	if p.isExhausted {
		p.end()
	}
}

func (p *pass) walkOn(ctx context.Context, s *stepper, allowed allowance) {
	hasAll := false
	noteHit := func(aim int) {
		if p.hits[aim].ticks == 0 {
			p.hits[aim] = hit{ticks: int32(p.depth + 1), note: slices.Clone(p.noteMove())}
			hasAll = hasAll || p.wants[aim] && p.hasHitAll()
		}
	}
	nextCheck := workPerCheck
	for p.makeMove(s, noteHit) {
		p.moves++
		p.turn.work += workOf(s.world)
		p.limitMergePoints(allowed.mergeBytes)
		if hasAll || p.hasUsedUp(allowed) {
			return
		}
		if p.turn.work >= nextCheck {
			nextCheck += workPerCheck
			if ctx.Err() != nil {
				return
			}
		}
	}
}

// hasHitAll leaves out the fault, which is most likely no longer needed once the other aims are hit.
func (p *pass) hasHitAll() bool {
	for aim := len(p.wants) - 1; aim > faultAim; aim-- {
		if p.wants[aim] && p.hits[aim].ticks == 0 {
			return false
		}
	}
	return true
}

func (p *pass) hasUsedUp(allowed allowance) bool {
	return p.turn.work >= allowed.work || p.bytes() >= allowed.bytes || p.isAtLimit()
}

// replayHits has the real world try each wanted aim that the walk has hit.
func (p *pass) replayHits() {
	for aim, hit := range p.hits {
		isRepeated := func() bool {
			found := p.turn.trails[aim]
			return found != nil && (p.part.aims[aim].anyRunWillDo || found.ticks <= int(hit.ticks))
		}
		if !p.wants[aim] || hit.ticks == 0 || p.ended {
			continue
		}
		p.wants[aim] = false
		if isRepeated() {
			continue
		}
		run, blame := p.part.replay(p.kind, p.routeThrough(hit.note))
		for hitAim, found := range run.trails {
			p.offer(hitAim, found)
		}
		switch {
		case isRepeated():
		case !p.kind.loose.isExact():
			p.handOff(aim, passKind{loose: blame.tighten(p.kind.loose)})
		case p.part.file.Code != nil:
			p.endInDoubt(doubt{mismatch: errNotRepeated})
		default:
			p.turn.mayOverflow = true
		}
	}
}

func (p *pass) offer(aim int, found *trail) {
	if known := p.turn.trails[aim]; known == nil || found.ticks < known.ticks {
		p.turn.trails[aim] = found
	}
}

func (p *pass) handOff(aim int, to passKind) {
	p.turn.handOffs = append(p.turn.handOffs, handOff{aim: aim, kind: to})
}

// end answers the part's questions, as far as the walk has got.
func (p *pass) end() {
	p.ended = true
	isLoose := !p.kind.loose.isExact()
	if p.ways == nil || isLoose && !p.isExhausted {
		return
	}
	p.turn.bounds = map[int]int32{}
	for i, doomed := range p.ways.firstDoomed(p.walk) {
		q := p.part.questions[i]
		aim := q.aimIndex()
		switch {
		case doomed == noState && p.isExhausted:
			p.turn.bounds[aim] = impossible
		case doomed == noState || !p.wants[aim]:
		case isLoose:
			p.handOff(aim, passKind{})
		default:
			found := p.trailToDoom(q, doomed)
			p.offer(aim, found)
			if p.isExhausted {
				p.turn.bounds[aim] = int32(found.ticks)
			}
		}
	}
}

func (p *pass) trailToDoom(q question, doomed int32) *trail {
	run, _ := p.part.replay(p.kind, p.routeTo(doomed))
	agent := run.world.Agents[q.agentPlace()]
	if _, isStuck := q.(stuckQuestion); isStuck && !isIdle(agent) {
		// The agent is bound to be idle after any next tick. Add one, so that the example shows it.
		run.makeMove(tickKind(run.ticks))
		run.noteMove()
	}
	found := run.trail()
	found.agent = agent.Index
	return found
}

// tellPart passes on what the last turn found. No other pass may be taking a turn.
func (p *pass) tellPart() {
	part := p.part
	part.work += p.turn.work
	for aim, found := range p.turn.trails {
		part.aims[aim].offer(found)
	}
	if p.turn.mayOverflow {
		part.fault.advice = adviceOnOverflow
	}
	for index, a := range part.aims {
		if a.atLeast == impossible {
			continue
		}
		a.atLeast = max(a.atLeast, p.boundOn(index))
		a.states = max(a.states, p.states.size())
		a.depth = max(a.depth, p.depthFor(index))
		if a.atLeast == impossible {
			a.states = p.states.size()
		}
	}
}

// boundOn is the fewest ticks that an aim can take, as far as the pass can tell.
func (p *pass) boundOn(aim int) int32 {
	switch {
	case p.part.aims[aim].isQuestion:
		return p.turn.bounds[aim]
	case p.hits[aim].ticks != 0:
		return p.hits[aim].ticks
	case p.isExhausted:
		return impossible
	default:
		return int32(p.depth + 1)
	}
}

// depthFor is how deep the pass has looked for an aim.
func (p *pass) depthFor(aim int) int32 {
	switch {
	case p.hits[aim].ticks != 0:
		return p.hits[aim].ticks - 1
	case p.part.aims[aim].isQuestion && !p.kind.loose.isExact() && p.boundOn(aim) != impossible:
		return 0
	default:
		return int32(p.depth)
	}
}

// dropSettledAims reports whether the pass still wants any.
func (p *pass) dropSettledAims() bool {
	for aim, wanted := range p.wants {
		p.wants[aim] = wanted && p.part.needs(aim)
	}
	return slices.Contains(p.wants, true)
}
