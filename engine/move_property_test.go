package engine_test

import (
	"encoding/json"
	"maps"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// slots lists the places in a tree that hold a node, the root's first.
func slots(root **engine.Spec) []**engine.Spec {
	all := []**engine.Spec{root}
	s := *root
	if s.Child != nil {
		all = append(all, slots(&s.Child)...)
	}
	for i := range s.Children {
		all = append(all, slots(&s.Children[i])...)
	}
	return all
}

func copyOfSpec(t *rapid.T, spec *engine.Spec) *engine.Spec {
	text, err := json.Marshal(spec)
	must(t, err)
	copied := new(engine.Spec)
	must(t, json.Unmarshal(text, copied))
	return copied
}

// drawEdit returns a copy of a tree with a few changes of the kind that a designer makes.
func drawEdit(t *rapid.T, spec *engine.Spec) *engine.Spec {
	root := copyOfSpec(t, spec)
	for range evenly(t, "edits", 1, 1, 2, 3) {
		slot := evenly(t, "slot", slots(&root)...)
		switch evenly(t, "edit", "tune", "replace", "wrap", "unwrap", "reorder", "copy") {
		case "tune":
			drawValues(t, *slot)
		case "replace":
			*slot = everything.draw(t, 1)
		case "wrap":
			wrapper := everything.drawOfType(t, evenly(t, "wrapper", everything.inner...), 1)
			*evenly(t, "place", slots(&wrapper)[1:]...) = *slot
			*slot = wrapper
		case "unwrap":
			*slot = *evenly(t, "descendant", slots(slot)...)
		case "reorder":
			slices.Reverse((*slot).Children)
		case "copy":
			*slot = copyOfSpec(t, *evenly(t, "original", slots(&root)...))
		}
	}
	return logged(t, root)
}

// drawTuning returns a copy of a tree with other times, counts and settings.
func drawTuning(t *rapid.T, spec *engine.Spec) *engine.Spec {
	root := copyOfSpec(t, spec)
	for _, slot := range slots(&root) {
		name, cleanup := (*slot).Name, (*slot).Cleanup
		drawValues(t, *slot)
		(*slot).Name, (*slot).Cleanup = name, cleanup
	}
	return logged(t, root)
}

// afterSomeSteps returns an agent of the tree that has been played for a while.
func afterSomeSteps(t *rapid.T, spec *engine.Spec) *player {
	p := newPlayer(build(t, spec), drawScripts(t), 1)
	for _, s := range drawSteps(t, forwards...) {
		p.take(s)
	}
	p.mishaps, p.log = nil, nil
	return p
}

func TestMovingToTheSameTreeChangesNothing(t *testing.T) {
	moved := func(t *rapid.T, tree *engine.Tree[*world], agent *engine.Agent[*world]) *engine.Agent[*world] {
		clone := cloned(t, tree, agent)
		clone.Observe(func(e engine.Event) { t.Fatalf("the move gave the event %+v", e) })
		w := newWorld(nil)
		same(t, 0, "dropped nodes", clone.MoveTo(w, tree).Dropped, nil)
		same(t, 0, "hooks called", w.log, nil)
		clone.Observe(nil)
		return clone
	}
	rapid.Check(t, copyChangesNothing(everything.tree, moved))
}

func TestChangingOnlyValuesDropsNothing(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		for nth, slot := range slots(&spec) { // without names, an exchange of values is a reordering
			if (*slot).Name == "" {
				(*slot).Name = string(rune('A' + nth))
			}
		}
		p := afterSomeSteps(t, spec)
		report := p.agent.MoveTo(p.world, build(t, drawTuning(t, spec)))
		same(t, 0, "dropped nodes", report.Dropped, nil)
		for _, kept := range report.Kept {
			same(t, 0, kept.Path+" has the index", kept.To, kept.From)
		}
	})
}

// eventLedger holds an agent's events to the laws. It knows which nodes run from the events alone.
type eventLedger struct {
	t    *rapid.T
	tree *engine.Tree[*world]
	open []bool
}

func (l *eventLedger) enter(e engine.Event) {
	what := l.tree.Path(e.Node) + " runs before its " + e.Kind.String()
	same(l.t, 0, what, l.open[e.Node], e.Kind != engine.EventStart)
	l.open[e.Node] = e.Kind == engine.EventStart
}

