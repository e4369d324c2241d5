package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// A story with more lines than this, or a line with more events on one side of its arrow, loses its middle.
const (
	maxStoryLines = 40
	maxEvents     = 16
)

// Story tells a run in one line for each tick: what was changed from outside, and then what the actions did.
type Story struct {
	// Steps is the steps of the scenario that is watched. They show which changes came from outside.
	Steps []*scenario.Step
	// Cast, if set, is the agents whose actions are told, by their Index. See CastOf.
	Cast map[int]bool
	// About, if set, is the invariant that the run shows. The nodes that it names are told of, whatever their kind.
	About *scenario.Invariant

	step        int   // the index in Steps of the next beat's step
	beatsOfStep int64 // how many beats that step has had

	lines      []string
	lastNews   string // what the last line told, apart from what the world did
	repeats    int64  // how many ticks since have told the same, or nothing
	lastRepeat string // the moment of the last of those ticks
	// ending is the line of the last tick, if that is one of those but the world has moved in it.
	// beforeEnding is the moment of the tick before.
	ending, beforeEnding string
}

// CastOf runs a scenario to find the agents that matter: the one that fails, or else the subject, and those that
// are reset, have an answer forced, or change what is shared. It returns nil if any agent may matter.
func CastOf(sc *scenario.Scenario, subject int) map[int]bool {
	if sc.File.Code != nil || sc.File.ReadsOthers { // Go code may share anything
		return nil
	}
	cast := map[int]bool{}
	watch := func(w *sim.World) {
		for _, e := range w.Log {
			if e.Forced || e.Kind == sim.WasReset || changesShared(w, e) && !isByWorld(w, e) {
				cast[w.Agents[e.Agent].Index] = true
			}
		}
	}
	failure := run.Scenario(sc, run.Options{Watchers: []func(*sim.World){watch}}).Failure
	switch {
	case failure == nil:
		cast[subject] = true
	case failure.Agent == nil:
		return nil
	default:
		cast[failure.Agent.Index] = true
	}
	return cast
}

func changesShared(w *sim.World, e sim.Entry) bool {
	return e.Kind == sim.Changed && w.Changes[e.Ref].Var.Shared
}

func isByWorld(w *sim.World, e sim.Entry) bool {
	return e.Kind == sim.Changed && w.Changes[e.Ref].ByWorld
}

// Watch records a beat.
func (s *Story) Watch(w *sim.World) {
	moment := Moment(w, nil)
	events := s.tellBeat(w, true)
	news := s.tellBeat(w, false) // a world that moves by itself is no news
	s.countBeat()

	s.ending = ""
	nothingNew := news == s.lastNews || news == ""
	if nothingNew && !w.IsReset && len(s.lines) > 0 {
		s.repeats++
		s.beforeEnding = s.lastRepeat
		s.lastRepeat = moment
		if events != news {
			s.ending = moment + ": " + events
		}
		return
	}
	s.flushRepeats()
	s.lastNews = news
	if events == "" {
		events = "no action runs"
	}
	s.lines = append(s.lines, moment+": "+events)
}

// Text returns the story. A long one loses its middle.
func (s *Story) Text() string {
	if s.ending != "" { // what the world did last may be what broke the invariant
		s.repeats--
		s.lastRepeat = s.beforeEnding
		s.flushRepeats()
		s.lines = append(s.lines, s.ending)
		s.ending = ""
	}
	s.flushRepeats()
	return strings.Join(abridge(s.lines, maxStoryLines, "… %d more lines"), "\n")
}

// countBeat counts a beat of the current step, and goes on to the next step after its last.
func (s *Story) countBeat() {
	if s.step == len(s.Steps) {
		return
	}
	s.beatsOfStep++
	if s.beatsOfStep >= s.Steps[s.step].Ticks {
		s.step++
		s.beatsOfStep = 0
	}
}

