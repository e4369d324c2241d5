package replay

import (
	"strings"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// A tick is held to the *telling* records, in their order: each node's success or failure, the start and the halt
// of each leaf, and the halt of the root. A node that gives the answer which it has stored already leaves no record.
// See robot_start.go for the starts of other nodes.

// plan is one way to make the beat at hand.
type plan struct {
	now  time.Duration // on the scenario's clock
	at   time.Duration // on the log's
	sets []set
	// blocks says that a leaf which is ticked again without a reset may take any time to answer.
	blocks  bool
	isQuiet bool
	isReset bool
}

// attempt is what came of a plan.
type attempt struct {
	plan
	parting *Parting
	ranOut  bool // the parting is only that the log ends
	reached int  // the first record that it did not match
	// touched is the nodes that were ticked, or asked a condition, up to any parting.
	touched []int
	throws  bool
	missing string // the variable for whose lack the tick threw, or ""

	read     int           // how much of the world's log has been checked
	lastTime time.Duration // of the latest record that it has taken
	lastNode int           // of the latest telling one, or -1
}

func (f *robotFollower) try(p plan) *attempt {
	a := &attempt{plan: p, lastTime: p.at, lastNode: -1}
	f.attempt = a
	first := f.next
	w := f.sim
	w.Begin()
	for _, s := range p.sets {
		w.Set(f.assignmentOf(s))
	}
	if p.isReset {
		w.Reset(scenario.Every)
	} else {
		w.Tick(p.now)
	}
	f.check()
	if a.parting == nil && w.Fault != nil {
		a.parting = faultParting(w, p.at)
		a.throws = true
		a.missing = w.Fault.Missing
	}
	if a.parting == nil {
		f.checkRest(first)
	}
	a.reached = f.next
	if a.parting == nil && !p.isQuiet && f.next == first {
		f.part(nothing)
	}
	if a.parting != nil {
		a.touched = touchedIn(w.Log[:a.read])
	}
	return a
}

// checkRest takes the last records of a beat that has run to its end, given the index of its first.
func (f *robotFollower) checkRest(first int) {
	record, at := f.peek()
	if f.attempt.isReset && record.Node == 0 && record.IsHalt() && f.next == first { // the root was skipped
		f.take(at)
	}
	f.applyNear(f.isLaterStart)
	if !f.attempt.isReset {
		f.checkOwnStarts()
	}
	if f.attempt.parting == nil && !f.attempt.isReset {
		f.checkLoggedStarts(first)
	}
}

func (f *robotFollower) isTelling(r btlog.Record) bool {
	if f.isByThread(r) {
		return false
	}
	isLeaf := f.tree.Nodes[r.Node].IsLeaf()
	return r.Status.Finished() || r.IsHalt() && (isLeaf || r.Node == 0) || isLeaf && r.Status == shape.Running
}

// peek returns the next telling record and its index, or -1 if the attempt may take none.
func (f *robotFollower) peek() (btlog.Record, int) {
	for i := f.next; i < len(f.records) && !f.attempt.isQuiet; i++ {
		if f.isTelling(f.records[i]) {
			return f.records[i], i
		}
	}
	return btlog.Record{Node: -1}, -1
}

func (f *robotFollower) isNear(r btlog.Record) bool { return r.Time-f.attempt.lastTime <= f.gap() }

func (f *robotFollower) applyUpTo(last int) {
	for ; f.next <= last; f.next++ {
		record := f.records[f.next]
		f.stored[record.Node] = record.Status
		if f.isByThread(record) {
			f.unseen[record.Node] = record.Status
		}
	}
}

// applyNear applies the records that come next in this tick and tell nothing, up to one that passes a test.
func (f *robotFollower) applyNear(stops func(btlog.Record) bool) {
	a := f.attempt
	isOwn := func(r btlog.Record) bool { return !f.isTelling(r) && f.isNear(r) && !stops(r) }
	for !a.isQuiet && f.next < len(f.records) && isOwn(f.records[f.next]) {
		a.lastTime = max(a.lastTime, f.records[f.next].Time)
		f.applyUpTo(f.next)
	}
}

// take matches a telling record.
func (f *robotFollower) take(at int) {
	a := f.attempt
	record := f.records[at]
	if !f.isNear(record) {
		f.waits++
	}
	f.longestWait = max(f.longestWait, record.Time-a.at)
	a.lastTime = max(a.lastTime, record.Time)
	a.lastNode = int(record.Node)
	f.applyUpTo(at)
}

func (f *robotFollower) part(done happening) {
	a := f.attempt
	inLog := nothing
	record, at := f.peek()
	when := a.at
	if at >= 0 {
		inLog = happening{int(record.Node), verbs[record.Status]}
		if record.IsHalt() {
			inLog.what = isHalted
		}
		when = record.Time
	}
	a.ranOut = at < 0 && !a.isQuiet
	a.parting = newParting(f.tree, when, inLog, done)
	if done.node < 0 && a.lastNode >= 0 {
		a.parting.nodes = append(a.parting.nodes, a.lastNode)
	}
}

// check holds the ends and halts in the world's log, since the last call, to the records.
func (f *robotFollower) check() {
	a := f.attempt
	for ; a.read < len(f.sim.Log) && a.parting == nil; a.read++ {
		e := f.sim.Log[a.read]
		isLeaf := f.sim.NodeOf(e).IsLeaf()
		switch {
		case e.Kind == sim.Ended && e.Status.Finished() && (!isLeaf || e.Ref == sim.ByCondition):
			f.checkEnd(e)
		case e.Kind == sim.Halted && (isLeaf || e.Node == 0):
			f.checkHalt(e)
		}
	}
}

func (f *robotFollower) checkEnd(e sim.Entry) {
	record, at := f.peek()
	isStored := f.stored[e.Node] == e.Status
	switch {
	case record.Node == e.Node && record.Status == e.Status && (!isStored || f.isNear(record)):
		f.take(at)
	case !isStored:
		f.part(happening{int(e.Node), verbs[e.Status]})
	}
}

func (f *robotFollower) checkHalt(e sim.Entry) {
	if record, at := f.peek(); record.Node == e.Node && record.IsHalt() {
		f.take(at)
	} else if !f.dropsAnswerOf(int(e.Node)) {
		f.part(happening{int(e.Node), isHalted})
	}
}

// answer is the world's Choose.
func (f *robotFollower) answer(_ *sim.Agent, node int) shape.Status {
	f.check()
	switch {
	case f.attempt.parting != nil:
		return shape.Failure
	case !f.tree.Nodes[node].IsLeaf():
		return shape.StatusOf(f.letsChildRun(node))
	case f.unseen[node] != 0:
		return f.takeUnseen(node)
	}
	if record, at := f.peek(); int(record.Node) == node && record.Status != btlog.Idle {
		f.applyNear(f.isTelling)
		blocks := f.attempt.blocks && f.stored[node].Finished()
		if f.stored[node] == btlog.Idle || blocks || f.isOfThisTick(record) {
			f.take(at)
			f.takeFinish(node)
			return f.stored[node]
		}
	}
	switch stored := f.stored[node]; {
	case stored == btlog.Idle:
		f.part(happening{node, isTicked})
		return shape.Failure
	case stored.Finished():
		f.repeats++
	}
	return f.stored[node]
}

// takeFinish is for a leaf that stores running before it does its work, as Nav2's do.
func (f *robotFollower) takeFinish(leaf int) {
	record, at := f.peek()
	isFinish := int(record.Node) == leaf && record.Status.Finished()
	if f.stored[leaf] == shape.Running && isFinish && f.isOfThisTick(record) {
		f.take(at)
	}
}

// isOfThisTick is for the next telling record, of the leaf that is being called. It may come late if the leaf
// blocks. It is still of this tick if a later one would first have left a record under a reactive node above it.
func (f *robotFollower) isOfThisTick(record btlog.Record) bool {
	last := f.attempt.lastNode
	if last < 0 || last >= int(record.Node) {
		return f.isNear(record)
	}
	both := f.nearest([]int{last, int(record.Node)}, func(*shape.Node) bool { return true })
	if !strings.HasPrefix(f.tree.Nodes[both].Type, "Reactive") {
		return f.isNear(record)
	}
	// That node resets its earlier children only once the leaf has answered.
	return f.tree.Nodes[last].Parent != both || f.stored[last] != btlog.Idle
}

// letsChildRun answers for a decorator that asks a script, by what the log has next.
func (f *robotFollower) letsChildRun(decorator int) bool {
	record, at := f.peek()
	isOwn := int(record.Node) == decorator
	isBelow := f.isBelow(int(record.Node), decorator)
	if at >= 0 && (f.isNear(record) || f.stored[decorator+1] == btlog.Idle) && (isOwn || isBelow) {
		return isBelow && !record.IsHalt()
	}
	return f.stored[decorator+1] == shape.Running
}
