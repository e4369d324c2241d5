package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Story tells a run in a line a tick: what was changed from outside, and then what the actions did.
type Story struct {
	lines   []string
	last    string // what the last line told
	repeats int64  // how many ticks since have told the same, or nothing
	until   string
}

// Watch records a beat.
func (s *Story) Watch(w *sim.World) {
	moment, told := Moment(w, nil), tell(w)
	if !w.IsReset && len(s.lines) > 0 && (told == s.last || told == "") {
		s.repeats, s.until = s.repeats+1, moment
		return
	}
	s.flush()
	if s.last = told; told == "" {
		told = "no action runs"
	}
	s.lines = append(s.lines, moment+": "+told)
}

func (s *Story) flush() {
	if s.repeats > 0 {
		s.lines = append(s.lines, fmt.Sprintf("… nothing new for %s, up to %s", source.Count(s.repeats, "tick"), s.until))
	}
	s.repeats = 0
}

// Text returns the story. A long one loses its middle.
func (s *Story) Text() string {
	const most = 40
	s.flush()
	lines := s.lines
	if extra := len(lines) - most; extra > 0 {
		lines = slices.Concat(lines[:most/2], []string{fmt.Sprintf("… %d more lines", extra)}, lines[most/2+extra:])
	}
	return strings.Join(lines, "\n")
}

func tell(w *sim.World) string {
	var given, done []string
	inside, speaker := false, int32(-1)
	for i, e := range w.Log {
		inside = inside || e.Kind != sim.Changed
		part := tellEntry(w, e, w.Log[i+1:])
		if part == "" {
			continue
		}
		if len(w.Agents) > 1 && e.Agent != speaker && (e.Kind != sim.Changed || !w.Changes[e.Ref].Var.Shared) {
			part, speaker = "["+source.Line(w.Agents[e.Agent].Name)+"] "+part, e.Agent
		}
		if inside {
			done = append(done, part)
		} else {
			given, speaker = append(given, part), -1
		}
	}
	if len(given) > 0 && len(done) > 0 {
		return strings.Join(given, ", ") + " → " + strings.Join(done, ", ")
	}
	return strings.Join(append(given, done...), ", ")
}

func tellEntry(w *sim.World, e sim.Entry, later []sim.Entry) string {
	n := &w.Tree.Nodes[e.Node]
	switch {
	case e.Kind == sim.WasReset:
		return "reset"
	case e.Kind == sim.Changed:
		return w.Changes[e.Ref].Var.Name + " = " + w.Changes[e.Ref].New.String()
	case e.Kind == sim.Rolled:
		return source.Line(n.Label) + " " + run.RollWord(e.Status)
	case w.HaltsAction(e):
		return source.Line(w.Key(int(e.Node))) + " is halted"
	case e.Kind == sim.Started && n.Kind == shape.Action:
		if len(later) > 0 && later[0].Kind == sim.Called && later[0].Status.Finished() {
			return ""
		}
		return source.Line(w.Key(int(e.Node))) + " starts"
	case e.Kind == sim.Called && n.Kind == shape.Finally:
		return source.Line(w.Key(int(e.Node))) + " cleans up"
	case e.Kind == sim.Called && e.Status.Finished() && (n.Kind == shape.Action || e.Forced):
		return source.Line(w.Key(int(e.Node))) + map[shape.Status]string{shape.Success: " succeeds", shape.Failure: " fails"}[e.Status]
	}
	return ""
}
