package run

import (
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// tally keeps a step's halts and events for its checks, as the world's log lasts only one beat.
// It keeps only a little more than the checks expect, so that a long step takes no more memory than a short one.
type tally struct {
	lists      [lastTallied + 1]tallyList // by kind of check
	inclusions []inclusion
	wanted     bool // some check of this step wants some list
}

// tallyList is the entries that one kind of check looks at.
type tallyList struct {
	limit   int // the most entries to keep for an agent; 0 if no check wants the list
	byAgent [][]sim.Entry
}

// The range of the kinds of check that look at a whole step's log.
const (
	firstTallied = scenario.CheckHalted
	lastTallied  = scenario.CheckEventsInclude
)

// surplus is how many unexpected items a failure shows.
const surplus = 12

// begin empties the tally, for a step with some checks.
func (t *tally) begin(w *sim.World, checks []scenario.Check) {
	t.wanted = false
	t.inclusions = t.inclusions[:0]
	for kind := range t.lists {
		t.lists[kind].limit = 0
	}
	for i, check := range checks {
		if check.Kind == scenario.CheckEventsInclude {
			t.inclusions = append(t.inclusions, inclusion{check: &checks[i], found: make([]int, len(w.Agents))})
		}
		if check.Kind < firstTallied || check.Kind > lastTallied {
			continue
		}
		t.wanted = true
		list := &t.lists[check.Kind]
		if list.limit == 0 {
			list.byAgent = make([][]sim.Entry, len(w.Agents))
		}
		// One entry more than is shown tells a failure that it has left some out.
		list.limit = max(list.limit, len(check.Words)+surplus+1)
	}
}

// add keeps the wanted entries of the last beat.
func (t *tally) add(w *sim.World) {
	if !t.wanted {
		return
	}
	for i := range t.inclusions {
		t.inclusions[i].add(w)
	}
	for kind := firstTallied; kind <= lastTallied; kind++ {
		list := &t.lists[kind]
		if list.limit == 0 {
			continue
		}
		for _, e := range w.Log {
			if isListed(w, kind, e) && len(list.byAgent[e.Agent]) < list.limit {
				list.byAgent[e.Agent] = append(list.byAgent[e.Agent], e)
			}
		}
	}
}

// entriesOf returns the entries that were kept for an agent and a kind of check.
func (t *tally) entriesOf(a *sim.Agent, kind scenario.CheckKind) []sim.Entry {
	if kind > lastTallied || t.lists[kind].limit == 0 {
		return nil
	}
	return t.lists[kind].byAgent[a.Place]
}

// foundOf returns how many events of an 'events_include' an agent has had. It is 0 for any other check.
func (t *tally) foundOf(a *sim.Agent, check *scenario.Check) int {
	for _, in := range t.inclusions {
		if in.check == check {
			return in.found[a.Place]
		}
	}
	return 0
}
