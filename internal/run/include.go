package run

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// inclusion follows one 'events_include' through a step. It keeps only counts, as the step may be long.
type inclusion struct {
	check *scenario.Check
	found []int // by agent: how many of the events have happened, in order
}

func (in *inclusion) add(w *sim.World) {
	for _, e := range w.Log {
		next := in.found[e.Agent]
		if next < len(in.check.Words) && w.IsEvent(e) && eventWord(w, in.check, e, next) == in.check.Words[next] {
			in.found[e.Agent]++
		}
	}
}

// eventWord writes an event as the item at some place in a check's list. If that item
// names leaves by their ports, and the event is of one of them, it is written with that name.
func eventWord(w *sim.World, check *scenario.Check, e sim.Entry, place int) string {
	event := w.Event(e)
	if !means(check, place, w.Agents[e.Agent], int(e.Node)) {
		return event
	}
	wanted := check.Words[place]
	return wanted[:strings.LastIndexByte(wanted, ' ')] + event[strings.LastIndexByte(event, ' '):]
}

// means reports whether the item at some place in a check's list is given as some nodes, and has this one.
func means(check *scenario.Check, place int, a *sim.Agent, node int) bool {
	return place < len(check.Nodes) && slices.Contains(check.Nodes[place].In(a.Role.Number), node)
}

// compareInclusion says which event is the first that did not happen, or returns "".
func (s Seen) compareInclusion(check *scenario.Check) string {
	if s.Found == len(check.Words) {
		return ""
	}
	message := "there was no '" + source.Printable(check.Words[s.Found]) + "'"
	if s.Found > 0 {
		message += " after '" + source.Printable(check.Words[s.Found-1]) + "'"
	}
	var events []string
	for _, e := range s.Step {
		events = append(events, s.World.Event(e))
	}
	if most := len(check.Words) + surplus; len(events) > most {
		events = append(events[:most], "…")
	}
	return fmt.Sprintf("%s\nthe events were [%s]", message, source.Printable(strings.Join(events, ", ")))
}
