package replay

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// flight is a flight recorder's file, and which of its beats to replay.
type flight struct {
	*flightfile.File
	first, end int
	// shift is added to its times, as a scenario has no negative ones.
	shift time.Duration
	notes []string
}

func followFlight(data []byte, options Options) (*run, error) {
	file, err := flightfile.Read(data)
	if err != nil {
		return nil, err
	}
	f := &flight{File: file}
	if err := f.pickStretch(options); err != nil {
		return nil, err
	}
	chosen := choices{standIns: map[string][]string{}, isWhole: map[int]bool{}}
	for {
		tree, err := f.loadTree(options.Name, chosen)
		if err != nil {
			return nil, err
		}
		r := f.follow(tree)
		if r.parting == nil || !tree.tryOtherStandIn(r.parting) {
			f.addNotes(r, tree)
			return r, nil
		}
	}
}

func (f *flight) pickStretch(options Options) error {
	if options.Dt != 0 {
		return errors.New("--dt is for a .btlog: a flight recorder keeps the time of every tick")
	}
	if !slices.ContainsFunc(f.Beats, func(b flightfile.Beat) bool { return b.Kind == flightfile.Tick }) {
		return errNoTick
	}
	f.end = len(f.Beats)
	f.skipEarlierClocks()
	f.shiftTimes()
	s, err := options.stretchOf(f.Beats[f.first].Now, f.Beats[f.end-1].Now)
	if err != nil {
		return err
	}
	for f.Beats[f.first].Now < s.from {
		f.first++
	}
	for f.end > f.first && f.Beats[f.end-1].Now > s.to {
		f.end--
	}
	if f.first == f.end {
		return errNoTickInStretch
	}
	return nil
}

// skipEarlierClocks begins at the last tick that is earlier than the one before it.
func (f *flight) skipEarlierClocks() {
	for i := 1; i < len(f.Beats); i++ {
		if f.Beats[i].Now < f.Beats[i-1].Now {
			f.first = i
		}
	}
	if f.first > 0 {
		const text = "The clock went back from %v to %v, which a scenario's cannot. The replay begins there."
		f.notes = append(f.notes, fmt.Sprintf(text, f.Beats[f.first-1].Now, f.Beats[f.first].Now))
	}
}

func (f *flight) shiftTimes() {
	earliest := f.Now
	for _, state := range f.Start {
		earliest = min(earliest, state.Since, state.CoolsFrom)
	}
	for _, b := range f.Beats {
		earliest = min(earliest, b.Now)
	}
	if earliest >= 0 {
		return
	}
	f.shift = -max(earliest, -math.MaxInt64)
	for i := range f.Beats {
		f.Beats[i].Now += f.shift
	}
	f.notes = append(f.notes, fmt.Sprintf("All times are %v later than the game's, so that none is negative.", f.shift))
}

func (f *flight) loadTree(name string, chosen choices) (*flightTree, error) {
	tree, err := newFlightTree(name, &f.Header, chosen)
	if err != nil {
		return nil, err
	}
	isLacking := func(e flightfile.Event) bool { return tree.lacks(int(e.Node)) }
	hasLacking := func(b flightfile.Beat) bool { return slices.ContainsFunc(b.Events, isLacking) }
	isOdd := func(s flightfile.NodeState) bool {
		return tree.lacks(s.Node) || s.Finished != 0 && !shape.Status(s.Finished).Finished()
	}
	if slices.ContainsFunc(f.Beats, hasLacking) || slices.ContainsFunc(f.Start, isOdd) {
		return nil, errNoSuchNode
	}
	if err := tree.load(); err != nil {
		return nil, err
	}
	if len(tree.tree.Nodes) != tree.count {
		return nil, errNoSuchNode
	}
	return tree, nil
}

// tryOtherStandIn reports whether a custom node may be to blame for a parting, and gives it its next stand-in.
func (t *flightTree) tryOtherStandIn(p *Parting) bool {
	node := t.suspect(p, func(n *shape.Node) bool { return len(t.standIns[n.Type]) > 1 })
	if node >= 0 {
		typ := t.tree.Nodes[node].Type
		t.standIns[typ] = t.standIns[typ][1:]
		return true
	}
	// Below haltFirst an action halts the running branch, which the node that it stands in for may not have done.
	node = t.suspect(p, func(n *shape.Node) bool { return n.HaltFirst && t.hasActionForBranch(n) })
	if node >= 0 {
		t.isWhole[slices.Index(t.written, node)] = true
	}
	return node >= 0
}

func (t *flightTree) hasActionForBranch(top *shape.Node) bool {
	for i, node := range t.written {
		dropsChildren := i+1 < len(t.written) && t.written[i+1] < 0
		if (dropsChildren || slices.Contains(t.waits, i)) && top.Children[0] <= node && node < top.End {
			return true
		}
	}
	return false
}

