package replay

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
)

// The stand-ins for a node of the user's own, in the order in which they are tried after the one that its name
// suggests. The last always fits: it drops the children, and gives the node's own answers.
var (
	forDecorator = []string{
		"GoalUpdater", "guard", "Inverter", "ForceSuccess", "ForceFailure", "KeepRunningUntilFailure",
		"DistanceController", "action",
	}
	forControl = []string{
		"Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "SequenceWithMemory", "PipelineSequence",
		"action",
	}
)

// robot is a .btlog, and what has been chosen of all that it leaves open.
type robot struct {
	*btlog.Log
	name    string
	stretch stretch
	dt      time.Duration
	// firstRecord is where following begins, with a new tree.
	firstRecord int
	// actions is the tags that are written as actions, and standIns what is left to try for each of the user's own.
	actions  map[string]bool
	standIns map[string][]string
}

func followRobot(data []byte, options Options) (*run, error) {
	log, err := btlog.Read(data)
	if err != nil {
		return nil, err
	}
	if len(log.Records) == 0 {
		return nil, errors.New("it has no record")
	}
	r := &robot{Log: log, name: options.Name, actions: runningConditions(log), standIns: map[string][]string{}}
	if r.stretch, err = options.stretchOf(0, log.Records[len(log.Records)-1].Time); err != nil {
		return nil, err
	}
	periodNote := ""
	if r.dt = options.Dt; r.dt == 0 {
		r.dt, periodNote = inferPeriod(log.Records)
	}
	f, err := r.followBest()
	if err != nil {
		return nil, err
	}
	f.noteDoubt()
	if periodNote != "" {
		f.notes = append(f.notes, periodNote)
	}
	r.addNotes(f)
	if f.parting != nil {
		f.parting.Frames, f.parting.Frame = f.framesAround(f.parting.Time)
	}
	return f.run, nil
}

// runningConditions returns the tags that the model calls conditions, though the log has them running.
func runningConditions(log *btlog.Log) map[string]bool {
	hasRun := make([]bool, len(log.Tree.Nodes))
	for _, record := range log.Records {
		hasRun[record.Node] = hasRun[record.Node] || record.Status == shape.Running
	}
	tags := map[string]bool{}
	for node, e := range log.Tree.Nodes {
		if hasRun[node] && len(e.Children) == 0 && !tags[e.Tag] && log.Tree.IsCondition(e.Tag) {
			tags[e.Tag] = true
		}
	}
	return tags
}

// followBest tries each thing that the log leaves open and that bears on the whole run.
func (r *robot) followBest() (*robotFollower, error) {
	best, err := r.followWithStandIns()
	if err == nil && best.parting != nil && best.parting.Time < r.stretch.from {
		if r.firstRecord = r.lastFreshStart(); r.firstRecord > 0 {
			best, err = r.followWithStandIns()
		}
	}
	if err != nil {
		return nil, err
	}
	best = r.improveGuesses(best)
	if best.parting != nil || best.waits == 0 || !best.yields() || best.exactlyOnce {
		return best, nil
	}
	exact := best.guesses
	exact.exactlyOnce = true
	if other, err := r.follow(exact); err == nil && other.parting == nil && other.waits < best.waits {
		return other, nil
	}
	return best, nil
}

// lastFreshStart returns the first record after the root was last reset before the stretch, or 0.
func (r *robot) lastFreshStart() (first int) {
	for i, record := range r.Records {
		if record.Time <= r.stretch.from && record.Node == 0 && record.Status == btlog.Idle {
			first = i + 1
		}
	}
	return first
}

func (r *robot) followWithStandIns() (*robotFollower, error) {
	for {
		f, err := r.follow(guesses{})
		if err != nil || f.parting == nil {
			return f, err
		}
		node := f.suspect(f.parting, func(n *shape.Node) bool { return len(r.standIns[n.Type]) > 1 })
		if node < 0 {
			return f, nil
		}
		tag := f.tree.Nodes[node].Type
		r.standIns[tag] = r.standIns[tag][1:]
		r.actions[tag] = r.standIns[tag][0] == "action"
	}
}

func (r *robot) follow(guessed guesses) (*robotFollower, error) {
	w, err := r.newWorld(guessed)
	if err != nil {
		return nil, err
	}
	records, err := r.recordsIn(w.tree)
	if err != nil {
		return nil, err
	}
	f := newRobotFollower(&run{world: w, dt: r.dt}, records, r.stretch, guessed)
	return f, f.followAll()
}

// newWorld takes what init would assume of the tree, and then applies what has been chosen.
func (r *robot) newWorld(guessed guesses) (*world, error) {
	w := newWorld(r.name, File{Path: r.name + ".xml", Text: r.Tree.XML(r.actions, guessed.autoremaps)})
	free, err := starter.NewFree(w.loader(), w.treeFile.Path)
	if err != nil {
		return nil, cannotLoad(err)
	}
	for _, key := range free.Keys() {
		switch key.Name {
		case "btcpp":
			r.applyChoices(key.Value, guessed)
			w.keys = append(w.keys, scenariotext.Key{Name: key.Name, Value: key.Value})
		case "vars":
			w.vars = key.Value
		}
	}
	return w, w.load()
}

