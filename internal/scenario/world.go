package scenario

import (
	"fmt"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
)

// RunsOnce reports whether an effect under 'world' runs once a tick, and not once for each agent.
func RunsOnce(effect *expr.Effect) bool { return effect.Target.Shared || effect.Agent != expr.Self }

// readWorld reads the effects that run before every tick.
func (l *loader) readWorld(v *doc.Value) {
	if v == nil || v.Kind == doc.Null {
		return
	}
	l.file.World = l.effects(v, l.checkScope())
	for _, effect := range l.file.World {
		if RunsOnce(effect) && effect.ReadsSelf != "" && len(l.file.Agents) > 1 {
			l.errs.Addf(effect.Pos, "%s, so this runs once, and it is not clear whose %s is meant; "+
				"name an agent, or use count, any, all or sum", whyOnce(effect), effect.ReadsSelf)
		}
		for _, asked := range effect.Asked {
			if asked.Question.IsAboutLastTick() {
				const text = "'world' runs before the tick, so it can ask only running(), running_for() and starts()"
				l.errs.Addf(asked.Pos(), text)
			}
		}
	}
}

func whyOnce(effect *expr.Effect) string {
	if effect.Target.Shared {
		return fmt.Sprintf("'%s' is shared", effect.Target.Name)
	}
	return "it names one agent"
}
