package explore

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// sharedAnswers is what has been chosen in a move, so that both worlds get the same.
//
// A question is asked in an epoch, which is how many actions its world has called in the move. So the nth call
// gets the same answer on both sides, and conditions that are alike answer alike until an action is called.
type sharedAnswers []sharedAnswer

type sharedAnswer struct {
	asking
	value   int
	askedBy [2]bool // by side
	isOnce  bool    // neither world can ask it twice in a tick
}

// asking identifies a question within a move.
type asking struct {
	agent int32
	epoch int
	sharedQuestion
}

// sharedQuestion is what is asked. Two nodes that may give other answers share none, or one would limit the other.
type sharedQuestion struct {
	what    string
	allowed shape.Outcomes // 0 if the answer is no status
}

// share returns the value that a question has been given, or gives it one.
func (s *pairStepper) share(side *pairSide, a *sim.Agent, q sharedQuestion, choose func() int) *sharedAnswer {
	asked := asking{agent: a.Place, epoch: side.epoch, sharedQuestion: q}
	at, isKnown := s.answers.find(asked)
	if !isKnown {
		s.answers = slices.Insert(s.answers, at, sharedAnswer{asking: asked, value: choose()})
	}
	s.answers[at].askedBy[side.number] = true
	return &s.answers[at]
}

// find returns the index of a question, or where it belongs. The answers are in the order of their epochs.
func (answers sharedAnswers) find(asked asking) (at int, isKnown bool) {
	byEpoch := func(a sharedAnswer, epoch int) int { return a.epoch - epoch }
	at, _ = slices.BinarySearchFunc(answers, asked.epoch, byEpoch)
	for ; at < len(answers) && answers[at].epoch == asked.epoch; at++ {
		if answers[at].asking == asked {
			return at, true
		}
	}
	return at, false
}

// appendLiveAnswers appends those that either world may still be given. Both must be in one epoch.
func (s *pairStepper) appendLiveAnswers(key []byte) []byte {
	old := s.sides[oldSide]
	if s.isEventAt(old) && s.isEventAt(s.sides[newSide]) {
		return append(key, 0)
	}
	var live []sharedAnswer
	for _, a := range slices.Backward(s.answers) {
		if a.epoch < old.epoch {
			break
		}
		isSpent := a.isOnce && a.askedBy == [2]bool{true, true}
		if a.agent == old.at.agent.Place && !isSpent {
			live = append(live, a)
		}
	}
	slices.SortFunc(live, func(a, b sharedAnswer) int {
		return cmp.Or(cmp.Compare(a.what, b.what), cmp.Compare(a.allowed, b.allowed))
	})
	key = binary.AppendUvarint(key, uint64(len(live)))
	for _, a := range live {
		key = appendSized(key, []byte(a.what))
		key = binary.AppendUvarint(key, uint64(a.allowed))
		key = binary.AppendUvarint(key, uint64(a.value))
	}
	return key
}

// simplestFirst lists the statuses of each set. Failure comes late, as it leads to retries and so to long stories.
var simplestFirst = func() (lists [shape.CanHalt][]shape.Status) {
	for set := range shape.CanHalt {
		all := []shape.Status{shape.Success, shape.Running, shape.Failure, shape.Skipped}
		lists[set] = slices.DeleteFunc(all, func(status shape.Status) bool { return !set.Has(status.Outcome()) })
	}
	return lists
}()

// nextCall is the question of what the next action answers, whichever that is.
const nextCall = ""

// answer is a world's Choose.
func (s *pairStepper) answer(side *pairSide, a *sim.Agent, node int) shape.Status {
	allowed := side.part.file.Explore.Free[a.Role.Number][node]
	what := nextCall
	switch n := &a.Tree.Nodes[node]; {
	case n.Kind == shape.Chance && (s.outline == nil || !s.outline.isEvent(side.number, a, node)):
		return side.noteAnswer(a, node, s.roll(side, a, node))
	case s.outline != nil:
		allowed, what = s.outline.question(side.number, a, node)
	case allowed == 0:
		return 0
	case !n.Acts():
		what = s.callText(side, a, node)
	}
	choose := func() int {
		options := simplestFirst[allowed]
		first := max(0, slices.Index(options, s.usualAnswer(side, a, node)))
		return int(options[(first+s.pick(s.slotOf(side, a, node), len(options)))%len(options)])
	}
	m := s.pair.matches[a.Index]
	if what != nextCall && hasOwnBaseline(&a.Tree.Nodes[node]) {
		what += m.amongNamesakes(side.number, node)
	}
	shared := s.share(side, a, sharedQuestion{what: what, allowed: allowed}, choose)
	shared.isOnce = what != nextCall && m.isAskedOnce(a.Tree.Nodes[node].ID)
	return side.noteAnswer(a, node, shape.Status(shared.value))
}

