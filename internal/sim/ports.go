package sim

import "github.com/rehearse/rehearse/internal/expr"

// Store is part of shape.Host.
func (a *Agent) Store(name string, value expr.Value) { a.record(a.world.byName[name], value) }
