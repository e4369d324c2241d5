package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Story tells a run in a line a tick: what was changed from outside, and then what the actions did.
type Story struct {
	// Steps is those of the scenario that is watched. They tell its changes from the scripts' effects.
	Steps []*scenario.Step
	// Cast, if set, is the agents whose deeds are told. See CastOf.
	Cast map[int]bool

	step  int
	beats int64 // of that step, so far

	lines   []string
	last    string // what the last line told
	repeats int64  // how many ticks since have told the same, or nothing
	until   string
}

// CastOf runs a scenario that fails, to find the agents that matter: the one that
// fails, and those that are reset, have an answer forced, or change what is shared.
func CastOf(sc *scenario.Scenario) map[int]bool {
	cast := map[int]bool{}
	failure := run.Scenario(sc, run.Options{Watchers: []func(*sim.World){func(w *sim.World) {
		for _, e := range w.Log {
			if e.Forced || e.Kind == sim.WasReset || e.Kind == sim.Changed && w.Changes[e.Ref].Var.Shared {
				cast[w.Agents[e.Agent].Index] = true
			}
		}
	}}}).Failure
	if failure == nil || failure.Agent == nil || sc.File.Tree.Program.Opaque() { // Go code may share anything
		return nil
	}
	cast[failure.Agent.Index] = true
	return cast
}

// Watch records a beat.
func (s *Story) Watch(w *sim.World) {
	moment, told := Moment(w, nil), s.tell(w, s.given(w))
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

// given returns how many of the log's first entries are changes that a step made.
func (s *Story) given(w *sim.World) (count int) {
	if s.step == len(s.Steps) {
		return 0
	}
	step := s.Steps[s.step]
	for i := 0; s.beats == 0 && i < len(step.Set) && count < len(w.Log) && w.Log[count].Kind == sim.Changed; i++ {
		set, e := step.Set[i], w.Log[count]
		if change := w.Changes[e.Ref]; change.Var == set.Var && change.New == set.Value && w.Agents[e.Agent].Covers(set.Agent) {
			count++
		}
	}
	if s.beats++; s.beats >= step.Ticks {
		s.step, s.beats = s.step+1, 0
	}
	return count
}

func (s *Story) flush() {
	if s.repeats > 0 {
		s.lines = append(s.lines, fmt.Sprintf("… nothing new for %s, up to %s", prose.Count(s.repeats, "tick"), s.until))
	}
	s.repeats = 0
}

// Text returns the story. A long one loses its middle.
func (s *Story) Text() string {
	s.flush()
	return strings.Join(abridge(s.lines, 40, "… %d more lines"), "\n")
}

func abridge(all []string, most int, gap string) []string {
	if extra := len(all) - most; extra > 1 {
		return slices.Concat(all[:most/2], []string{fmt.Sprintf(gap, extra)}, all[most/2+extra:])
	}
	return all
}

// tell puts an arrow between the first few entries, which were given, and the rest.
func (s *Story) tell(w *sim.World, given int) string {
	var sides []string
	for _, span := range [][2]int{{0, given}, {given, len(w.Log)}} {
		var parts []string
		speaker := int32(-1)
		for i := span[0]; i < span[1]; i++ {
			e := w.Log[i]
			part := tellEntry(w, e, w.Log[i+1:])
			if part == "" || i >= given && s.Cast != nil && !s.Cast[w.Agents[e.Agent].Index] {
				continue
			}
			if len(w.Agents) > 1 && e.Agent != speaker && (i >= given || !w.Changes[e.Ref].Var.Shared) {
				part, speaker = "["+source.Printable(w.Agents[e.Agent].Name)+"] "+part, e.Agent
			}
			parts = append(parts, part)
		}
		if parts != nil {
			sides = append(sides, strings.Join(abridge(parts, 16, "… %d more"), ", "))
		}
	}
	return strings.Join(sides, " → ")
}

func tellEntry(w *sim.World, e sim.Entry, later []sim.Entry) string {
	n := &w.Tree.Nodes[e.Node]
	switch {
	case e.Kind == sim.WasReset:
		return "reset"
	case e.Kind == sim.Changed:
		return w.Changes[e.Ref].Var.Name + " = " + w.Changes[e.Ref].New.String()
	case e.Kind == sim.Rolled:
		return source.Printable(n.Label) + " " + rollWord(e.Status)
	case w.HaltsAction(e):
		return source.Printable(w.ScriptName(int(e.Node))) + " is halted"
	case e.Kind == sim.Started && n.Kind == shape.Action:
		if len(later) > 0 && later[0].Kind == sim.Called && later[0].Status.Finished() {
			return ""
		}
		return source.Printable(w.ScriptName(int(e.Node))) + " starts"
	case e.Kind == sim.Called && n.Kind == shape.Finally:
		return source.Printable(w.ScriptName(int(e.Node))) + " cleans up"
	case e.Kind == sim.Called && e.Status.Finished() && (n.Kind == shape.Action || e.Forced):
		return source.Printable(w.ScriptName(int(e.Node))) + map[shape.Status]string{shape.Success: " succeeds", shape.Failure: " fails"}[e.Status]
	}
	return ""
}