// usualAnswer is the one to try first, or 0. That of a free leaf's script gives runs that need few changes.
// In an outline, the first choice for a branch of a selector is to stay out of the way, as most real ones can.
func (s *pairStepper) usualAnswer(side *pairSide, a *sim.Agent, node int) shape.Status {
	if parent := a.Tree.Nodes[node].Parent; s.outline != nil && s.outline.node(side.number, a, node).isStub {
		if parent >= 0 && a.Tree.Nodes[parent].Kind == shape.Selector {
			return shape.Failure
		}
		return 0
	}
	if script := side.part.scriptOf(a.Role.Role, node); script != nil && len(script.Answers) > 0 {
		return script.Answers[0]
	}
	return 0
}

func (side *pairSide) noteAnswer(a *sim.Agent, node int, status shape.Status) shape.Status {
	side.move.Answers = append(side.move.Answers, Answer{Agent: a.Index, Node: node, Status: status})
	return status
}

// slotOf is the same for partners, so that a random run repeats itself whichever side asks first.
func (s *pairStepper) slotOf(side *pairSide, a *sim.Agent, node int) int {
	first := firstInputSlot + len(s.inputs) + len(side.calls)
	return first + s.pair.matches[a.Index].numberOf(side.number, node)*len(side.world.Agents) + int(a.Place)
}

// drawOf names the draw of a node that rolls or picks. Partners share it, unless their odds may differ in unknown ways.
func (s *pairStepper) drawOf(side *pairSide, a *sim.Agent, node int) string {
	m := s.pair.matches[a.Index]
	if m.hasOtherOdds(side.number, node) {
		return fmt.Sprint("own draw ", side.number, node)
	}
	return fmt.Sprint("draw ", m.numberOf(side.number, node))
}

// roll draws a number for a chance and its partner: one below both their probabilities, between, or above both.
func (s *pairStepper) roll(side *pairSide, a *sim.Agent, node int) shape.Status {
	m := s.pair.matches[a.Index]
	p := a.Tree.Nodes[node].P
	low, high := m.probabilities(side.number, node)
	if side.number == newSide && m.isEdited[node] { // its probability is not in the tree
		p, low, high = 0.5, 0.5, 0.5
	}
	draws := slices.DeleteFunc(slices.Compact([]float64{0, low, high}), func(draw float64) bool { return draw >= 1 })
	choose := func() int { return s.pick(s.slotOf(side, a, node), len(draws)) }
	shared := s.share(side, a, sharedQuestion{what: s.drawOf(side, a, node)}, choose)
	shared.isOnce = true
	return shape.StatusOf(draws[shared.value] < p)
}

// pickedBy is the variables that a choice's script reads. Its partner need pick the same child only if they are equal.
func pickedBy(setup *scenario.Setup, role *scenario.Role, node int) []expr.View {
	scripting := setup.Roles[role.Number]
	if index := scripting.ScriptOf[node]; index >= 0 {
		if script := scripting.Scripts[index]; script != nil && script.PickExpr != nil {
			return script.PickExpr.Views
		}
	}
	return nil
}

// chooseChild is a world's ChooseChild.
func (s *pairStepper) chooseChild(side *pairSide, a *sim.Agent, node int, among []int) int {
	choose := func() int { return among[s.pick(s.slotOf(side, a, node), len(among))] }
	var values []string
	for _, view := range pickedBy(s.pair.parts[side.number].setup, a.Role.Role, node) {
		values = append(values, view.Eval(&a.Env).String())
	}
	what := s.drawOf(side, a, node) + fmt.Sprint(among, values)
	shared := s.share(side, a, sharedQuestion{what: what}, choose)
	shared.isOnce = true
	side.move.Answers = append(side.move.Answers, Answer{Agent: a.Index, Node: node, Child: shared.value})
	return shared.value
}
