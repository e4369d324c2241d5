package explain

import (
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// tellEntry puts an entry of the log into words. It returns "" for one that a story leaves out.
func (s *Story) tellEntry(w *sim.World, e sim.Entry, later []sim.Entry) string {
	switch e.Kind {
	case sim.WasReset:
		return w.ResetWord()
	case sim.Changed:
		return tellChange(w, e)
	case sim.Commanded:
		return source.Printable(w.Calls[e.Ref].Text)
	case sim.Rolled:
		return source.Printable(w.NodeOf(e).Label) + " " + rollWord(e.Status)
	case sim.Picked:
		return source.Printable(w.NodeOf(e).Label) + " " + pickWords(e)
	}
	if n := w.NodeOf(e); n.Kind != shape.Action && s.isAbout(w, e) {
		return tellNamedNode(w, e)
	}
	verb := scriptVerb(w, e, later)
	if verb == "" {
		return ""
	}
	return source.Printable(w.ScriptNameOf(e)) + " " + verb
}

// isAbout reports whether the invariant names an entry's node. A cleanup's call is told in any case.
func (s *Story) isAbout(w *sim.World, e sim.Entry) bool {
	if s.About == nil || e.Kind == sim.Called && !w.NodeOf(e).IsLeaf() {
		return false
	}
	role := w.Agents[e.Agent].Role.Number
	names := func(q expr.Query) bool { return slices.Contains(q.Nodes.In(role), int(e.Node)) }
	asks := func(x *expr.Expr) bool { return slices.ContainsFunc(x.Queries, names) }
	return slices.ContainsFunc(s.About.Exprs(), asks)
}

var endVerbs = map[shape.Status]string{shape.Success: "succeeds", shape.Failure: "fails", shape.Skipped: "is skipped"}

// tellNamedNode tells of a node's start only if it is still running after the beat.
func tellNamedNode(w *sim.World, e sim.Entry) string {
	label := source.Printable(w.NodeOf(e).Label)
	switch {
	case e.Kind == sim.Started && w.Agents[e.Agent].Nodes[e.Node].Running:
		return label + " starts"
	case e.Kind == sim.Ended:
		return label + " " + endVerbs[e.Status]
	case e.Kind == sim.Halted:
		return label + " is halted"
	default:
		return ""
	}
}

func tellChange(w *sim.World, e sim.Entry) string {
	change := w.Changes[e.Ref]
	return change.Var.Name + " = " + withWhyEmpty(change.New)
}

// scriptVerb says what a scripted node did in an entry. It returns "" for what a story leaves out.
func scriptVerb(w *sim.World, e sim.Entry, later []sim.Entry) string {
	kind := w.NodeOf(e).Kind
	switch {
	case w.HaltsAction(e):
		return "is halted"
	case e.Kind == sim.Started && kind == shape.Action:
		finishesAtOnce := len(later) > 0 && later[0].Kind == sim.Called && later[0].Status.Finished()
		if finishesAtOnce {
			return ""
		}
		return "starts"
	case e.Kind != sim.Called:
		return ""
	case kind == shape.Finally:
		return "cleans up"
	case kind != shape.Action && !e.Forced:
		return ""
	case kind == shape.Condition && e.Status == shape.Success: // what comes next shows that it passed
		return ""
	case e.Status == shape.Success:
		return "succeeds"
	case e.Status == shape.Failure:
		return "fails"
	default:
		return ""
	}
}
