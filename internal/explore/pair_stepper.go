package explore

import (
	"encoding/binary"
	"iter"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// pairStepper moves two worlds by one beat at a time, with the same inputs, and notes whether they part.
//
// The old world runs on the caller's stack, and the new one in a coroutine that stops at each merge point.
// So both can be held at like points in the middle of a tick, where the move can be merged with another.
type pairStepper struct {
	pair    *pair
	sides   [2]*pairSide
	outline *outline // nil for the real worlds
	picker  picker
	inputs  []*pairInput
	settled []*pairInput
	answers sharedAnswers

	// aligns says that the new world keeps step with the old. It changes the order of the picks.
	aligns  bool
	merging *pairMerger // nil if moves are followed whole
	// strays, if set, says whether to cut the move short, going by what a side has done so far.
	strays func(side int, w *sim.World) bool

	// These drive the new world's coroutine.
	resume func() (struct{}, bool)
	pause  func(struct{}) bool
	close  func()

	// Of the current move.
	kind      moveKind
	dt        time.Duration
	resetting int // the agent
	isMoving  bool
	isSetting bool // an input is being given a value, which is no use of it
	hasPicked bool // since the last merge point
	isCut     bool
	hasParted bool
	differing int // the index of the first events that differ, or of none
}

// pairSide is one world of a pairStepper. Of its stepper, only the world, the lists and the codec are used.
type pairSide struct {
	*stepper
	number     int
	paired     []*pairInput // by input
	events     []event
	eventNodes []position // by event, in an outline
	epoch      int        // see sharedAnswers
	at         position   // the merge point at which it is held; zero if it has come to none
	isDone     bool
	known      map[roleNode]*knownCall
}

// position is a node of an agent.
type position struct {
	agent *sim.Agent
	node  int
}

// newStepper returns one for an outline, or for the real worlds if that is nil. It must be closed.
func (p *pair) newStepper(o *outline) *pairStepper {
	s := &pairStepper{pair: p, outline: o}
	for number := range s.sides {
		s.sides[number] = s.newSide(number)
	}
	if o == nil {
		s.addInputs()
	}
	s.resume, s.close = iter.Pull(func(yield func(struct{}) bool) {
		s.pause = yield
		for isOpen := true; isOpen; isOpen = yield(struct{}{}) {
			s.play(s.sides[newSide])
		}
	})
	s.attach(s.sides[oldSide], s.oldComesTo)
	s.attach(s.sides[newSide], func() { s.pause(struct{}{}) })
	s.forgetInputs()
	return s
}

func (s *pairStepper) newSide(number int) *pairSide {
	p := s.pair.parts[number]
	config := sim.Config{File: p.file, Setup: p.setup, Programs: s.pair.versions[number].Programs}
	if s.outline != nil {
		config = s.outline.configs[number]
	}
	side := &pairSide{stepper: &stepper{part: p, world: sim.New(config)}, number: number}
	side.known = map[roleNode]*knownCall{}
	side.addCalls()
	return side
}

// attach gives a side's world its hooks. ComesTo is called at each merge point.
func (s *pairStepper) attach(side *pairSide, comesTo func()) {
	w := side.world
	w.Choose = func(a *sim.Agent, node int) shape.Status { return s.answer(side, a, node) }
	w.ChooseChild = func(a *sim.Agent, node int, among []int) int { return s.chooseChild(side, a, node, among) }
	hooks := sim.Hooks{Heard: func(a *sim.Agent, e sim.Entry) { s.hear(side, a, e) }, Skips: side.part.cone.skips}
	hooks.EndsTick = func(a *sim.Agent, node int) bool {
		side.at = position{a, node}
		s.checkGuide(side)
		if s.aligns && !s.isCut && s.kind != resetMove {
			comesTo()
		}
		return s.isCut
	}
	s.addHooksForDoubts(&hooks, side)
	plan := side.part.plan
	if s.outline != nil {
		s.outline.addHooks(&hooks, s, side)
		plan = blankPlan(side.part.file)
	} else if len(s.inputs) > 0 {
		hooks.BeforeRead = func(a *sim.Agent, v *expr.Var) { s.beforeUse(side, a, v) }
		hooks.BeforeWrite = hooks.BeforeRead
	}
	w.Attach(hooks)
	side.codec = sim.NewStateCodec(w, plan)
}

func (s *pairStepper) checkGuide(side *pairSide) {
	if s.strays != nil && !s.hasParted && s.strays(side.number, side.world) {
		s.isCut = true
	}
}

// pick asks the picker only if there is a choice, and the move still counts.
func (s *pairStepper) pick(slot, options int) int {
	if options == 1 || s.isCut {
		return 0
	}
	s.hasPicked = true
	return s.picker.pick(slot, options)
}

func (s *pairStepper) makeMove(kind moveKind) {
	s.beginMove(kind)
	old := s.sides[oldSide]
	if kind == resetMove {
		s.resetting = s.pick(resetAgentSlot, len(old.world.Agents))
	}
	s.chooseEarlyInputs()
	if kind != resetMove && s.outline == nil {
		s.chooseCalls()
	}
	if kind == laterTick {
		dts := old.part.file.Explore.Dts
		s.dt = dts[s.pick(dtSlot, len(dts))]
	}
	s.play(old)
	for !s.sides[newSide].isDone {
		s.resume()
	}
	s.isMoving = false
	s.compareEnds()
	s.forgetInputs()
	s.pair.work += workOf(old.world) + workOf(s.sides[newSide].world)
}

func (s *pairStepper) beginMove(kind moveKind) {
	s.kind = kind
	s.dt = 0
	s.isMoving = true
	s.hasPicked = false
	s.isCut = false
	s.hasParted = false
	s.answers = s.answers[:0]
	for _, in := range s.settled {
		in.isSettled = false
	}
	s.settled = s.settled[:0]
	for _, side := range s.sides {
		side.beginMove()
		side.events = side.events[:0]
		side.epoch = 0
		side.at = position{}
		side.isDone = false
	}
}

// chooseCalls makes or leaves out each declared call of a command, in both worlds.
func (s *pairStepper) chooseCalls() {
	const leftOut, options = 0, 2
	for i := range s.sides[oldSide].calls {
		if s.pick(firstInputSlot+len(s.inputs)+i, options) == leftOut {
			continue
		}
		for _, side := range s.sides {
			side.move.Calls = append(side.move.Calls, side.calls[i])
			side.world.Do(&side.calls[i])
		}
	}
}

func (s *pairStepper) play(side *pairSide) {
	w := side.world
	switch {
	case w.Fault != nil:
	case s.kind == resetMove:
		w.Agents[s.resetting].Reset()
	default:
		w.TickAfter(w.Now+s.dt, s.dt)
	}
	side.move.IsReset = s.kind == resetMove
	side.move.Agent = s.resetting
	side.move.Dt = s.dt
	side.isDone = true
}

// oldComesTo brings the new world to a point like the old one's, if it has one, and merges there.
// Which points are taken for alike makes no difference to a verdict, as the merge key has all of both worlds.
func (s *pairStepper) oldComesTo() {
	old, changed := s.sides[oldSide], s.sides[newSide]
	for !changed.isDone && !s.hasParted && len(changed.events) <= len(old.events) {
		isLevel := changed.at.agent != nil && len(changed.events) == len(old.events)
		if isLevel && s.areAlike(old.at, changed.at) {
			s.merge()
			return
		}
		if isLevel && s.isEventAt(changed) {
			return
		}
		s.resume()
	}
}

func (s *pairStepper) merge() {
	ticking := s.sides[oldSide].at.agent.Place
	s.compareStatuses(int(ticking))
	if s.merging != nil && s.hasPicked && !s.hasParted {
		s.hasPicked = false
		s.isCut = s.merging.hasSeen(s)
	}
}

// compareStatuses compares the roots' answers of the first so many agents.
func (s *pairStepper) compareStatuses(agents int) {
	for place, a := range s.sides[oldSide].world.Agents[:agents] {
		if !s.hasParted && a.Status != s.sides[newSide].world.Agents[place].Status {
			s.part(len(s.sides[oldSide].events))
		}
	}
}

func (s *pairStepper) part(atEvent int) {
	s.hasParted = true
	s.differing = atEvent
}

// compareEnds takes two worlds that both have a fault, after the same events, for alike.
func (s *pairStepper) compareEnds() {
	old, changed := s.sides[oldSide], s.sides[newSide]
	common := min(len(old.events), len(changed.events))
	const eventsOfASpin = 1000 // two spins are given up after different numbers of events
	bothSpin := old.hasFault() && common > eventsOfASpin
	switch {
	case s.isCut || s.hasParted:
	case old.hasFault() != changed.hasFault() || !bothSpin && len(old.events) != len(changed.events):
		s.part(common)
	case s.kind != resetMove && !old.hasFault():
		s.compareStatuses(len(old.world.Agents))
	}
	if s.outline == nil && s.canGoOn() {
		s.compareEntries()
	}
}

// canGoOn reports whether the last move led to a state of both worlds.
func (s *pairStepper) canGoOn() bool {
	return !s.isCut && !s.hasParted && s.sides[oldSide].world.Fault == nil
}

// appendKey appends the state keys of both worlds.
func (s *pairStepper) appendKey(key []byte) []byte {
	before := len(key)
	key = s.sides[oldSide].codec.Append(key)
	oldSize := len(key) - before
	key = s.sides[newSide].codec.Append(key)
	return binary.LittleEndian.AppendUint32(key, uint32(oldSize))
}

func (s *pairStepper) restore(key []byte) {
	const sizeBytes = 4
	end := len(key) - sizeBytes
	oldSize := binary.LittleEndian.Uint32(key[end:])
	s.sides[oldSide].codec.Restore(key[:oldSize])
	s.sides[newSide].codec.Restore(key[oldSize:end])
}

// record adds the last move to a run, and reports whether another can follow it.
func (s *pairStepper) record(run *Parting) bool {
	run.Old = append(run.Old, s.sides[oldSide].move.clone())
	run.New = append(run.New, s.sides[newSide].move.clone())
	run.Faults = slices.ContainsFunc(s.sides[:], (*pairSide).hasFault)
	if s.kind != resetMove {
		run.Ticks++
	}
	return s.canGoOn()
}

// follow makes a route's moves. It returns nil unless the worlds part.
func (s *pairStepper) follow(way route) *Parting {
	var run Parting
	for _, m := range way {
		s.picker = &packedPicks{bytes: m.picks}
		s.makeMove(m.kind)
		if !s.record(&run) {
			break
		}
	}
	if !s.hasParted {
		return nil
	}
	return run.ended()
}

// blankPlan keeps nothing for the sake of expressions.
func blankPlan(file *scenario.File) *sim.KeyPlan {
	plan := new(sim.KeyPlan)
	for _, role := range file.Roles {
		plan.Roles = append(plan.Roles, blankRolePlan(role))
	}
	return plan
}
