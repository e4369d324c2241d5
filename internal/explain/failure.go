package explain

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Moment says when the world is, as in "tick 2 at 100ms, agent ada".
func Moment(w *sim.World, a *sim.Agent) string {
	moment := fmt.Sprintf("tick %d at %v", w.Ticks, w.Now)
	switch {
	case w.Ticks == 0:
		moment = "before the first tick"
	case w.IsReset:
		moment = "the " + w.ResetWord() + " after " + moment
	}
	if a != nil && len(w.File.Agents) > 1 {
		moment += ", agent " + source.Printable(a.Name)
	}
	return moment
}

// Failure shows what did not hold: its position, its line, and the tree at that tick.
func Failure(w *sim.World, f *run.Failure) string {
	moment := Moment(w, f.Agent)
	if f.Step > 0 {
		moment = fmt.Sprintf("step %d, %s", f.Step, moment)
	}
	var out strings.Builder
	for i, miss := range f.Misses {
		if i == 0 {
			fmt.Fprintf(&out, "%v: %s\n", miss.Pos, moment)
		} else if miss.Pos.File != f.Misses[0].Pos.File {
			fmt.Fprintf(&out, "%v:\n", miss.Pos)
		}
		out.WriteString(prose.Indent(miss.Pos.Excerpt(miss.Message), "  ") + "\n")
		if miss.Detail != "" {
			out.WriteString("\n" + prose.Indent(miss.Detail, "  ") + "\n")
		}
	}
	if f.Agent != nil {
		out.WriteString("\n" + states(w, f))
	}
	return source.Safe(strings.TrimRight(out.String(), "\n"))
}

// states shows the agent that failed, and the first few others that the failure is about.
func states(w *sim.World, f *run.Failure) string {
	const mostOthers = 2
	if len(f.Others) == 0 {
		return State(w, f.Agent)
	}
	var blocks []string
	for _, a := range append([]*sim.Agent{f.Agent}, f.Others[:min(len(f.Others), mostOthers)]...) {
		blocks = append(blocks, "agent "+source.Printable(a.Name)+":\n"+prose.Indent(State(w, a), "  "))
	}
	return strings.Join(blocks, "\n\n")
}

// State shows an agent's tree and variables.
func State(w *sim.World, a *sim.Agent) string {
	beat := NewBeat(w, a)
	return beat.withVars(beat.Tree())
}

// FullState is like [State], but draws every node.
func FullState(w *sim.World, a *sim.Agent) string {
	beat := NewBeat(w, a)
	return beat.withVars(strings.Join(alignNotes(beat.rows(false)), "\n"))
}

func (b *Beat) withVars(text string) string {
	const maxVarsLength = 1000 // characters
	vars, rest := source.SplitAt(b.Vars(), maxVarsLength)
	if rest != "" {
		vars += "…"
	}
	if vars != "" {
		text += "\n\nwith " + vars
	}
	return source.Safe(text)
}

// Problem shows a message with the line it is about.
func Problem(pos source.Pos, message string) string {
	problem := source.Error{Pos: pos, Message: message}
	text := problem.Error()
	if pos.Line > 0 {
		text += "\n" + prose.Indent(pos.Excerpt(""), "  ")
	}
	return source.Safe(text)
}

// Warning is Problem, with the rule after the first line of the message if there is one.
func Warning(err *source.Error) string {
	if err.Rule == "" {
		return Problem(err.Pos, err.Message)
	}
	first, _, _ := strings.Cut(err.Message, "\n")
	return Problem(err.Pos, first+" ["+err.Rule+"]"+err.Message[len(first):])
}
