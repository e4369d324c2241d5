package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// check makes a step's checks, and returns all the misses of the first agent that has any.
func (r *runner) check(s *scenario.Step) *Failure {
	if len(s.Checks) == 0 {
		return nil
	}
	for _, a := range r.world.Agents {
		misses := r.missesOf(a, s.Checks)
		if failure := r.faultFailure(s); failure != nil { // a check could not be evaluated
			return failure
		}
		if misses != nil {
			slices.SortStableFunc(misses, func(a, b Miss) int { return source.Compare(a.Pos, b.Pos) })
			return r.failureOf(a, misses)
		}
	}
	return nil
}

func (r *runner) missesOf(a *sim.Agent, checks []scenario.Check) []Miss {
	var misses []Miss
	for i := range checks {
		check := &checks[i]
		if !check.Agents.Has(a.Index) || isSameForAll(check) && a.Index != check.Agents.From {
			continue
		}
		seen := Seen{World: r.world, Agent: a, Step: r.tally.entriesOf(a, check.Kind), Found: r.tally.foundOf(a, check)}
		message, detail := seen.Compare(check)
		if message != "" {
			misses = append(misses, Miss{Pos: check.Pos, Message: message, Detail: detail, exprs: exprsOf(check)})
		}
	}
	return misses
}

// isSameForAll reports whether a check has one result for all its agents, so that the first will do.
func isSameForAll(check *scenario.Check) bool { return check.That != nil && check.That.ReadsSelf == "" }

func exprsOf(check *scenario.Check) []*expr.Expr {
	if check.That == nil {
		return nil
	}
	return []*expr.Expr{check.That}
}

// Seen is what the checks of a step look at, in a scenario file and in a Go test alike.
type Seen struct {
	World *sim.World
	Agent *sim.Agent
	Step  []sim.Entry // the agent's log during the step
	Found int         // for an 'events_include': how many of its events there were
}

// Compare says how a check fails, or returns "" if it holds. The detail is a diff, if there is one.
func (s Seen) Compare(check *scenario.Check) (message, detail string) {
	switch check.Kind {
	case scenario.CheckStatus:
		return compareStatus(check.Status, s.Agent.Status), ""
	case scenario.CheckTrace:
		if got := s.Agent.Tree.Text(s.Agent.Statuses()); got != check.Trace {
			return "the trace differs", golden.Diff(check.Trace, got)
		}
	case scenario.CheckThat:
		if !s.Agent.Holds(check.That) {
			return check.That.Quoted() + " is false" + check.That.With(s.Agent.Env), ""
		}
	case scenario.CheckActions: // each beat has been checked
	case scenario.CheckEventsInclude:
		return s.compareInclusion(check), ""
	case scenario.CheckRunning, scenario.CheckHalted, scenario.CheckHaltOrder, scenario.CheckEvents:
		return compareLists(check.Words, s.Words(check)), ""
	default: // so that a new kind of check cannot pass for want of a comparison
		return fmt.Sprintf("'%v' has no comparison", check.Kind), ""
	}
	return "", ""
}

func compareStatus(want, got shape.Status) string {
	switch got {
	case want:
		return ""
	case 0:
		return fmt.Sprintf("want %v, but the agent has no status: it is new, or has been reset", want)
	}
	return fmt.Sprintf("want %v, got %v", want, got)
}

// Words lists the actions, nodes or events that a check is about.
func (s Seen) Words(check *scenario.Check) []string {
	if check.Kind == scenario.CheckRunning {
		return s.runningWords(check)
	}
	words := []string{}
	for _, e := range s.Step {
		if isListed(s.World, check.Kind, e) {
			words = append(words, s.word(check, e, len(words)))
		}
	}
	return words
}

func (s Seen) runningWords(check *scenario.Check) []string {
	words := []string{}
	for node := range s.Agent.Nodes {
		if s.Agent.Nodes[node].Running && s.Agent.Tree.Nodes[node].Kind == shape.Action {
			words = append(words, s.name(check, node, len(words)))
		}
	}
	return words
}

// word writes an entry as the item at some place in a check's list.
func (s Seen) word(check *scenario.Check, e sim.Entry, place int) string {
	if check.Kind == scenario.CheckEvents {
		return eventWord(s.World, check, e, place)
	}
	return s.name(check, int(e.Node), place)
}

// name writes a node as the item at some place in a check's list.
// A node has several names, so it uses the check's own word at that place, if that word can mean the node.
func (s Seen) name(check *scenario.Check, node, place int) string {
	switch {
	case means(check, place, s.Agent, node):
		return check.Words[place]
	case check.Kind == scenario.CheckHaltOrder:
		return s.Agent.Tree.Handle(node)
	}
	return s.Agent.ScriptName(node)
}

// isListed reports whether an entry of the log belongs in the list of a kind of check.
func isListed(w *sim.World, kind scenario.CheckKind, e sim.Entry) bool {
	switch kind {
	case scenario.CheckHalted:
		return w.HaltsAction(e)
	case scenario.CheckHaltOrder:
		return e.Kind == sim.Halted
	default:
		return w.IsEvent(e)
	}
}

// compareLists returns "" for equal lists, and "want [a], got [b]" otherwise.
func compareLists(want, got []string) string {
	if slices.Equal(want, got) {
		return ""
	}
	if most := len(want) + surplus; len(got) > most {
		got = append(slices.Clone(got[:most]), "…")
	}
	wantText := source.Printable(strings.Join(want, ", "))
	gotText := source.Printable(strings.Join(got, ", "))
	const fitsOneLine = 50
	if len(wantText)+len(gotText) > fitsOneLine {
		return fmt.Sprintf("want [%s]\ngot  [%s]%s", wantText, gotText, firstDifference(want, got))
	}
	return fmt.Sprintf("want [%s], got [%s]", wantText, gotText)
}

// firstDifference says where two lists first differ, or returns "" if that is early enough to see at a glance.
func firstDifference(want, got []string) string {
	same := 0
	for same < min(len(want), len(got)) && want[same] == got[same] {
		same++
	}
	const seenAtAGlance = 4
	if same < seenAtAGlance {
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
