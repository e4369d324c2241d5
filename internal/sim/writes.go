package sim

import "github.com/rehearse/rehearse/internal/expr"

// Write is the giving of a value to a variable. A world keeps them only if its Config asks for that.
// An effect is one even if it changes nothing.
type Write struct {
	Var      *expr.Var
	Owner    int32 // an index into World.Agents
	Old, New expr.Value
	At       int // how long the log was before it
	Writer
}

// Writer is the script or the Go code behind a write. It is zero for a step, the world, and a tree's own scripts.
type Writer struct {
	Agent *Agent
	Node  int
	// Hook is a key of a script, such as "on_start", or else [ByCode] or [ByHaltHook].
	Hook string
}

// The hooks of Go code.
const (
	ByCode     = "code"
	ByHaltHook = "halt hook"
)

// beginWrites names the writer until endWrites.
func (a *Agent) beginWrites(node int, hook string) {
	if a.world.KeepsWrites {
		a.world.writer = Writer{Agent: a, Node: node, Hook: hook}
	}
}

func (a *Agent) endWrites() {
	if a.world.KeepsWrites {
		a.world.writer = Writer{}
	}
}

// noteWrite comes before the variable has the value.
func (a *Agent) noteWrite(v *expr.Var, value expr.Value) {
	w := a.world
	old := *a.Env.Slot(v)
	isEffect := w.writer.Agent != nil && w.writer.Hook != ByCode && w.writer.Hook != ByHaltHook && !w.sharing
	if old != value || isEffect && !w.File.IsField(v) {
		write := Write{Var: v, Owner: a.Place, Old: old, New: value, At: len(w.Log), Writer: w.writer}
		w.Writes = append(w.Writes, write)
	}
}
