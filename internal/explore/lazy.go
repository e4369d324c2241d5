package explore

import (
	"encoding/binary"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// A scenario sets its inputs before a tick. A stepper leaves each one open, and chooses it when it is first read.
// Nothing can tell the difference, and a move that does not read an input, or writes it first, has no such choice.
//
// After a move it forgets the inputs: each one that has a declared value gets its first choice, so that states
// which differ only there have one state key. Nothing can tell, as a move chooses an input before it reads it.
//
// A value that is not declared stays, as a move can leave it but cannot choose it. If no move reads it, it is
// never replaced. That loses no run, as the state that still has it can do all that the other could.

// agentInput is one agent's copy of an input.
type agentInput struct {
	*input
	index     int // among the stepper's inputs
	item      int // in a looseness
	agent     *sim.Agent
	value     *expr.Value // the variable, in the agent's environment
	lastGiven expr.Value  // always a declared value, which spares isDeclared most look-ups
	isSettled bool        // this move has chosen or written it
	looseInput
}

// isDeclared reports whether the variable has one of its declared values.
// It may not: its first value, and one from an effect, can be anything.
func (in *agentInput) isDeclared() bool { return *in.value == in.lastGiven || in.declared[*in.value] }

// canBeLazy reports whether every read of an input is seen, and setting it has no effect but on its value.
func (d *division) canBeLazy(in *input) bool {
	if !d.uses(LazyInputs) || in.writesShow || d.file.IsField(in.Var) {
		return false
	}
	return !in.Var.OnBoard || !d.isEverRefused(in)
}

// isEverRefused reports whether a blackboard refuses one of an input's choices. That is a fault, read or not.
func (d *division) isEverRefused(in *input) bool {
	var firsts []int
	for agent := range firstsOfTheirSort(d.file) {
		if agent < len(d.file.Agents) {
			firsts = append(firsts, agent)
		}
	}
	slices.Sort(firsts)
	w := sim.New(sim.Config{File: d.file, Setup: d.setup, Only: firsts})
	for _, value := range in.choices {
		w.Begin()
		w.Set(scenario.Assignment{Var: in.Var, Agents: in.Agents, Value: value})
	}
	return w.Fault != nil
}

// addInputs gives the stepper each agent's copy of each input.
func (s *stepper) addInputs() {
	file := s.part.file
	inputs := s.part.inputs()
	if len(inputs) > 0 {
		s.byVar = make([]*agentInput, file.Shared+file.Own*len(s.world.Agents))
	}
	for i := range inputs {
		in := &inputs[i]
		for _, a := range s.world.Agents {
			if !in.appliesTo(a, inputs) {
				continue
			}
			own := &agentInput{input: in, index: len(s.inputs), item: i, agent: a}
			own.value = a.Env.Slot(in.Var)
			own.lastGiven = in.choices[0]
			s.inputs = append(s.inputs, own)
			s.byVar[s.placeOfVar(a, in.Var)] = own
			if !in.isLazy || s.part.needsEveryState() {
				s.early = append(s.early, own)
			}
		}
	}
}

func (s *stepper) placeOfVar(a *sim.Agent, v *expr.Var) int {
	if v.Shared {
		return v.Slot
	}
	file := s.part.file
	return file.Shared + int(a.Place)*file.Own + v.Slot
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

// chooseBeforeTick chooses the inputs that cannot wait. A question about every state, and not about runs,
// also needs the states in which a value that is not declared has been replaced unread.
func (s *stepper) chooseBeforeTick() {
	for _, in := range s.early {
		if !in.isLazy || !in.isDeclared() {
			s.chooseInput(in)
		}
	}
}

// chooseBeforeReset chooses those that cannot wait, if an agent's reset can read them or their writes add up.
// The others make no difference to the reset, and the next move that can read them chooses them itself.
func (s *stepper) chooseBeforeReset(a *sim.Agent) {
	readsAnyAgent := s.part.file.Code != nil || s.part.file.ReadsOthers
	for _, in := range s.early {
		isRead := in.readInReset && (in.agent == a || in.Var.Shared || readsAnyAgent)
		if !in.isLazy && (isRead || in.writesAddUp) {
			s.chooseInput(in)
		}
	}
}

func (s *stepper) beforeRead(a *sim.Agent, v *expr.Var) {
	if in := s.byVar[s.placeOfVar(a, v)]; in != nil && in.isLazy && !in.isSettled && s.isMoving {
		s.chooseInput(in)
	}
}

func (s *stepper) beforeWrite(a *sim.Agent, v *expr.Var) {
	if in := s.byVar[s.placeOfVar(a, v)]; in != nil && s.isMoving {
		s.settle(in)
	}
}

func (s *stepper) settle(in *agentInput) {
	if !in.isSettled {
		in.isSettled = true
		s.settled = append(s.settled, in)
	}
}

// chooseInput chooses an input's value. A scenario may also leave a variable as it is. That is one more option
// only if its value is not declared, as otherwise one of the choices acts just like it, or if the tree can tell
// a write from none.
func (s *stepper) chooseInput(in *agentInput) {
	s.settle(in)
	leaveAsItIs := len(in.choices)
	options := len(in.choices)
	if in.writesShow || !in.isDeclared() {
		options++
	}
	choice := s.pick(firstInputSlot+in.index, options)
	if in.isLoose {
		s.noteLooseChoice(in, choice)
	}
	if choice == leaveAsItIs {
		return
	}
	value := in.choices[choice]
	in.lastGiven = value
	set := scenario.Assignment{Var: in.Var, Agents: scenario.One(in.agent.Index), Value: value}
	s.move.Sets = append(s.move.Sets, set)
	in.agent.Set(in.Var, value, in.Var.Pos)
}

// forgetInputs forgets all of them, between two moves.
func (s *stepper) forgetInputs() {
	for _, in := range s.inputs {
		s.forget(in)
	}
}

// forgetSpentInputs is for the middle of a tick. It forgets the inputs that cannot be read again, and the loose ones.
func (s *stepper) forgetSpentInputs(ticking *sim.Agent, node int) {
	s.settled = slices.DeleteFunc(s.settled, func(in *agentInput) bool {
		if !in.isLoose && s.canStillBeRead(in, ticking, node) {
			return false
		}
		s.forget(in)
		in.isSettled = false
		return true
	})
}

func (s *stepper) forget(in *agentInput) {
	forgotten := in.choices[0]
	if in.isLoose {
		forgotten = in.first
	}
	if *in.value == forgotten || in.writesShow || !in.isDeclared() {
		return
	}
	if in.Var.OnBoard || !in.isLazy {
		in.agent.Set(in.Var, forgotten, in.Var.Pos)
	} else {
		*in.value = forgotten
	}
}

// appendSettled appends which inputs the rest of a tick cannot choose any more.
func (s *stepper) appendSettled(key []byte) []byte {
	slices.SortFunc(s.settled, func(a, b *agentInput) int { return a.index - b.index })
	for _, in := range s.settled {
		key = binary.AppendUvarint(key, uint64(in.index)+1)
	}
	return append(key, 0)
}
