package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// picker makes a move's choices.
type picker interface {
	// pick returns a number below options. The slot names the question, such as the value of one variable.
	pick(slot, options int) int
}

// The slots of resets and of the clock's step. One for each agentInput follows,
// then one for each of stepper.calls, and then one for each node of each role.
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
	inputs []agentInput
	calls  []scenario.Call // those that a move may make, each for one agent
	move   move            // the last one; the next reuses its lists
}

// agentInput is one agent's copy of an input.
type agentInput struct {
	*input
	agent     *sim.Agent
	value     *expr.Value // the variable, in the agent's environment
	lastGiven expr.Value  // always a declared value, which spares isDeclared most look-ups
}

// isDeclared reports whether the variable has one of its declared values.
// It may not: its first value, and one from an effect, can be anything.
func (in *agentInput) isDeclared() bool { return *in.value == in.lastGiven || in.declared[*in.value] }

// newStepper returns a stepper whose world is in the first state.
func (p *part) newStepper(picker picker) *stepper {
	s := &stepper{part: p, picker: picker}
	s.world = sim.New(sim.Config{File: p.file, Setup: p.setup, Invariants: p.invariants, Only: p.agents})
	s.world.Choose = s.chooseAnswer
	s.world.ChooseChild = s.chooseChild
	inputs := p.inputs()
	for i := range inputs {
		in := &inputs[i]
		for _, a := range s.world.Agents {
			if in.appliesTo(a, inputs) {
				own := agentInput{input: in, agent: a, value: a.Env.Slot(in.Var), lastGiven: in.choices[0]}
				s.inputs = append(s.inputs, own)
			}
		}
	}
	for _, call := range p.file.Explore.Do {
		for _, a := range s.world.AgentsAmong(call.Agents) {
			call.Agents = scenario.One(a.Index)
			s.calls = append(s.calls, call)
		}
	}
	return s
}

// appliesTo reports whether an input, which is one of all, is to be varied for an agent.
func (in *input) appliesTo(a *sim.Agent, all []input) bool {
	if in.Var.Shared && a.Place != 0 {
		return false // there is one copy, which is set through the first agent
	}
	isNarrower := func(other input) bool {
		return other.Var == in.Var && other.Agents.Has(a.Index) && other.Agents.Count() < in.Agents.Count()
	}
	return in.Agents.Has(a.Index) && !slices.ContainsFunc(all, isNarrower)
}

// pick asks the picker only if there is a choice.
func (s *stepper) pick(slot, options int) int {
	if options == 1 {
		return 0
	}
	return s.picker.pick(slot, options)
}

// tick chooses every input and the clock's step, and then ticks. The first tick has no step.
func (s *stepper) tick(first bool) {
	s.beginMove()
	for i := range s.inputs {
		s.chooseInput(i)
	}
	s.chooseCalls()
	if !first {
		dts := s.part.file.Explore.Dts
		s.move.dt = dts[s.pick(dtSlot, len(dts))]
	}
	s.world.TickAfter(s.world.Now+s.move.dt, s.move.dt)
}

// reset chooses an agent and the inputs that its reset can read, and then resets it. The other inputs
// make no difference to the reset, and the next move that can read them chooses them itself.
func (s *stepper) reset() {
	s.beginMove()
	a := s.world.Agents[s.pick(resetAgentSlot, len(s.world.Agents))]
	s.move.isReset = true
	s.move.agent = a.Index
	readsAnyAgent := s.part.file.Code != nil || s.part.file.ReadsOthers
	for i := range s.inputs {
		in := &s.inputs[i]
		if in.readInReset && (in.agent == a || in.Var.Shared || readsAnyAgent) {
			s.chooseInput(i)
		}
	}
	a.Reset()
}

func (s *stepper) beginMove() {
	s.move = move{sets: s.move.sets[:0], calls: s.move.calls[:0], answers: s.move.answers[:0]}
	s.world.Begin()
}

// chooseInput chooses the value of the ith input. A scenario may also leave a variable as it is.
// That is one more option only if its value is not declared, as otherwise one of the choices acts just like it,
// or if the tree can tell a write from none.
func (s *stepper) chooseInput(i int) {
	in := &s.inputs[i]
	leaveAsItIs := len(in.choices)
	options := len(in.choices)
	if in.writesShow || !in.isDeclared() {
		options++
	}
	choice := s.pick(firstInputSlot+i, options)
	if choice == leaveAsItIs {
		return
	}
	value := in.choices[choice]
	in.lastGiven = value
	set := scenario.Assignment{Var: in.Var, Agents: scenario.One(in.agent.Index), Value: value}
	s.move.sets = append(s.move.sets, set)
	in.agent.Set(in.Var, value, in.Var.Pos)
}

// chooseCalls makes or leaves out each declared call of a command.
func (s *stepper) chooseCalls() {
	const leftOut, options = 0, 2
	for i := range s.calls {
		if s.pick(firstInputSlot+len(s.inputs)+i, options) != leftOut {
			s.move.calls = append(s.move.calls, s.calls[i])
			s.world.Do(&s.calls[i])
		}
	}
}

// slotOf is the slot of a node's answers.
func (s *stepper) slotOf(a *sim.Agent, node int) int {
	return firstInputSlot + len(s.inputs) + len(s.calls) + node*len(s.world.Roles) + a.Role.Number
}

// freeAnswers is what a search can make a node answer. Running is last, as not every node can give it.
var freeAnswers = [...]shape.Status{shape.Success, shape.Failure, shape.Running}

// chooseAnswer answers for a free leaf or a chance, and returns 0 for any other node.
// The world asks only when it calls the node, so a node that a tick does not reach is no choice.
func (s *stepper) chooseAnswer(a *sim.Agent, node int) shape.Status {
	n := &a.Tree.Nodes[node]
	isChance := n.Kind == shape.Chance
	if !isChance && !s.part.file.Explore.Free[a.Role.Number][node] {
		return 0
	}
	slot := s.slotOf(a, node)
	var status shape.Status
	switch {
	case isChance && (n.P == 0 || n.P == 1):
		status = shape.StatusOf(n.P == 1)
	case !isChance && n.CanAnswerRunning():
		status = freeAnswers[s.pick(slot, len(freeAnswers))]
	default:
		status = freeAnswers[s.pick(slot, len(freeAnswers)-1)]
	}
	s.move.answers = append(s.move.answers, answer{agent: a.Index, node: node, status: status})
	return status
}

// chooseChild picks for a choice or a random selector. A search may pick any child that the node could.
func (s *stepper) chooseChild(a *sim.Agent, node int, among []int) int {
	child := among[s.pick(s.slotOf(a, node), len(among))]
	s.move.answers = append(s.move.answers, answer{agent: a.Index, node: node, child: child})
	return child
}

// forgetInputs sets each input that has a declared value to its first choice, so that states which differ
// only there get one state key. Nothing can tell, as a move chooses an input again before it reads it.
// A value that is not declared stays, as a move can leave it but cannot choose it.
func (s *stepper) forgetInputs() {
	for i := range s.inputs {
		in := &s.inputs[i]
		if in.writesShow || !in.isDeclared() {
			continue
		}
		in.lastGiven = in.choices[0]
		if in.Var.OnBoard {
			in.agent.Set(in.Var, in.lastGiven, in.Var.Pos)
		} else {
			*in.value = in.lastGiven
		}
	}
}

// faultPos is where the last move went wrong, if it could not be run.
func (s *stepper) faultPos() source.Pos {
	if s.world.Fault == nil {
		return source.Pos{}
	}
	return s.world.Fault.Pos
}
