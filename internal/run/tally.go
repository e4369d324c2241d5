package run

import (
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// tally keeps a step's halts and events for its checks. It keeps only a little
// more than they expect, so that a long step takes no more memory than a short one.
type tally struct {
	lists [scenario.CheckEvents + 1]struct {
		room    int // 0 if no check wants it
		byAgent [][]sim.Entry
	}
	wanted bool
}

// surplus is how many unexpected items a failure shows.
const surplus = 12

func (t *tally) begin(w *sim.World, checks []scenario.Check) {
	t.wanted = false
	for kind := range t.lists {
		t.lists[kind].room = 0
	}
	for _, check := range checks {
		if check.Kind < scenario.CheckHalted || check.Kind > scenario.CheckEvents {
			continue
		}
		list := &t.lists[check.Kind]
		if list.room == 0 {
			list.byAgent = make([][]sim.Entry, len(w.Agents))
		}
		t.wanted, list.room = true, max(list.room, len(check.Words)+surplus+1)
	}
}

func (t *tally) add(w *sim.World) {
	if !t.wanted {
		return
	}
	for kind := scenario.CheckHalted; kind <= scenario.CheckEvents; kind++ {
		list := &t.lists[kind]
		for i := 0; list.room > 0 && i < len(w.Log); i++ {
			e := w.Log[i]
			if isListed(w, kind, e) && len(list.byAgent[e.Agent]) < list.room {
				list.byAgent[e.Agent] = append(list.byAgent[e.Agent], e)
			}
		}
	}
}

// of returns the entries that were kept for a check of an agent.
func (t *tally) of(a *sim.Agent, kind scenario.CheckKind) []sim.Entry {
	if int(kind) >= len(t.lists) || t.lists[kind].room == 0 {
		return nil
	}
	return t.lists[kind].byAgent[a.Place]
}