// flushRepeats adds one line for the ticks that told nothing new.
func (s *Story) flushRepeats() {
	if s.repeats == 0 {
		return
	}
	ticks := prose.Count(s.repeats, "tick")
	s.lines = append(s.lines, fmt.Sprintf("… nothing new for %s, up to %s", ticks, s.lastRepeat))
	s.repeats = 0
}

// abridge keeps limit items, and replaces those in the middle with their count, written by gapFormat.
// It does not replace a single item, since that would save nothing.
func abridge(items []string, limit int, gapFormat string) []string {
	extra := len(items) - limit
	if extra <= 1 {
		return items
	}
	head := items[:limit/2]
	tail := items[limit/2+extra:]
	return slices.Concat(head, []string{fmt.Sprintf(gapFormat, extra)}, tail)
}

// tellBeat tells the changes that came before the tick, then an arrow, and then what the agents did.
func (s *Story) tellBeat(w *sim.World, withWorld bool) string {
	count := s.countStepChanges(w)
	var before, after eventList
	for i, e := range w.Log {
		agent := w.Agents[e.Agent]
		isLeftOut := s.Cast != nil && !s.Cast[agent.Index]
		isFromOutside := i < count || isByWorld(w, e)
		event := s.tellEntry(w, e, w.Log[i+1:])
		switch {
		case event == "", isByWorld(w, e) && !withWorld:
		case isFromOutside && len(after.events) == 0 && changesShared(w, e):
			before.add(event)
		case i >= count && isLeftOut:
		case isFromOutside && len(after.events) == 0:
			before.addFor(w, agent, event)
		default:
			after.addFor(w, agent, event)
		}
	}
	sides := slices.DeleteFunc([]string{before.text(), after.text()}, func(side string) bool { return side == "" })
	return strings.Join(sides, " → ")
}

// countStepChanges returns how many of the log's first entries are changes that the step made.
// A step sets variables only before its first beat, and an assignment that changes nothing has no entry.
func (s *Story) countStepChanges(w *sim.World) int {
	if s.step == len(s.Steps) || s.beatsOfStep > 0 {
		return 0
	}
	if len(w.Calls) > 0 {
		return w.EntriesOfCalls
	}
	count := 0
	for _, set := range s.Steps[s.step].Set {
		if count < len(w.Log) && isResultOf(w, w.Log[count], set) {
			count++
		}
	}
	return count
}

// isResultOf reports whether an entry is the change that an assignment makes.
func isResultOf(w *sim.World, e sim.Entry, set scenario.Assignment) bool {
	if e.Kind != sim.Changed {
		return false
	}
	change := w.Changes[e.Ref]
	return change.Var == set.Var && change.New == set.Value && set.Agents.Has(w.Agents[e.Agent].Index)
}

// eventList is the events on one side of a line's arrow.
type eventList struct {
	events []toldEvent
	named  *sim.Agent // the last agent whose name was written
}

// toldEvent is an event, and how often it happened in a row.
type toldEvent struct {
	agent string // as in "[ada] ", or ""
	text  string
	times int
}

func (l *eventList) add(event string) {
	if last := len(l.events) - 1; last >= 0 && l.events[last].text == event {
		l.events[last].times++
		return
	}
	l.events = append(l.events, toldEvent{text: event, times: 1})
}

// addFor adds an agent's event. If the world has several agents, it names the agent whenever that changes.
func (l *eventList) addFor(w *sim.World, agent *sim.Agent, event string) {
	if len(w.Agents) == 1 || agent == l.named {
		l.add(event)
		return
	}
	l.named = agent
	l.events = append(l.events, toldEvent{agent: "[" + source.Printable(agent.Name) + "] ", text: event, times: 1})
}

func (l *eventList) text() string {
	var texts []string
	for _, e := range l.events {
		switch e.times {
		case 1:
			texts = append(texts, e.agent+e.text)
		case 2:
			texts = append(texts, e.agent+e.text, e.text)
		default:
			texts = append(texts, fmt.Sprintf("%s%s %d times", e.agent, e.text, e.times))
		}
	}
	return strings.Join(abridge(texts, maxEvents, "… %d more"), ", ")
}
