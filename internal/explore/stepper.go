package explore

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// picker makes the choices. A slot is one recurring question, such as a variable's value.
type picker interface {
	pick(slot, options int) int
}

// The slots of resets and of the clock's step. Inputs and then nodes follow.
const (
	resetSlot      = iota // whether there is a reset
	resetAgentSlot        // whose it is
	dtSlot
	firstInputSlot
)

// stepper moves a world by one beat, asking a picker for every choice.
type stepper struct {
	*part
	world  *sim.World
	picker picker
	knobs  []agentInput
	move   move // the last; its lists are reused
	seen   []shape.Outcomes
}

// agentInput is one agent's copy of an input.
type agentInput struct {
	*input
	agent *sim.Agent
	slot  *expr.Value
	known expr.Value // a value that is known to be declared
}

func (k *agentInput) isDeclared() bool { return *k.slot == k.known || k.declared[*k.slot] }

func (p *part) newStepper(by picker, seen []shape.Outcomes) *stepper {
	s := &stepper{part: p, picker: by, seen: seen}
	s.world = sim.New(sim.Config{File: p.file, Setup: p.setup, Invariants: p.invariants, Only: p.agents})
	s.world.Choose = s.choose
	inputs := p.inputs()
	for i := range inputs {
		in := &inputs[i]
		for _, a := range s.world.Agents {
			overridden := in.Agent == scenario.Every &&
				slices.ContainsFunc(inputs, func(other input) bool { return other.Var == in.Var && other.Agent == a.Index })
			if a.Covers(in.Agent) && !overridden && (!in.Var.Shared || a.Place == 0) {
				s.knobs = append(s.knobs, agentInput{in, a, a.Env.Slot(in.Var), in.choices[0]})
			}
		}
	}
	return s
}

func (s *stepper) pick(slot, options int) int {
	if options == 1 {
		return 0
	}
	return s.picker.pick(slot, options)
}

// tick chooses every input and the clock's step, and then ticks.
func (s *stepper) tick(first bool) {
	s.begin()
	for i := range s.knobs {
		s.vary(i)
	}
	if !first {
		steps := s.file.Explore.Dts
		s.move.dt = steps[s.pick(dtSlot, len(steps))]
	}
	s.world.Tick(s.world.Now + s.move.dt)
}

// reset chooses an agent and the inputs that its reset can read, and then resets it.
// The other inputs can as well be changed afterwards.
func (s *stepper) reset() {
	s.begin()
	a := s.world.Agents[s.pick(resetAgentSlot, len(s.world.Agents))]
	s.move.isReset = true
	s.move.agent = a.Index
	readsAnyAgent := s.file.Tree.Program.Opaque()
	for i := range s.knobs {
		k := &s.knobs[i]
		if k.readInReset && (k.agent == a || k.Var.Shared || readsAnyAgent) {
			s.vary(i)
		}
	}
	a.Reset()
}

func (s *stepper) begin() {
	s.move = move{sets: s.move.sets[:0], answers: s.move.answers[:0]}
	s.world.Begin()
}

// vary chooses the value of one knob. A value outside those declared may also be left as it is.
func (s *stepper) vary(i int) {
	k := &s.knobs[i]
	options := len(k.choices)
	if !k.isDeclared() {
		options++
	}
	choice := s.pick(firstInputSlot+i, options)
	if choice == len(k.choices) {
		return
	}
	k.known = k.choices[choice]
	s.move.sets = append(s.move.sets, scenario.Assignment{Var: k.Var, Agent: k.agent.Index, Value: k.known})
	k.agent.Set(k.Var, k.known, k.Var.Pos)
}

// choose answers for a free leaf or a chance. Only what a tick really calls is a choice.
func (s *stepper) choose(a *sim.Agent, node int) shape.Status {
	n, first, options := &s.file.Tree.Nodes[node], shape.Success, 2
	switch {
	case n.Kind == shape.Chance && (n.P == 0 || n.P == 1):
		first, options = shape.StatusOf(n.P == 1), 1
	case n.Kind == shape.Chance:
	case !s.file.Explore.Free[s.setup.ScriptOf[node]]:
		return 0
	case n.CanAnswerRunning():
		options = 3
	}
	status := first + shape.Status(s.pick(firstInputSlot+len(s.knobs)+node, options))
	s.move.answers = append(s.move.answers, answer{a.Index, node, status})
	return status
}

// noteOutcomes reports whether the last move gave some node an outcome that is new.
func (s *stepper) noteOutcomes() (novel bool) {
	for _, e := range s.world.Log {
		if outcome := run.OutcomeOf(s.world, e); s.seen[e.Node]&outcome != outcome {
			s.seen[e.Node] |= outcome
			novel = true
		}
	}
	return novel
}

// forget gives each input that has a declared value one fixed value. Nothing can tell,
// as a move chooses an input again before it reads it.
func (s *stepper) forget() {
	for i := range s.knobs {
		k := &s.knobs[i]
		if k.isDeclared() {
			k.known = k.choices[0]
			*k.slot = k.known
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

// longest is how many ticks a run can have before the clock could overflow.
func (p *part) longest() int {
	const most = 1<<31 - 1
	return int(min(most, (1<<63-1)/slices.Max(p.file.Explore.Dts)))
}
