package replay

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// flightFollower ticks a tree as a flight recorder's file says. Each tick must have the recorded answers of all nodes
// in their order, and the recorded halts in any order, as a stand-in may halt sooner than its custom node did.
type flightFollower struct {
	tree  *flightTree
	world *sim.World
	agent *sim.Agent
	cuts  *cuts

	// Of the tick at hand.
	events  []flightfile.Event // those still to come, by the written tree's nodes, without halts
	halted  []int32
	read    int // how much of the world's log has been checked
	last    int // the node of the latest event that was matched
	parting *Parting
	// cutBy is how the recorded tick ended early, and wasCut says that a leaf has ended this one so.
	cutBy   scenario.Interruption
	wasCut  bool
	cutAt   int // the node whose code did it, or -1
	comment string
}

func newFlightFollower(tree *flightTree, start *scenario.Start) *flightFollower {
	f := &flightFollower{tree: tree, world: tree.newSim(start), cuts: new(cuts)}
	f.agent = f.world.Agents[0]
	f.world.Choose = f.answer
	f.world.ChooseChild = f.pick
	return f
}

// follow adds a recorded beat to a run, unless they part in it.
func (f *flightFollower) follow(r *run, recorded flightfile.Beat, sets []set) *Parting {
	w := f.world
	switch {
	case w.Fault != nil:
		return f.partingAtStart(recorded.Now)
	case recorded.Kind == flightfile.Reset:
		f.reset(r, beat{reset: scenario.ResetsAgent})
		return nil
	case recorded.Kind == flightfile.Halt:
		f.reset(r, beat{reset: scenario.HaltsAgent})
		return nil
	}
	f.begin(recorded.Events)
	w.Begin()
	w.Tick(recorded.Now)
	f.checkEnd()
	switch {
	case f.parting != nil:
		return f.parting
	case w.Fault != nil:
		return faultParting(w, recorded.Now)
	case f.wasCut:
		r.add(w, beat{sets: sets, cut: f.cutBy, comment: f.comment})
	default:
		r.add(w, beat{sets: sets})
	}
	if f.cutBy != 0 && !f.wasCut { // the tree called no leaf after the hook or the observer that did it
		f.reset(r, beat{reset: f.cutBy, comment: f.comment})
		f.cuts.byHooks++
	}
	f.cuts.halts = f.cuts.halts || f.cutBy == scenario.HaltsAgent
	return nil
}

// partingAtStart blames a node that cannot be running, as it may be below a stand-in that does not fit.
func (f *flightFollower) partingAtStart(now time.Duration) *Parting {
	p := faultParting(f.world, now)
	p.Pos = f.tree.tree.Nodes[0].Pos
	for _, state := range f.world.Setup.Start.States {
		if state.Runs && !f.agent.Nodes[state.Node].Running {
			p.nodes = []int{state.Node}
		}
	}
	return p
}

func (f *flightFollower) reset(r *run, b beat) {
	f.world.Begin()
	if b.reset == scenario.HaltsAgent {
		f.world.Halt(scenario.Every)
	} else {
		f.world.Reset(scenario.Every)
	}
	r.add(f.world, b)
}

func (f *flightFollower) begin(events []flightfile.Event) {
	*f = flightFollower{tree: f.tree, world: f.world, agent: f.agent, cuts: f.cuts, halted: f.halted[:0]}
	for _, e := range events {
		node := f.tree.written[e.Node]
		switch {
		case e.Kind >= probe.ResetAgent:
			f.noteCut(e)
		case f.cutBy != 0:
		case e.Kind != probe.Halted && f.tree.wholeAbove(int(e.Node)) >= 0:
			f.addForWhole(e)
		case node < 0:
		case e.Kind == probe.Halted:
			f.halted = append(f.halted, int32(node))
		default:
			f.events = append(f.events, flightfile.Event{Kind: e.Kind, Node: int32(node)})
		}
	}
}

// addForWhole takes an event at or below a sequence or selector that has become an action.
// Such a node has no event for running: it runs if its last event is that a node below it does.
func (f *flightFollower) addForWhole(e flightfile.Event) {
	top := f.tree.wholeAbove(int(e.Node))
	own := flightfile.Event{Kind: probe.Ran, Node: int32(f.tree.written[top])}
	if last := len(f.events) - 1; last >= 0 && f.events[last] == own {
		f.events = f.events[:last]
	}
	if int(e.Node) == top || e.Kind == probe.Ran {
		own.Kind = e.Kind
		f.events = append(f.events, own)
	}
}

// next returns the index of the next event that the world's log shows too: it has none for an inner node that runs.
func (f *flightFollower) next() int {
	at := slices.IndexFunc(f.events, func(e flightfile.Event) bool {
		return e.Kind != probe.Ran || f.tree.tree.Nodes[e.Node].IsLeaf()
	})
	if at < 0 {
		return len(f.events)
	}
	return at
}

// isPastCut reports whether all has been matched that came before the recorded tick was cut.
func (f *flightFollower) isPastCut() bool { return f.cutBy != 0 && f.next() == len(f.events) }

