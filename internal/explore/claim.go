package explore

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// A binding may claim that its fields, with the custom nodes' memory, are all of its state. A walk then restores
// Go code as it does scripts, and at time 0. No test can prove the claim, so a proof names it as an assumption.
// But it is checked before a walk and after it, on random runs and on the routes to the walk's own states:
// each move must do the same in the run from the start as in a new world that is restored just before it.
//
// If it does not, the code may only depend on the clock. So the walk begins again, with the clock in its states.

const (
	checkedRuns    = 24
	checkedRunSize = 256 // ticks
	checkedRoutes  = 128
	// checkedMoves bounds the moves of the routes that are checked.
	checkedMoves = 1 << 14
)

// nthOrigin is another time than 0 to restore a world at. The times go down from a very late one to about
// a second, and then begin again. None is a multiple of any likely period.
func nthOrigin(n int) time.Duration {
	const latest = 1000*time.Hour + 1234567*time.Microsecond
	const ratio, origins = 0.95, 300
	return time.Duration(float64(latest) * math.Pow(ratio, float64(n%origins)))
}

var errNotRepeated = errors.New("a run that the search found went another way when it was replayed from the start")

// escape is something that a custom node has done, which a state key cannot hold.
type escape struct {
	node Node
	how  probe.Escape
}

func (s *stepper) noteEscape(a *sim.Agent, node int, how probe.Escape) {
	if s.escape == nil {
		s.escape = &escape{node: Node{a.Tree, node}, how: how}
	}
}

// endIfEscaped leaves the part to random runs if a stepper has seen an escape.
func (p *pass) endIfEscaped(s *stepper) bool {
	if s.escape != nil {
		p.endInDoubt(doubt{escape: s.escape})
	}
	return s.escape != nil
}

// claimHolds checks the claim, if there is one. If it does not hold, the pass ends.
func (p *pass) claimHolds(ctx context.Context) bool {
	if p.part.file.Code == nil {
		return true
	}
	if p.isExhausted {
		p.checkRoutes()
	}
	for number := 0; number < checkedRuns && !p.ended && ctx.Err() == nil; number++ {
		p.checkRandomRun(rand.New(rand.NewPCG(uint64(p.states.size()), uint64(number))))
	}
	if ctx.Err() != nil && p.isExhausted && !p.ended {
		p.endInDoubt(doubt{})
	}
	return !p.ended
}

// checkRoutes takes states from all depths, the deepest first.
func (p *pass) checkRoutes() {
	stride := max(1, p.states.size()/checkedRoutes)
	moves := 0
	for state := p.states.size() - 1; state > firstState && moves < checkedMoves && !p.ended; state -= stride {
		c := p.newChecker()
		for _, m := range p.routeTo(state) {
			c.leader.picker = &packedPicks{bytes: m.picks}
			c.checkMove(m.kind)
			moves++
		}
		if !p.ended && !bytes.Equal(c.stateKey(), p.states.key(state)[1:]) {
			p.endInDoubt(doubt{mismatch: errNotRepeated})
		}
	}
}

func (p *pass) checkRandomRun(random *rand.Rand) {
	c := p.newChecker()
	picker := newRandomPicker(random)
	c.leader.picker = picker
	for tick := 0; tick < checkedRunSize && !p.ended && c.fromStart.world.Fault == nil; tick++ {
		if p.part.mayReset(tick == 0) && picker.pick(resetSlot, resetOptions) == doReset {
			c.checkMove(resetMove)
		}
		c.checkMove(tickKind(tick))
	}
}

// checker follows one run from the start.
type checker struct {
	pass      *pass
	leader    *recordingPicker
	fromStart *stepper
}

func (p *pass) newChecker() *checker {
	leader := new(recordingPicker)
	return &checker{pass: p, leader: leader, fromStart: p.part.newPassStepper(leader, p.kind)}
}

func (c *checker) stateKey() []byte { return c.fromStart.codec.Append(nil) }

// checkMove makes the next move, and ends the pass if a restored world does not do the same.
func (c *checker) checkMove(kind moveKind) {
	p := c.pass
	if p.ended || c.fromStart.world.Fault != nil {
		return
	}
	follower := new(followingPicker)
	restored := p.part.newPassStepper(follower, p.kind)
	if ticks := c.fromStart.world.Ticks; ticks > 0 && ticks%2 == 0 {
		restored.codec.Origin = nthOrigin(p.originsTried)
		p.originsTried++
	}
	restored.codec.Restore(c.stateKey())

	c.leader.picks = c.leader.picks[:0]
	c.fromStart.makeMove(kind)
	follower.follow(c.leader.picks)
	restored.makeMove(kind)
	difference := differenceOf(c.fromStart, restored)
	if !p.endIfEscaped(c.fromStart) && difference != "" {
		const text = "in tick %d of a run, %s when the run is restored from its Vars just before"
		p.endInDoubt(doubt{mismatch: fmt.Errorf(text, max(1, c.fromStart.world.Ticks), difference)})
	}
}

// differenceOf tells how two steppers' last moves differ, as in "hp is 3, but 4". It is "" if they do not.
func differenceOf(one, other *stepper) string {
	if one.hasFault() != other.hasFault() {
		return fmt.Sprintf("the tick %s, but %s", wentWords[one.hasFault()], wentWords[other.hasFault()])
	}
	if one.hasFault() {
		return ""
	}
	for place, a := range one.world.Agents {
		if difference := agentsDifference(a, other.world.Agents[place], one.part.file.Vars); difference != "" {
			return difference
		}
	}
	one.forgetInputs()
	other.forgetInputs()
	if !bytes.Equal(one.codec.Append(nil), other.codec.Append(nil)) {
		return "a node is left with one memory, but with another"
	}
	return ""
}

var wentWords = map[bool]string{false: "can be run", true: "cannot be run"}

func agentsDifference(a, b *sim.Agent, vars []*expr.Var) string {
	for _, v := range vars {
		if *a.Env.Slot(v) != *b.Env.Slot(v) {
			return fmt.Sprintf("%s is %v, but %v", v.Name, *a.Env.Slot(v), *b.Env.Slot(v))
		}
	}
	// A node answers after those below it, so the last that differs is the cause.
	for node, status := range slices.Backward(a.Statuses()) {
		if others := b.Statuses()[node]; status != others {
			word := func(s shape.Status) string { return cmp.Or(s.Word(), "nothing") }
			return fmt.Sprintf("%s answers %s, but %s", a.Tree.Title(node), word(status), word(others))
		}
	}
	return ""
}

// doubt is why nothing that a walk over the Go code has shown can be trusted, but for its real runs.
// With neither field, the time ran out before the claim was checked.
type doubt struct {
	mismatch error
	escape   *escape
}

func (p *pass) endInDoubt(why doubt) {
	p.ended = true
	p.turn.doubt = &why
}

// heedDoubt is for a doubt of one pass. Every part runs the same code, so it goes for them all.
func (r *rounds) heedDoubt(p *pass) {
	r.passes = nil
	for _, part := range r.parts {
		for _, a := range part.aims {
			a.atLeast = 0
			a.depth = 0
		}
	}
	switch why := p.turn.doubt; {
	case why.escape != nil:
		r.escape = why.escape
	case why.mismatch == nil:
	case p.kind.keepsClock:
		r.falseClaim = why.mismatch
	default:
		for _, part := range r.parts {
			r.addPass(part, passKind{keepsClock: true})
		}
	}
}
