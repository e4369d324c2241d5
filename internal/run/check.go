package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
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
	keep := func(kind scenario.CheckKind, e sim.Entry, belongs bool) {
		if list := &t.lists[kind]; belongs && list.room > 0 && len(list.byAgent[e.Agent]) < list.room {
			list.byAgent[e.Agent] = append(list.byAgent[e.Agent], e)
		}
	}
	for _, e := range w.Log {
		keep(scenario.CheckHalted, e, w.HaltsAction(e))
		keep(scenario.CheckHaltOrder, e, e.Kind == sim.Halted)
		keep(scenario.CheckEvents, e, w.IsEvent(e))
	}
}

// check returns all that the first failing agent missed.
func (r *runner) check(s *scenario.Step) *Failure {
	if len(s.Checks) == 0 {
		return nil
	}
	for _, a := range r.world.Agents {
		var misses []Miss
		for i := range s.Checks {
			if check := &s.Checks[i]; a.Covers(check.Agent) {
				if message, detail := r.compare(a, check); message != "" {
					misses = append(misses, Miss{check.Pos, message, detail})
				}
			}
		}
		if failure := r.fault(s); failure != nil {
			return failure
		}
		if misses != nil {
			slices.SortStableFunc(misses, func(a, b Miss) int { return source.Compare(a.Pos, b.Pos) })
			return &Failure{Agent: a, Misses: misses}
		}
	}
	return nil
}

// compare returns "" if the check holds.
func (r *runner) compare(a *sim.Agent, check *scenario.Check) (message, detail string) {
	w := r.world
	switch check.Kind {
	case scenario.CheckStatus:
		if a.Status == 0 {
			return fmt.Sprintf("want %v, but the agent has no status: it is new, or has been reset", check.Status), ""
		}
		if a.Status != check.Status {
			return fmt.Sprintf("want %v, got %v", check.Status, a.Status), ""
		}
	case scenario.CheckTrace:
		if got := w.Tree.Text(a.Statuses()); got != check.Trace {
			return "the trace differs", golden.Diff(check.Trace, got)
		}
	case scenario.CheckThat:
		if !a.Holds(check.That) {
			return "this is false" + check.That.With(a.Env), ""
		}
	case scenario.CheckRunning:
		return CompareLists(check.Words, a.RunningActions()), ""
	default:
		return CompareLists(check.Words, r.words(a, check)), ""
	}
	return "", ""
}

// words writes what was tallied. A halted node is written as the check has it, if the check can mean it.
func (r *runner) words(a *sim.Agent, check *scenario.Check) []string {
	w, entries := r.world, r.tally.lists[check.Kind].byAgent[a.Place]
	words := make([]string, len(entries))
	for i, e := range entries {
		switch node := int(e.Node); {
		case check.Kind == scenario.CheckHalted:
			words[i] = w.ScriptName(node)
		case check.Kind == scenario.CheckEvents:
			words[i] = w.Event(e)
		case i < len(check.Nodes) && slices.Contains(check.Nodes[i], node):
			words[i] = check.Words[i]
		default:
			words[i] = w.Tree.Handle(node)
		}
	}
	return words
}

// CompareLists returns "" for equal lists, and "want [a], got [b]" otherwise.
func CompareLists(want, got []string) string {
	if slices.Equal(want, got) {
		return ""
	}
	if most := len(want) + surplus; len(got) > most {
		got = append(got[:most:most], "…")
	}
	wantText, gotText := source.Printable(strings.Join(want, ", ")), source.Printable(strings.Join(got, ", "))
	if len(wantText)+len(gotText) > 50 {
		return fmt.Sprintf("want [%s]\ngot  [%s]%s", wantText, gotText, firstDifference(want, got))
	}
	return fmt.Sprintf("want [%s], got [%s]", wantText, gotText)
}

// firstDifference points into lists that are too long to compare by eye.
func firstDifference(want, got []string) string {
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	if same < 4 {
		return ""
	}
	item := func(list []string) string {
		if same == len(list) {
			return "no more"
		}
		return "'" + source.Printable(list[same]) + "'"
	}
	return fmt.Sprintf("\nat item %d: want %s, got %s", same+1, item(want), item(got))
}