// take returns the next event, if that is of a node and passes a test. Otherwise the two have parted.
func (f *flightFollower) take(done happening, test func(flightfile.Event) bool) (flightfile.Event, bool) {
	at := f.next()
	if f.parting != nil || f.isPastCut() {
		return flightfile.Event{}, false
	}
	if at == len(f.events) || !test(f.events[at]) {
		f.part(done)
		return flightfile.Event{}, false
	}
	e := f.events[at]
	f.events = f.events[at+1:]
	f.last = int(e.Node)
	return e, true
}

var verbOfEvent = map[probe.EventKind]string{probe.Hit: "rolls", probe.Missed: "rolls", probe.Picked: "is picked"}

func (f *flightFollower) part(done happening) {
	inLog := nothing
	if at := f.next(); at < len(f.events) {
		e := f.events[at]
		inLog = happening{node: int(e.Node), what: verbOfEvent[e.Kind]}
		if inLog.what == "" {
			inLog.what = verbs[statusOfEvent[e.Kind]]
		}
	}
	f.parting = newParting(f.tree.tree, f.world.Now, inLog, done)
	// A custom node that answered running is to blame if its stand-in goes on.
	if len(f.events) > 0 && done.node >= 0 {
		f.parting.nodes = slices.Insert(f.parting.nodes, 0, int(f.events[0].Node), done.node)
	}
	if done.node < 0 {
		f.parting.nodes = append(f.parting.nodes, f.last)
	}
}

// check holds the ends of inner nodes, since the last call, to the recording.
func (f *flightFollower) check() {
	for ; f.read < len(f.world.Log); f.read++ {
		e := f.world.Log[f.read]
		if e.Kind == sim.Ended && !f.world.NodeOf(e).IsLeaf() {
			f.take(happening{int(e.Node), verbs[e.Status]}, func(recorded flightfile.Event) bool {
				isEnd := recorded.Kind == probe.Succeeded || recorded.Kind == probe.Failed
				return recorded.Node == e.Node && isEnd && statusOfEvent[recorded.Kind] == e.Status
			})
		}
	}
}

// answer is the world's Choose.
func (f *flightFollower) answer(a *sim.Agent, node int) shape.Status {
	n := &a.Tree.Nodes[node]
	if n.Kind == shape.Finally { // the engine does not heed a cleanup's answer
		return shape.Success
	}
	f.check()
	if f.parting == nil && f.isPastCut() && n.IsLeaf() {
		return f.cut(node)
	}
	e, isTaken := f.take(happening{node, isTicked}, func(e flightfile.Event) bool {
		isRoll := e.Kind == probe.Hit || e.Kind == probe.Missed
		mayAnswer := e.Kind != probe.Picked && (e.Kind != probe.Ran || n.CanAnswerRunning())
		return int(e.Node) == node && mayAnswer && isRoll == (n.Kind == shape.Chance)
	})
	if !isTaken {
		return shape.Failure
	}
	return statusOfEvent[e.Kind]
}

// pick is the world's ChooseChild. A choice picks the child that has the next event.
func (f *flightFollower) pick(a *sim.Agent, node int, among []int) int {
	f.check()
	children := a.Tree.Nodes[node].Children
	childOf := func(e flightfile.Event) int {
		return slices.IndexFunc(children, func(child int) bool {
			return child == int(e.Node) || f.tree.isBelow(int(e.Node), child)
		})
	}
	if a.Tree.Nodes[node].Kind == shape.RandomSelector {
		e, isTaken := f.take(happening{node, "picks a child"}, func(e flightfile.Event) bool {
			return e.Kind == probe.Picked && slices.Contains(among, slices.Index(children, int(e.Node)))
		})
		if isTaken {
			return childOf(e)
		}
		return among[0]
	}
	for _, e := range f.events[:min(f.next()+1, len(f.events))] {
		if child := childOf(e); child >= 0 {
			return child
		}
	}
	if child := childOf(flightfile.Event{Node: int32(f.cutAt)}); child >= 0 && f.isPastCut() {
		return child
	}
	return max(0, slices.IndexFunc(children, func(child int) bool { return a.Nodes[child].Running }))
}

func (f *flightFollower) checkEnd() {
	f.check()
	if f.parting == nil && f.next() < len(f.events) {
		f.part(nothing)
	}
	if f.parting == nil && f.cutBy == 0 {
		f.checkHalts()
	}
}

func (f *flightFollower) checkHalts() {
	w := f.world
	for _, e := range w.Log {
		if e.Kind != sim.Halted {
			continue
		}
		at := slices.Index(f.halted, e.Node)
		if at < 0 {
			f.parting = newParting(f.tree.tree, w.Now, nothing, happening{int(e.Node), isHalted})
			return
		}
		f.halted = slices.Delete(f.halted, at, at+1)
	}
	if len(f.halted) > 0 {
		f.parting = newParting(f.tree.tree, w.Now, happening{int(f.halted[0]), isHalted}, nothing)
	}
}
