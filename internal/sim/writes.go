package sim

import (
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// Write is the giving of a value to a variable. A world keeps them only if its Config asks for that.
// An effect is one even if it changes nothing.
type Write struct {
	Var      *expr.Var
	Owner    int32 // an index into World.Agents
	Old, New expr.Value
	At       int // how long the log was before it
	Writer
}

// Writer is what lies behind a write. It is zero for a step and for the world.
type Writer struct {
	Agent *Agent
	Node  int
	// Hook is a key of a script, such as "on_start", an attribute, such as "_onSuccess", or one of those below.
	// It is "" for a node's own rule.
	Hook string
}

// The hooks of Go code.
const (
	ByCode     = "code"
	ByHaltHook = "halt hook"
	// ByOtherCode has no agent or node. It is for a field that was found changed: a custom node
	// or another agent may have done that.
	ByOtherCode = "other code"
)

// beginWrites names the writer until endWrites.
func (w *World) beginWrites(writer Writer) {
	if w.KeepsWrites {
		w.writers = append(w.writers, writer)
	}
}

func (w *World) endWrites() {
	if w.KeepsWrites {
		w.writers = w.writers[:len(w.writers)-1]
	}
}

func (w *World) writer() Writer {
	if len(w.writers) == 0 {
		return Writer{}
	}
	return w.writers[len(w.writers)-1]
}

// writerOfStore asks the machine which node is behind a Store, unless an effect or another agent is.
func (a *Agent) writerOfStore() Writer {
	writer := a.world.writer()
	actor, is := a.machine.(shape.Actor)
	if !is || writer.Agent != nil {
		return writer
	}
	node, attribute := actor.Acting()
	if node < 0 {
		return writer
	}
	return Writer{Agent: a, Node: node, Hook: attribute}
}

// noteEarlierWrites comes before a node's Go code runs, so that it is not blamed for what other code has changed.
func (a *Agent) noteEarlierWrites() {
	if a.world.KeepsWrites {
		a.readFields()
	}
}

// noteWrite comes before the variable has the value.
func (a *Agent) noteWrite(v *expr.Var, value expr.Value) {
	w := a.world
	old := *a.Env.Slot(v)
	isEffect := w.writer().Agent != nil && !w.sharing && !w.File.IsField(v)
	if old != value || isEffect {
		write := Write{Var: v, Owner: a.Place, Old: old, New: value, At: len(w.Log), Writer: w.writer()}
		w.Writes = append(w.Writes, write)
	}
}
