package explain

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Possibly shows the end of a run that makes a 'possibly' true, or after which none makes an 'always_possibly' true.
func Possibly(inv *scenario.Invariant, w *sim.World, a *sim.Agent) string {
	note := inv.Possibly.Quoted() + " is true" + inv.Possibly.With(a.Env)
	if inv.FromEveryState {
		note = "from here on, no run makes this true"
	}
	pos := inv.Possibly.Pos
	text := fmt.Sprintf("%v: %s\n%s", pos, Moment(w, a), prose.Indent(pos.Excerpt(note), "  "))
	if inv.FromEveryState {
		text += "\n\n" + State(w, a)
	}
	return source.Safe(text)
}

// NoRunCan shows a 'possibly' or an 'always_possibly' that no run makes true for one of a file's agents.
func NoRunCan(inv *scenario.Invariant, file *scenario.File, agent int) string {
	note := "no run makes this true"
	if len(file.Agents) > 1 && inv.ReadsSelf() {
		note += " for agent " + source.Printable(file.Agents[agent])
	}
	pos := inv.Possibly.Pos
	return source.Safe(fmt.Sprintf("%v:\n%s", pos, prose.Indent(pos.Excerpt(note), "  ")))
}
