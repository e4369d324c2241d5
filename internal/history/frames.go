package history

import (
	"slices"
	"strconv"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Limits on what the viewer holds.
const (
	maxPageSize   = 64 << 20   // bytes, roughly; runs past it are not recorded
	maxPageTicks  = 20_000     // of one run: those that lead up to its end or its failure
	maxRunCells   = 10_000_000 // ticks times agents times nodes, of one run
	maxPageAgents = 12         // of one run, and the one that failed
)

// Run is a run as frames, one for each tick or reset. The viewer's script reads its JSON.
type Run struct {
	Ticks  []int64    `json:"ticks"`           // by frame: n for tick n, and -n-1 for a reset after it
	Times  []float64  `json:"times"`           // by frame, in milliseconds
	Halts  []int      `json:"halts,omitempty"` // the frames whose resets are halts
	Agents []AgentRun `json:"agents"`
	Misses []Miss     `json:"misses,omitempty"` // of the step that failed
}

// AgentRun is one agent's tracks. A track is a flat list of records of one length. Each record begins
// with a frame, and applies until the next record's frame. A text is an index into [Recorder.Strings].
type AgentRun struct {
	Name     string   `json:"name"`
	Tree     int      `json:"tree"` // an index into [Recorder.Trees]
	VarNames []string `json:"varNames"`
	// Nodes has a track of (frame, status, place among the halts, reason, evidence, earlier status) for each node.
	// A reason of 0 means the same as the parent's. Where a reason quotes a node's evidence, it has
	// that node's index between NULs, so that a changing value does not make a new text each time.
	Nodes [][]int `json:"nodes"`
	Vars  [][]int `json:"vars"` // a track of (frame, value) for each variable

	// Events is a track of (frame, events, values). Both are indexes into [Recorder.Lists]. An event is
	// (kind, node, text, variable, place among the halts). Each one that writes takes the next of the values.
	Events []int `json:"events"`

	place int // an index into World.Agents
	vars  []*expr.Var
}

// Played is a scenario and how its first run went, which decides the part of it to record.
type Played struct {
	Scenario *scenario.Scenario
	Ticks    int64
	Failure  *Failure // nil if it passed
}

// Failure is where a run failed.
type Failure struct {
	Tick  int64
	Agent string
}

// Recording is a run, and how much of it was kept.
type Recording struct {
	Run *Run // nil if it has no frame
	// The ticks that were kept.
	First, Last int64
	Agents      int // how many were kept
}

// Recorder records the runs of one page. They share a table of texts, and a limit on their size.
type Recorder struct {
	// Strings is the texts. The first is "".
	Strings []string
	Lists   [][]int
	Trees   []TitledTree

	ids       map[string]int // the index of each text in Strings
	listIDs   map[string]int
	treeIndex map[*shape.Tree]int // into Trees
	size      int                 // of the page so far, in bytes, roughly
}

// TitledTree is a tree, and what sentences call each of its nodes.
type TitledTree struct {
	*shape.Tree
	Titles []string
}

// emptyText is the index of "" in Recorder.Strings.
const emptyText = 0

// NewRecorder returns a recorder with no runs.
func NewRecorder() *Recorder {
	return &Recorder{
		Strings:   []string{""},
		ids:       map[string]int{"": emptyText},
		listIDs:   map[string]int{},
		treeIndex: map[*shape.Tree]int{},
	}
}

// Record plays a scenario again. It returns nil if the page is full.
func (r *Recorder) Record(played Played) *Recording {
	if r.size > maxPageSize {
		return nil
	}
	recorded := r.newRun(played.Scenario.File, played.Failure)
	kept := &Recording{Agents: len(recorded.Agents)}
	kept.First, kept.Last = ticksToKeep(played, recorded.Agents)
	watch := func(w *sim.World) {
		if kept.First <= w.Ticks && w.Ticks <= kept.Last {
			r.addFrame(recorded, w)
		}
	}
	outcome := run.Scenario(played.Scenario, run.Options{Watchers: []func(*sim.World){watch}, KeepsWrites: true})
	if outcome.Failure != nil {
		recorded.Misses = missesOf(outcome.Failure)
	}
	if len(recorded.Ticks) > 0 {
		kept.Run = recorded
	}
	return kept
}

// RecordTrees makes a run with no frames, which only shows a file's trees.
func (r *Recorder) RecordTrees(file *scenario.File) *Recording {
	recorded := r.newRun(file, nil)
	return &Recording{Run: recorded, Agents: len(recorded.Agents)}
}

// newRun has no frames yet. Its agents are a sample, and the one that failed.
func (r *Recorder) newRun(file *scenario.File, failure *Failure) *Run {
	places := scenario.Sample(file.AllGroups(), maxPageAgents)
	if failure != nil && failure.Agent != "" {
		places = append(places, slices.Index(file.Agents, failure.Agent))
		slices.Sort(places)
	}
	recorded := &Run{Ticks: []int64{}}
	for _, place := range slices.Compact(places) {
		role := file.RoleOf(place)
		vars := file.VarsOf(role)
		agent := AgentRun{
			Name:     file.Agents[place],
			Tree:     r.addTree(role.Tree),
			VarNames: []string{},
			Nodes:    make([][]int, len(role.Tree.Nodes)),
			Vars:     make([][]int, len(vars)),
			place:    place,
			vars:     vars,
		}
		for _, v := range vars {
			agent.VarNames = append(agent.VarNames, v.Name)
		}
		recorded.Agents = append(recorded.Agents, agent)
	}
	return recorded
}

// ticksToKeep is as many ticks as the limits allow, around the failure or else up to the end.
func ticksToKeep(played Played, agents []AgentRun) (first, last int64) {
	cellsPerTick := 0
	for _, agent := range agents {
		cellsPerTick += len(agent.Nodes)
	}
	most := int64(max(2, min(maxPageTicks, maxRunCells/cellsPerTick)))
	last = played.Ticks
	if played.Failure != nil {
		last = min(last, played.Failure.Tick+most/2)
	}
	return max(0, last-most), last
}

// addTree adds a tree unless the recorder has it already, and returns its index.
func (r *Recorder) addTree(tree *shape.Tree) int {
	const bytesPerNode = 100 // on the page, apart from its title
	if index, known := r.treeIndex[tree]; known {
		return index
	}
	titles := make([]string, len(tree.Nodes))
	for node := range titles {
		titles[node] = tree.Title(node)
		r.size += bytesPerNode + len(titles[node])
	}
	r.treeIndex[tree] = len(r.Trees)
	r.Trees = append(r.Trees, TitledTree{Tree: tree, Titles: titles})
	return r.treeIndex[tree]
}

func (r *Recorder) addFrame(recorded *Run, w *sim.World) {
	const bytesPerFrame = 16
	for i := range recorded.Agents {
		r.addAgentFrame(w, &recorded.Agents[i], len(recorded.Ticks))
	}
	tick := w.Ticks
	if w.IsReset {
		tick = -tick - 1
	}
	if w.IsReset && w.OnlyHalts {
		recorded.Halts = append(recorded.Halts, len(recorded.Ticks))
	}
	recorded.Ticks = append(recorded.Ticks, tick)
	recorded.Times = append(recorded.Times, expr.Milliseconds(w.Now))
	r.size += bytesPerFrame
}

func (r *Recorder) addAgentFrame(w *sim.World, tracks *AgentRun, frame int) {
	a := w.Agents[tracks.place]
	titles := r.Trees[tracks.Tree].Titles
	beat := explain.NewBeat(w, a)
	if onlyOthersReset(w, a) { // the agent still has the answers of its last tick
		beat.Statuses = make([]shape.Status, len(titles))
	}
	beat.Title = func(node int) string { return titles[node] }
	evidence := make([]int, len(titles))
	for node := range evidence {
		evidence[node] = r.id(beat.Evidence(node))
	}
	beat.Evidence = func(node int) string {
		if evidence[node] == emptyText {
			return ""
		}
		return "\x00" + strconv.Itoa(node) + "\x00"
	}
	for node := range titles {
		reason := emptyText // the same as the parent's
		parent := a.Tree.Nodes[node].Parent
		if parent < 0 || beat.Touched(node) || beat.Touched(parent) {
			reason = r.id(beat.Reason(node))
		}
		status := int(beat.Shown(node))
		r.extend(&tracks.Nodes[node], frame, status, beat.Halt(node), reason, evidence[node], int(beat.Earlier(node)))
	}
	r.addEvents(tracks, frame, beat.Events())
	for i, v := range tracks.vars {
		r.extend(&tracks.Vars[i], frame, r.id(a.Env.Slot(v).String()))
	}
}

const bytesPerNumber = 4

// extend adds a record to a track, unless the last one says the same.
func (r *Recorder) extend(track *[]int, frame int, record ...int) {
	if len(*track) > 0 {
		last := (*track)[len(*track)-len(record):]
		if slices.Equal(last, record) {
			return
		}
	}
	*track = append(*track, frame)
	*track = append(*track, record...)
	r.size += bytesPerNumber * (1 + len(record))
}

// id returns a text's index in Strings, and adds the text if it is new.
func (r *Recorder) id(text string) int {
	if id, known := r.ids[text]; known {
		return id
	}
	r.ids[text] = len(r.Strings)
	r.Strings = append(r.Strings, text)
	r.size += len(text)
	return r.ids[text]
}