func (r *robot) applyChoices(settings *doc.Value, guessed guesses) {
	if guessed.exactlyOnce {
		put(settings, "tick", doc.Word("exactly_once"))
	}
	// A log has every port that has a default, and only Lyrical's RoundRobin has this one.
	if slices.ContainsFunc(r.Tree.Nodes, func(e *btlog.Element) bool {
		_, hasPort := e.Lookup("wrap_around")
		return e.Tag == "RoundRobin" && !hasPort
	}) {
		put(settings, "nav2", doc.Word("jazzy"))
	}
	actsAs := settings.Lookup("acts_as").Value
	if actsAs == nil {
		return
	}
	for i, guess := range actsAs.Fields {
		tag := guess.Key.Text
		if r.standIns[tag] == nil {
			r.standIns[tag] = slices.Concat([]string{""}, r.standInsFor(tag))
		}
		if standIn := r.standIns[tag][0]; standIn != "" {
			actsAs.Fields[i].Value = doc.Word(standIn)
		}
	}
}

func (r *robot) standInsFor(tag string) []string {
	if slices.ContainsFunc(r.Tree.Nodes, func(e *btlog.Element) bool { return e.Tag == tag && len(e.Children) > 1 }) {
		return forControl
	}
	return forDecorator
}

// writtenElements returns the log's element for each node of the written tree.
func (r *robot) writtenElements() (elements []*btlog.Element) {
	var add func(e *btlog.Element)
	add = func(e *btlog.Element) {
		elements = append(elements, e)
		for _, child := range e.Children {
			if !r.actions[e.Tag] {
				add(child)
			}
		}
	}
	add(r.Tree.Nodes[0])
	return elements
}

// recordsIn returns the records to follow, by the nodes of the written tree.
func (r *robot) recordsIn(tree *shape.Tree) ([]btlog.Record, error) {
	elements := r.writtenElements()
	if len(elements) != len(tree.Nodes) {
		return nil, fmt.Errorf("its tree has %d nodes, but loads with %d", len(elements), len(tree.Nodes))
	}
	if len(elements) == len(r.Tree.Nodes) {
		return r.Records[r.firstRecord:], nil
	}
	written := slices.Repeat([]int32{-1}, len(r.Tree.Nodes)) // by the log's node
	count := int32(0)
	for node, e := range r.Tree.Nodes {
		if int(count) < len(elements) && e == elements[count] {
			written[node] = count
			count++
		}
	}
	var records []btlog.Record
	for _, record := range r.Records[r.firstRecord:] {
		if record.Node = written[record.Node]; record.Node >= 0 {
			records = append(records, record)
		}
	}
	return records, nil
}

func (r *robot) addNotes(f *robotFollower) {
	f.noteInferences()
	f.noteGuesses()
	for _, tag := range slices.Sorted(maps.Keys(r.standIns)) {
		if r.actions[tag] {
			f.noteLeftOut(tag)
		} else {
			f.note("The rule of %s is not known. Its stand-in is under acts_as.", source.Printable(tag))
		}
	}
	if r.firstRecord > 0 {
		f.note("The log parts from the rules before --from, so the replay begins with a new tree at %v.",
			r.Records[r.firstRecord-1].Time.Round(time.Millisecond))
	}
	if r.BackwardJumps > 0 {
		f.note("The robot's clock was set back %s. Times leave that out.", prose.Count(r.BackwardJumps, "time"))
	}
	if r.IsCut || f.endsInTick {
		f.note("The log is cut short. It was read up to its last whole tick.")
	}
}

// noteDoubt is for a parting in a tick that has read entries. The robot's own code can write any at any moment.
func (f *robotFollower) noteDoubt() {
	if f.parting == nil {
		return
	}
	var names []string
	usesEntries := f.failed.throws && len(f.tree.Blackboard.Entries) > 0
	for _, node := range f.suspects(f.failed) {
		n := &f.tree.Nodes[node]
		usesEntries = usesEntries || n.UsesEntries
		for _, name := range variablesReadBy(n) {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	const text = "The log may be sound: this may only be due to an entry that could not be inferred"
	if names != nil {
		f.note("%s (%s).", text, briefList(names))
	} else if usesEntries {
		f.note("%s.", text)
	}
}

func (f *robotFollower) noteInferences() {
	if f.quietTicks > 0 {
		f.note("Inferred: %s that left no record.", prose.Count(f.quietTicks, "tick"))
	}
	if f.pauses > 0 {
		f.note("The tree is taken not to have been ticked in %s of the log.", prose.Count(f.pauses, "gap"))
	}
	if f.repeats > 0 {
		f.note("Taken to repeat the leaf's last: %s that left no record.", prose.Count(f.repeats, "answer"))
	}
	if f.movedTicks > 0 {
		f.note("For the timers to agree with the log, the times of %s are moved a little.",
			prose.Count(f.movedTicks, "tick"))
	}
	var names []string
	for _, v := range f.vars.Fields {
		names = append(names, v.Key.Text)
	}
	for _, b := range f.beats {
		for _, s := range b.sets {
			if !slices.Contains(names, s.name) {
				names = append(names, s.name)
			}
		}
	}
	if names != nil {
		f.note("The log has no blackboard. The values of %s are guesses that fit it.", briefList(names))
	}
}

// framesAround has a frame for each burst of records.
func (f *robotFollower) framesAround(now time.Duration) (frames []history.Frame, index int) {
	for i, record := range f.records {
		isFirst := len(frames) == 0 || record.Time-f.records[i-1].Time > f.gap()
		if isFirst && (record.Time > f.stretch.to || len(frames) == index+history.MaxFrames/2) {
			break
		}
		if isFirst && record.Time <= now {
			frames = frames[max(0, len(frames)-history.MaxFrames/2):]
			index = len(frames)
		}
		if isFirst {
			frames = append(frames, history.Frame{Now: record.Time.Round(cmp.Or(f.grain(), 1))})
		}
		if last := &frames[len(frames)-1]; record.Status != btlog.Idle || record.IsHalt() {
			last.Marks = append(last.Marks, history.Mark{Node: int(record.Node), Status: record.Status})
		}
	}
	return frames, index
}
