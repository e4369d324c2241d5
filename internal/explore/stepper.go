package explore

import (
	"math"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// picker makes a move's choices.
type picker interface {
	// pick returns a number below options. The slot names the question, such as the value of one variable.
	pick(slot, options int) int
}

// The slots of resets and of the clock's step. One for each agentInput follows,
// then one for each of stepper.calls, and then two for each node of each agent.
const (
	resetSlot      = iota // whether there is a reset
	resetAgentSlot        // whose it is
	dtSlot
	firstInputSlot
)

// stepper moves a part's world by one beat at a time, asking a picker for every choice.
type stepper struct {
	part   *part
	world  *sim.World
	picker picker
	calls  []scenario.Call // those that a move may make, each for one agent

	inputs  []*agentInput
	byVar   []*agentInput // see placeOfVar; nil for a variable that is no input
	early   []*agentInput // those that may have to be chosen before they are read
	settled []*agentInput

	move     Move // the last one; the next reuses its lists
	moves    int  // how many it has begun
	isMoving bool

	// The rest is only for a pass. A stepper without a cone makes real runs.
	cone         *cone
	loose        looseness
	codec        *sim.StateCodec
	merger       *merger // nil if ticks are followed whole
	hasPicked    bool    // since the last merge point
	looseChoices int     // how many this move has made
	blame        *blame  // nil unless it is wanted
	escape       *escape // what Go code has done that a state key cannot hold, or nil
}

// newStepper returns a stepper for real runs, whose world is in the first state.
func (p *part) newStepper(picker picker) *stepper {
	s := p.stepperWithoutHooks(picker)
	s.world.Attach(s.inputHooks())
	return s
}

// newPassStepper returns a stepper for the runs of a pass. Call forgetInputs after each move.
func (p *part) newPassStepper(picker picker, kind passKind) *stepper {
	s := p.stepperWithoutHooks(picker)
	s.cone = p.cone
	s.loose = kind.loose
	s.dropInputsOutsideCone()
	hooks := s.inputHooks()
	hooks.Loose = s.looseTimers()
	hooks.RunsOut = s.runsOut
	hooks.EndsTick = s.endsTick
	hooks.Skips = s.cone.skips
	hooks.Escaped = s.noteEscape
	s.world.Attach(hooks)

	plan := *p.plan
	if kind.keepsClock {
		plan.MaxNow = math.MaxInt64
	}
	s.codec = sim.NewStateCodec(s.world, &plan)
	s.forgetInputs()
	for _, in := range s.inputs {
		in.isLoose = s.loose.has(in.item)
		in.first = *in.value
	}
	return s
}

func (p *part) stepperWithoutHooks(picker picker) *stepper {
	s := &stepper{part: p, picker: picker}
	s.world = sim.New(sim.Config{File: p.file, Setup: p.setup, Invariants: p.invariants, Only: p.agents})
	s.world.Choose = s.chooseAnswer
	s.world.ChooseChild = s.chooseChild
	s.addInputs()
	s.addCalls()
	return s
}

func (s *stepper) addCalls() {
	for _, call := range s.part.file.Explore.Do {
		for _, a := range s.world.AgentsAmong(call.Agents) {
			call.Agents = scenario.One(a.Index)
			s.calls = append(s.calls, call)
		}
	}
}

func (s *stepper) inputHooks() sim.Hooks {
	if len(s.inputs) == 0 {
		return sim.Hooks{}
	}
	return sim.Hooks{BeforeRead: s.beforeRead, BeforeWrite: s.beforeWrite}
}

// pick asks the picker only if there is a choice.
func (s *stepper) pick(slot, options int) int {
	if options == 1 {
		return 0
	}
	s.hasPicked = true
	return s.picker.pick(slot, options)
}

// moveKind tells ticks from resets.
type moveKind uint8

const (
	firstTick moveKind = iota // it has no step of the clock
	laterTick
	resetMove
)

// tickKind is the kind of a run's tick, counted from 0.
func tickKind(tick int) moveKind {
	if tick == 0 {
		return firstTick
	}
	return laterTick
}

func (s *stepper) makeMove(kind moveKind) {
	s.beginMove()
	if kind == resetMove {
		s.reset()
	} else {
		s.tick(kind)
	}
	s.isMoving = false
}

func (s *stepper) beginMove() {
	s.move = Move{Sets: s.move.Sets[:0], Calls: s.move.Calls[:0], Answers: s.move.Answers[:0]}
	s.moves++
	s.isMoving = true
	s.hasPicked = false
	s.looseChoices = 0
	for _, in := range s.settled {
		in.isSettled = false
	}
	s.settled = s.settled[:0]
	clear(s.world.Deadlines)
	s.world.Begin()
}

func (s *stepper) tick(kind moveKind) {
	s.chooseBeforeTick()
	s.chooseCalls()
	if kind == laterTick {
		dts := s.part.file.Explore.Dts
		s.move.Dt = dts[s.pick(dtSlot, len(dts))]
	}
	s.world.TickAfter(s.world.Now+s.move.Dt, s.move.Dt)
}

func (s *stepper) reset() {
	s.move.IsReset = true
	options := len(s.world.Agents)
	if s.part.mayResetOutsider() {
		options++
	}
	place := s.pick(resetAgentSlot, options)
	if place == len(s.world.Agents) {
		s.resetOutsider()
		return
	}
	a := s.world.Agents[place]
	s.move.Agent = a.Index
	s.chooseBeforeReset(a)
	a.Reset()
}

// chooseCalls makes or leaves out each declared call of a command.
func (s *stepper) chooseCalls() {
	const leftOut, options = 0, 2
	for i := range s.calls {
		if s.pick(firstInputSlot+len(s.inputs)+i, options) != leftOut {
			s.move.Calls = append(s.move.Calls, s.calls[i])
			s.world.Do(&s.calls[i])
		}
	}
}

// answerSlot is the slot of a node's answers, and timerSlot that of its timer.
func (s *stepper) answerSlot(a *sim.Agent, node int) int {
	return firstInputSlot + len(s.inputs) + len(s.calls) + 2*(node*len(s.world.Agents)+int(a.Place))
}

func (s *stepper) timerSlot(a *sim.Agent, node int) int { return s.answerSlot(a, node) + 1 }

// chooseAnswer answers for a free leaf or a chance, and returns 0 for any other node.
// The world asks only when it calls the node, so a node that a tick does not reach is no choice.
func (s *stepper) chooseAnswer(a *sim.Agent, node int) shape.Status {
	if s.standsStill(a, node) {
		return s.stillAnswer(a, node)
	}
	allowed := s.part.file.Explore.Free[a.Role.Number][node]
	if n := &a.Tree.Nodes[node]; n.Kind == shape.Chance {
		allowed = shape.StatusOf(n.P > 0).Outcome() | shape.StatusOf(n.P == 1).Outcome()
	}
	if allowed == 0 {
		return 0
	}
	options := statusesIn(allowed)
	status := options[s.pick(s.answerSlot(a, node), len(options))]
	s.move.Answers = append(s.move.Answers, Answer{Agent: a.Index, Node: node, Status: status})
	return status
}

// statusesIn lists those that a leaf can give.
func statusesIn(allowed shape.Outcomes) []shape.Status {
	statuses := make([]shape.Status, 0, shape.Running)
	for status := shape.Success; status <= shape.Running; status++ {
		if allowed.Has(status.Outcome()) {
			statuses = append(statuses, status)
		}
	}
	return statuses
}

// chooseChild picks for a choice or a random selector. A search may pick any child that the node could.
func (s *stepper) chooseChild(a *sim.Agent, node int, among []int) int {
	if s.standsStill(a, node) {
		return among[0]
	}
	child := among[s.pick(s.answerSlot(a, node), len(among))]
	s.move.Answers = append(s.move.Answers, Answer{Agent: a.Index, Node: node, Child: child})
	return child
}

// hasFault reports whether the last move could not be run.
func (s *stepper) hasFault() bool { return s.world.Fault != nil && !s.world.IsCutShort() }
