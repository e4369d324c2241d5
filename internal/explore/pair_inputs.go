package explore

import (
	"encoding/binary"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// pairInput is one agent's copies of an input. A move sets both or neither, as a scenario does.
//
// As in lazy.go, it is chosen when first used, and forgotten between moves. A write counts as a use, since
// the other world may keep the chosen value. It is forgotten only while both copies have one declared value.
type pairInput struct {
	copies    [2]*agentInput // by side; nil where the world has no such variable
	index     int
	choices   []expr.Value // one of each kind that either world can tell apart
	isShown   bool         // a port shows its value
	isSettled bool
	isUsedBy  [2]bool
}

// present lists the copies that there are.
func (in *pairInput) present() []*agentInput {
	switch {
	case in.copies[oldSide] == nil:
		return in.copies[newSide:]
	case in.copies[newSide] == nil:
		return in.copies[:newSide]
	default:
		return in.copies[:]
	}
}

func (s *pairStepper) addInputs() {
	type inputName struct {
		variable string
		agent    int32
	}
	byName := map[inputName]*pairInput{}
	for _, side := range s.sides {
		side.addInputs()
		side.paired = make([]*pairInput, len(side.inputs))
		for i, own := range side.inputs {
			name := inputName{s.pair.nameOf(side.number, own), own.agent.Place}
			if byName[name] == nil {
				byName[name] = &pairInput{index: len(s.inputs)}
				s.inputs = append(s.inputs, byName[name])
			}
			byName[name].copies[side.number] = own
			byName[name].isShown = byName[name].isShown || side.part.shown[own.Var]
			side.paired[i] = byName[name]
		}
	}
	for _, in := range s.inputs {
		in.choices = s.pair.choicesOf(in)
	}
}

// nameOf is the same for the two copies of an input.
func (p *pair) nameOf(side int, own *agentInput) string {
	roles := p.matches[own.agent.Index].roles
	entry := roles[side].Entry(own.Var)
	if p.AreBare && entry != nil && entry.IsLocal {
		if namesake := varNamed(p.parts[1-side].file, own.Var.Name); roles[1-side].Entry(namesake) == nil {
			return entry.LastingName
		}
	}
	return own.Var.Name
}

// choicesOf works them out once for all agents and steppers.
func (p *pair) choicesOf(in *pairInput) []expr.Value {
	first := in.present()[0]
	if known := p.choices[first.input]; known != nil {
		return known
	}
	if in.isShown {
		return first.Values
	}
	var kinds []kindOfValue
	for side, own := range in.copies {
		if own != nil {
			part := p.parts[side]
			kinds = append(kinds, kindsOf(part.file, own.Vary, part.ofScripts))
		}
	}
	p.choices[first.input] = oneOfEachKind(first.Values, kinds...)
	return p.choices[first.input]
}

func (in *pairInput) isLazy() bool {
	return !slices.ContainsFunc(in.present(), func(own *agentInput) bool { return !own.isLazy })
}

// isPlain reports whether leaving the input as it is does nothing that one of its choices would not.
func (in *pairInput) isPlain() bool {
	copies := in.present()
	isOdd := func(own *agentInput) bool {
		return own.writesShow || !own.isDeclared() || *own.value != *copies[0].value
	}
	return !slices.ContainsFunc(copies, isOdd)
}

func (s *pairStepper) chooseEarlyInputs() {
	countsInReset := func(own *agentInput) bool { return own.readInReset || own.writesAddUp }
	for _, in := range s.inputs {
		if !in.isLazy() && (s.kind != resetMove || in.isShown || slices.ContainsFunc(in.present(), countsInReset)) {
			s.chooseInput(in)
		}
	}
}

func (s *pairStepper) beforeUse(side *pairSide, a *sim.Agent, v *expr.Var) {
	if side.byVar == nil || !s.isMoving || s.isSetting {
		return
	}
	own := side.byVar[side.placeOfVar(a, v)]
	if own == nil {
		return
	}
	in := side.paired[own.index]
	if !in.isSettled && in.isLazy() {
		s.chooseInput(in)
	}
	in.isUsedBy[side.number] = true
}

func (s *pairStepper) chooseInput(in *pairInput) {
	in.isSettled = true
	in.isUsedBy = [2]bool{}
	s.settled = append(s.settled, in)
	leaveAsItIs := len(in.choices)
	options := len(in.choices)
	if !in.isPlain() {
		options++
	}
	choice := s.pick(firstInputSlot+in.index, options)
	if choice == leaveAsItIs {
		return
	}
	s.set(in, in.choices[choice])
	for number, own := range in.copies {
		if own != nil {
			move := &s.sides[number].move
			set := scenario.Assignment{Var: own.Var, Agents: scenario.One(own.agent.Index), Value: in.choices[choice]}
			move.Sets = append(move.Sets, set)
		}
	}
}

func (s *pairStepper) set(in *pairInput, value expr.Value) {
	s.isSetting = true
	for _, own := range in.present() {
		own.lastGiven = value
		own.agent.Set(own.Var, value, own.Var.Pos)
	}
	s.isSetting = false
}

func (s *pairStepper) forgetInputs() {
	for _, in := range s.inputs {
		s.forget(in)
	}
}

func (s *pairStepper) forget(in *pairInput) {
	if s.pair.canRestore() && in.isPlain() && *in.present()[0].value != in.choices[0] {
		s.set(in, in.choices[0])
	}
}

// forgetSpentInputs is for the middle of a tick. It forgets the inputs that each world reads once, and has read.
func (s *pairStepper) forgetSpentInputs() {
	s.settled = slices.DeleteFunc(s.settled, func(in *pairInput) bool {
		for side, own := range in.copies {
			if own != nil && (!own.isLazy || !own.isReadOnce || !own.isLeftToLeaves || !in.isUsedBy[side]) {
				return false
			}
		}
		s.forget(in)
		in.isSettled = false
		return true
	})
}

// appendSettled appends which inputs the rest of a tick cannot choose any more.
func (s *pairStepper) appendSettled(key []byte) []byte {
	slices.SortFunc(s.settled, func(a, b *pairInput) int { return a.index - b.index })
	for _, in := range s.settled {
		key = binary.AppendUvarint(key, uint64(in.index)+1)
	}
	return append(key, 0)
}