func (l *eventLedger) check(agent *engine.Agent[*world]) {
	if orphan, found := runsWithoutParent(l.tree, l.open); found {
		l.t.Fatalf("%s runs without its parent", l.tree.Path(orphan))
	}
	for index, line := range agent.Trace() {
		same(l.t, 0, l.tree.Path(index)+" runs", line.Running, l.open[index])
	}
}

// isBelow reports whether a node is strictly below another.
func (l *eventLedger) isBelow(index, top int) bool {
	parent := l.tree.Node(index).Parent
	return parent >= 0 && (parent == top || l.isBelow(parent, top))
}

// enterHalts enters a move's halts. None may follow that of a node above it, nor leave a node running below a hook.
func (l *eventLedger) enterHalts(halts []engine.Event) {
	for nth, e := range halts {
		l.enter(e)
		if slices.ContainsFunc(halts[nth:], func(later engine.Event) bool { return l.isBelow(later.Node, e.Node) }) {
			l.t.Fatalf("%s is halted before a node below it", l.tree.Path(e.Node))
		}
		nodeType := l.tree.Node(e.Node).Type
		hasHook := nodeType == "finally" || customRules[nodeType] != nil
		for index, runs := range l.open {
			same(l.t, 0, l.tree.Path(index)+" runs below a hook", hasHook && runs && l.isBelow(index, e.Node), false)
		}
	}
}

// move moves the player, and checks the report against the events.
func (l *eventLedger) move(p *player, edited *engine.Tree[*world]) {
	p.mishaps, p.events = nil, nil
	report := p.agent.MoveTo(p.world, edited)
	halts := 0
	for _, dropped := range report.Dropped {
		if dropped.Running {
			halts++
		}
	}
	l.enterHalts(p.events[:halts])
	open := make([]bool, edited.Len())
	for _, kept := range report.Kept {
		same(l.t, 0, kept.Path+" has the type", edited.Node(kept.To).Type, l.tree.Node(kept.From).Type)
		same(l.t, 0, kept.Path+" runs", kept.Running, l.open[kept.From])
		open[kept.To] = kept.Running
		l.open[kept.From] = false
	}
	same(l.t, 0, "a running node is neither kept nor halted", slices.Contains(l.open, true), false)
	l.tree, l.open = edited, open
	for _, start := range p.events[halts:] {
		l.enter(start)
	}
}

func TestTheLawsHoldAcrossAnyEdit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		tree := build(t, spec)
		p := newPlayer(tree, drawScripts(t), 1).observed()
		ledger := &eventLedger{t: t, tree: tree, open: make([]bool, tree.Len())}
		for i, s := range drawSteps(t, anyWay...) {
			// A restored copy has only what a snapshot holds, and no observer.
			twin := newPlayer(ledger.tree, p.scripts, 0)
			twin.agent = savedAndRestored(t, ledger.tree, p.agent)
			maps.Copy(twin.calls, p.calls)
			same(t, i, "outcome of a restored copy", twin.take(s), p.take(s))
			for _, e := range p.events {
				ledger.enter(e)
			}
			ledger.check(p.agent)
			spec = drawEdit(t, spec)
			ledger.move(p, build(t, spec))
			ledger.check(p.agent)
		}
	})
}

func TestASavedAgentOpensAsALiveOneMoves(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		live := afterSomeSteps(t, spec)
		saved, err := live.agent.MarshalMovable()
		must(t, err)
		edited := build(t, drawEdit(t, spec))
		opened := newPlayer(edited, live.scripts, 0)
		report, err := opened.agent.UnmarshalMovable(saved)
		must(t, err)
		same(t, 0, "report", report, live.agent.MoveTo(live.world, edited))
		maps.Copy(opened.calls, live.calls)
		for i, s := range drawSteps(t, anyWay...) {
			same(t, i, "trace", opened.agent.Trace(), live.agent.Trace())
			same(t, i, "outcome", opened.take(s), live.take(s))
		}
	})
}

func TestHaltCallsTheHooksOfAReset(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		halted := afterSomeSteps(t, spec)
		reset := newPlayer(build(t, spec), halted.scripts, 0)
		reset.agent = cloned(t, nil, halted.agent)
		maps.Copy(reset.calls, halted.calls)
		halted.agent.Halt(halted.world)
		reset.Reset()
		same(t, 0, "hooks", halted.log, reset.log)
		same(t, 0, "trace", halted.agent.Trace(), reset.agent.Trace())
	})
}
