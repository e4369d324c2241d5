package scenario

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Start is the state in which a scenario begins, if that is in the middle of a run.
type Start struct {
	After  time.Duration     // the time of the last tick before the scenario
	States []probe.NodeState // in the order of the tree
	Pos    source.Pos
}

// startReader reads a scenario's 'start'.
type startReader struct {
	*loader
	tree  *shape.Tree
	start Start
	at    map[int]int // by node: an index into start.States
}

// readStart returns nil if there is none, or the file cannot have one.
func (l *loader) readStart(v *doc.Value) *Start {
	if v == nil || l.lacksTree() || l.roles[0].Tree.NamesOnly {
		return nil
	}
	if len(l.file.Agents) > 1 || !l.roles[0].Tree.IsNative {
		l.errs.Addf(v.Pos, "'start' is for one agent, whose tree is not XML")
		return nil
	}
	keys := l.Keys(v, "'start'", startKeys...)
	r := startReader{loader: l, tree: l.roles[0].Tree, start: Start{Pos: v.Pos}, at: map[int]int{}}
	if keys["after"] != nil {
		r.start.After = l.Duration(keys["after"])
	}
	r.each(keys["running"], "a node that can run", canRun, func(state *probe.NodeState, v *doc.Value) {
		state.Runs = true
		state.Since = r.pastTime(v)
	})
	r.each(keys["passes"], "a repeat or a retry", isOf(shape.Loop), func(state *probe.NodeState, v *doc.Value) {
		state.Passes = int64(l.Whole(v, 0, math.MaxInt32))
	})
	r.each(keys["cooldowns"], "a cooldown", isOf(shape.Cooldown), func(state *probe.NodeState, v *doc.Value) {
		state.Cools = true
		state.CoolsFrom = r.pastTime(v)
	})
	r.each(keys["finished"], "a child of a parallel or a randomSelector", r.isRemembered, r.readFinished)
	slices.SortFunc(r.start.States, func(a, b probe.NodeState) int { return cmp.Compare(a.Node, b.Node) })
	return &r.start
}

func canRun(n *shape.Node) bool { return n.Kind != shape.Condition }

func isOf(kind shape.Kind) func(*shape.Node) bool {
	return func(n *shape.Node) bool { return n.Kind == kind }
}

func (r *startReader) isRemembered(n *shape.Node) bool {
	if n.Parent < 0 {
		return false
	}
	kind := r.tree.Nodes[n.Parent].Kind
	return kind == shape.Parallel || kind == shape.RandomSelector
}

func (r *startReader) readFinished(state *probe.NodeState, v *doc.Value) {
	status := parseAnswer(v)
	if !status.Finished() {
		r.errs.Addf(v.Pos, "want success or failure, got %s", v.Describe())
		return
	}
	state.Finished = uint8(status)
}

func (r *startReader) pastTime(v *doc.Value) time.Duration {
	at := r.Duration(v)
	if at > r.start.After {
		r.errs.Addf(v.Pos, "%v is later than 'after', which is %v", at, r.start.After)
	}
	return at
}

// each reads a map whose keys each mean one node of some sort.
func (r *startReader) each(
	v *doc.Value, sort string, isOfSort func(*shape.Node) bool, read func(*probe.NodeState, *doc.Value),
) {
	for _, entry := range r.Entries(v, "a part of 'start'") {
		nodes, err := r.tree.Named(entry.Key.Text)
		nodes = slices.DeleteFunc(slices.Clone(nodes), func(node int) bool { return !isOfSort(&r.tree.Nodes[node]) })
		switch {
		case err != nil:
			r.errs.Add(entry.Key.Pos, err)
		case len(nodes) == 0:
			r.errs.Addf(entry.Key.Pos, "want %s, and %s is none", sort, entry.Key.Describe())
		case len(nodes) > 1:
			r.errs.Addf(entry.Key.Pos, "%s means %d nodes; give a path", entry.Key.Describe(), len(nodes))
		default:
			read(r.stateOf(nodes[0]), entry.Value)
		}
	}
}

func (r *startReader) stateOf(node int) *probe.NodeState {
	if _, isKnown := r.at[node]; !isKnown {
		r.at[node] = len(r.start.States)
		r.start.States = append(r.start.States, probe.NodeState{Node: node})
	}
	return &r.start.States[r.at[node]]
}
