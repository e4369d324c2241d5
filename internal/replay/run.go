package replay

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// run is what following a log gives.
type run struct {
	*world
	dt    time.Duration
	start *scenario.Start // nil if it begins with a new agent
	beats []beat
	// leadIn is how many of the first beats only bring the tree to where the chosen stretch begins.
	leadIn int
	// mayRound says that the beats' times are as they were measured, and need not be kept exactly.
	mayRound bool
	end      *ending // nil after a parting
	parting  *Parting
	notes    []string
}

// ending is where the agent stood after the last beat.
type ending struct {
	status  shape.Status
	running []string
}

func endingOf(a *sim.Agent) *ending { return &ending{status: a.Status, running: a.RunningActions()} }

func (r *run) note(format string, args ...any) {
	r.notes = append(r.notes, fmt.Sprintf(format, args...))
}

func (r *run) noteLeftOut(typ string) {
	const text = "No stand-in acts as %s did, so it is an action with its answers, and its children are left out."
	r.note(text, source.Printable(typ))
}

// beat is the inputs of a tick, or of a reset.
type beat struct {
	now     time.Duration
	sets    []set
	answers []answer
	// digest stands for all that the tree did.
	digest  uint64
	comment string
	// reset is 0 for a tick. cut is how the leaf of a tick's last answer ended it, or 0.
	reset, cut scenario.Interruption
	// usesTimer says that a timer started or ended.
	usesTimer bool
}

// set gives a variable a value.
type set struct {
	name  string
	value shape.TypedValue
}

// answer is that of a leaf, a cleanup, a scripted decorator or a chance, or the child that a node picked.
type answer struct {
	node   int32
	child  int32
	status shape.Status // 0 for a pick
	starts bool         // it is a leaf's first since it started
}

// add appends the beat that a world has just made. Beats that have the same answers share them.
func (r *run) add(w *sim.World, b beat) {
	b.now = w.Now
	b.digest = digestOf(w)
	var known []answer
	if len(r.beats) > 0 {
		known = r.beats[len(r.beats)-1].answers
	}
	var scratch [32]answer
	if answers := appendAnswers(scratch[:0], w); slices.Equal(answers, known) {
		b.answers = known
	} else {
		b.answers = slices.Clone(answers)
	}
	b.usesTimer = slices.ContainsFunc(w.Log, func(e sim.Entry) bool {
		return (e.Kind == sim.Started || e.Kind == sim.Ended) && isTimer(w.NodeOf(e))
	})
	r.beats = append(r.beats, b)
}

func isTimer(n *shape.Node) bool { return n.HasTimer || n.HasDuration }

func appendAnswers(answers []answer, w *sim.World) []answer {
	for i, e := range w.Log {
		switch e.Kind {
		case sim.Called, sim.Rolled:
			starts := i > 0 && w.Log[i-1].Kind == sim.Started && w.Log[i-1].Node == e.Node
			answers = append(answers, answer{node: e.Node, status: e.Status, starts: starts})
		case sim.Picked:
			answers = append(answers, answer{node: e.Node, child: e.Ref})
		}
	}
	return answers
}

// digestOf is an FNV hash of what the nodes did in a world's last beat.
func digestOf(w *sim.World) uint64 {
	const offset, prime = 14695981039346656037, 1099511628211
	digest := uint64(offset)
	for _, e := range w.Log {
		if e.Kind != sim.Changed {
			digest = (digest ^ uint64(e.Node)) * prime
			digest = (digest ^ uint64(e.Kind)<<8 ^ uint64(e.Status)) * prime
		}
	}
	return digest
}

// happening is what a log has, or what the tree did, at the place where they part.
type happening struct {
	node int // or -1 for nothing
	what string
}

var nothing = happening{node: -1}

var verbs = map[shape.Status]string{shape.Success: "succeeds", shape.Failure: "fails", shape.Running: "runs"}

const (
	isTicked = "is ticked"
	isHalted = "is halted"
)

func (h happening) text(tree *shape.Tree) string {
	if h.node < 0 {
		return "nothing more happens in this tick"
	}
	n := &tree.Nodes[h.node]
	return fmt.Sprintf("%s (line %d) %s", source.Printable(n.Label), n.Pos.Line, h.what)
}

func newParting(tree *shape.Tree, now time.Duration, inLog, byRules happening) *Parting {
	p := &Parting{Time: now, Pos: tree.Nodes[0].Pos}
	p.Message = "in the log " + inLog.text(tree) + ", but by the tree's rules " + byRules.text(tree)
	for _, h := range []happening{inLog, byRules} {
		if h.node >= 0 {
			p.Pos = tree.Nodes[h.node].Pos
			p.nodes = append(p.nodes, h.node)
		}
	}
	return p
}

func faultParting(w *sim.World, now time.Duration) *Parting {
	return &Parting{Time: now, Pos: w.Fault.Pos, Message: "the tick cannot be run: " + w.Fault.Reason}
}
