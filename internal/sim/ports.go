package sim

import (
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// Store is part of shape.Host.
func (a *Agent) Store(name string, value expr.Value) { a.record(a.world.byName[name], value) }

// MergePoint is shape.Forked.
func (a *Agent) MergePoint(node int) {
	if w := a.world; w.Seen != nil && a.Env.Err == nil && w.Seen(a, node) {
		panic(&shape.Fault{Node: node})
	}
}
