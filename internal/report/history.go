package report

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/sim"
)

// Limits on what the viewer holds.
const (
	maxPageSize   = 64 << 20   // bytes, roughly; runs past it are listed, but not recorded
	maxPageTicks  = 20_000     // of one run: those that lead up to its end or its failure
	maxRunCells   = 10_000_000 // ticks times agents times nodes, of one run
	maxPageAgents = 12         // of one run, and the one that failed
)

// history is a run as frames, one for each tick or reset. A track is a flat list
// of records that each begin with a frame, and hold until the next record's.
type history struct {
	Ticks  []int64        `json:"ticks"` // by frame; negative for the reset after that tick, less one
	Times  []float64      `json:"times"` // in milliseconds
	Vars   []string       `json:"vars"`
	Agents []agentHistory `json:"agents"`
	Line   string         `json:"line,omitempty"` // the one that did not hold
}

type agentHistory struct {
	Name string `json:"name"`
	// Nodes has a track of (frame, status, place among the halts, why, basis) for each
	// node. A why of 0 means the same as its parent's. Where a why quotes a node's basis,
	// it has the node's index between NULs, so that changing values do not multiply the sentences.
	Nodes [][]int `json:"nodes"`
	Vars  [][]int `json:"vars"` // a track of (frame, value) for each
	place int
}

func (p *page) record(s Shown) (h *history, note string) {
	file, last := s.Scenario.File, s.Result.Ticks
	h = &history{Vars: []string{}}
	for _, v := range file.Vars {
		h.Vars = append(h.Vars, v.Name)
	}
	for place, name := range file.Agents {
		if failure := s.Result.Failure; place < maxPageAgents || failure != nil && failure.Agent == name {
			h.Agents = append(h.Agents, agentHistory{name, make([][]int, len(file.Tree.Nodes)), make([][]int, len(file.Vars)), place})
		}
	}
	window := int64(max(2, min(maxPageTicks, maxRunCells/(len(h.Agents)*len(file.Tree.Nodes)))))
	if failure := s.Result.Failure; failure != nil {
		last = min(last, failure.Tick+window/2)
	}
	first := max(0, last-window)
	titles := p.Trees[p.trees[file.Tree]]
	outcome := run.Scenario(s.Scenario, run.Options{Watchers: []func(*sim.World){func(w *sim.World) {
		if w.Ticks < first || w.Ticks > last {
			return
		}
		tick := w.Ticks
		if w.IsReset {
			tick = -tick - 1
		}
		for i := range h.Agents {
			p.frame(w, &h.Agents[i], len(h.Ticks), titles)
		}
		h.Ticks, h.Times, p.size = append(h.Ticks, tick), append(h.Times, expr.Milliseconds(w.Now)), p.size+16
	}}})
	if outcome.Failure != nil && s.Verdict == "" { // a counterexample's file is not one that the user has
		h.Line, _, _ = strings.Cut(outcome.Failure.Misses[0].Pos.Excerpt(""), "\n")
	}
	if first > 0 || last < s.Result.Ticks {
		note = fmt.Sprintf("Ticks %d to %d of %d are shown. ", max(1, first), last, s.Result.Ticks)
	}
	if len(h.Agents) < len(file.Agents) {
		note += fmt.Sprintf("%d of %d agents are shown.", len(h.Agents), len(file.Agents))
	}
	if len(h.Ticks) == 0 {
		return nil, note
	}
	return h, note
}

func (p *page) frame(w *sim.World, h *agentHistory, frame int, nodes []pageNode) {
	a := w.Agents[h.place]
	beat := explain.NewBeat(w, a)
	beat.Title = func(node int) string { return nodes[node].Title }
	bases := make([]int, len(nodes))
	for node := range nodes {
		bases[node] = p.id(beat.Evidence(node))
	}
	beat.Evidence = func(node int) string {
		if bases[node] == 0 {
			return ""
		}
		return "\x00" + strconv.Itoa(node) + "\x00"
	}
	for node := range nodes {
		why := 0
		if parent := nodes[node].Parent; parent < 0 || beat.Touched(node) || beat.Touched(parent) {
			why = p.id(beat.Reason(node))
		}
		p.extend(&h.Nodes[node], frame, int(beat.Shown(node)), beat.Halt(node), why, bases[node])
	}
	for i, v := range w.File.Vars {
		p.extend(&h.Vars[i], frame, p.id(a.Env.Slot(v).String()))
	}
}

// extend adds a record to a track, unless the last one says the same.
func (p *page) extend(track *[]int, frame int, record ...int) {
	if len(*track) == 0 || !slices.Equal((*track)[len(*track)-len(record):], record) {
		*track = append(append(*track, frame), record...)
		p.size += 4 * (1 + len(record))
	}
}