func (f *flight) follow(tree *flightTree) *run {
	r := &run{world: tree.world, dt: usualStep(f.Beats[f.first:f.end]), mayRound: true}
	follower := newFlightFollower(tree, f.startIn(tree))
	values := newValues(f.Values)
	for i, recorded := range f.Beats[:f.end] {
		if i == f.first {
			r.forgetBeats()
			follower.cuts.byHooks = 0
			r.start = startOf(follower.agent.States(), min(follower.world.Now, recorded.Now))
			values.change(recorded.Changes)
			r.vars = values.all()
		}
		if r.parting = follower.follow(r, recorded, values.change(recorded.Changes)); r.parting != nil {
			r.parting.Frames, r.parting.Frame = f.framesAround(i, tree)
			if i < f.first {
				r.beats = nil
			}
			break
		}
	}
	if r.parting == nil {
		r.end = endingOf(follower.agent)
	}
	follower.cuts.note(r)
	r.notes = append(r.notes, values.notes()...)
	return r
}

// forgetBeats keeps only each condition's last answer, as the best guess at it from now on.
func (r *run) forgetBeats() {
	last := make([]shape.Status, len(r.tree.Nodes))
	for _, b := range r.beats {
		for _, a := range b.answers {
			last[a.node] = a.status
		}
	}
	scripting := r.file.Setup.Roles[0]
	for node, status := range last {
		if status != 0 && r.tree.Nodes[node].Kind == shape.Condition {
			put(r.leaves, scripting.KeyOf(scripting.ScriptOf[node]), doc.Word(status.Word()))
		}
	}
	r.beats = nil
}

// startIn returns the state that the recording begins in, by the nodes of the written tree.
func (f *flight) startIn(tree *flightTree) *scenario.Start {
	start := &scenario.Start{After: f.Now + f.shift}
	for _, recorded := range f.Start {
		state := probe.NodeState(recorded)
		state.Node = tree.written[state.Node]
		state.Since += f.shift
		state.CoolsFrom += f.shift
		if state.Node >= 0 {
			start.States = append(start.States, state)
		}
	}
	start.States = withoutImplied(tree.tree, start.States)
	return start
}

// startOf returns nil for an agent that remembers nothing.
func startOf(states []probe.NodeState, after time.Duration) *scenario.Start {
	if len(states) == 0 {
		return nil
	}
	return &scenario.Start{After: after, States: states}
}

// withoutImplied has no node listed as running whose running follows from that of one below it.
func withoutImplied(tree *shape.Tree, states []probe.NodeState) []probe.NodeState {
	hasRunningChild := map[int]bool{}
	for _, state := range states {
		if state.Runs {
			hasRunningChild[tree.Nodes[state.Node].Parent] = true
		}
	}
	states = slices.Clone(states)
	for i, state := range states {
		states[i].Runs = state.Runs && (state.HasTimer || !hasRunningChild[state.Node])
	}
	return states
}

// usualStep is the time between ticks that most have exactly, or else the mean of the ordinary ones.
func usualStep(beats []flightfile.Beat) time.Duration {
	var steps []time.Duration
	for i := 1; i < len(beats); i++ {
		if step := beats[i].Now - beats[i-1].Now; step > 0 {
			steps = append(steps, step)
		}
	}
	return cmp.Or(meanStep(steps), scenario.DefaultDt)
}

func meanStep(steps []time.Duration) time.Duration {
	if len(steps) == 0 {
		return 0
	}
	slices.Sort(steps)
	median := steps[len(steps)/2]
	var sum, count float64
	exact := 0
	for _, step := range steps {
		if step == median {
			exact++
		}
		if (step - median).Abs() <= median/2 {
			sum += float64(step)
			count++
		}
	}
	if 2*exact >= len(steps) {
		return median
	}
	return cmp.Or(time.Duration(sum/count).Round(time.Microsecond), median)
}

func (f *flight) addNotes(r *run, tree *flightTree) {
	r.notes = append(r.notes, f.notes...)
	if f.IsCut {
		r.note("The recording is cut short. It was read as far as it goes, and its last ticks have no checksum.")
	}
	for _, typ := range tree.dropsChildren() {
		r.noteLeftOut(typ)
	}
}

var statusOfEvent = map[probe.EventKind]shape.Status{
	probe.Succeeded: shape.Success,
	probe.Failed:    shape.Failure,
	probe.Ran:       shape.Running,
	probe.Hit:       shape.Success,
	probe.Missed:    shape.Failure,
}

func (f *flight) framesAround(at int, tree *flightTree) (frames []history.Frame, index int) {
	first := max(0, at-history.MaxFrames/2)
	for _, b := range f.Beats[first:min(f.end, first+history.MaxFrames)] {
		frame := history.Frame{Now: b.Now, IsReset: b.Kind != flightfile.Tick}
		for _, e := range b.Events {
			if node := tree.written[e.Node]; node >= 0 && e.Kind <= probe.Halted {
				frame.Marks = append(frame.Marks, history.Mark{Node: node, Status: statusOfEvent[e.Kind]})
			}
		}
		frames = append(frames, frame)
	}
	return frames, at - first
}
