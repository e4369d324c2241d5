package sim

import (
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/probe"
)

// Hooks is how a search steers a world, beside [World.Choose] and [World.ChooseChild]. Each may be nil.
type Hooks struct {
	// Loose says, by role and node, whose timers RunsOut answers for. That includes a script's 'takes'.
	Loose   [][]bool
	RunsOut func(a *Agent, node int, truly bool) bool
	// EndsTick is asked at each merge point whether to cut the tick short.
	EndsTick func(a *Agent, node int) bool
	// BeforeRead may give a variable its value. BeforeWrite says that the value is about to be replaced.
	BeforeRead, BeforeWrite func(a *Agent, v *expr.Var)
	// Skips says that an effect need not be run.
	Skips   func(effect *expr.Effect) bool
	Escaped func(a *Agent, node int, how probe.Escape)
	Enters  func(a *Agent, node int)
	Guesses func(a *Agent, text string)

	// Heard is given each entry of a call or a halt, as it is logged.
	Heard func(a *Agent, e Entry)
	// These are those of [probe.Hooks]. All or none must be set.
	Runs      func(a *Agent, node, code int) bool
	Decides   func(a *Agent, node int, what probe.StubChoice) bool
	HaltsIdle func(a *Agent, node int)
}

// Attach gives a new world its hooks.
func (w *World) Attach(hooks Hooks) {
	w.hooks = hooks
	for _, a := range w.Agents {
		if hooks.BeforeRead != nil {
			a.Env.BeforeRead = func(v *expr.Var) { hooks.BeforeRead(a, v) }
		}
		if a.machine != nil { // it is nil after a fault in making the world
			a.machine.Attach(a.machineHooks(hooks))
		}
	}
}

func (a *Agent) machineHooks(hooks Hooks) *probe.Hooks {
	own := new(probe.Hooks)
	if hooks.Loose != nil {
		own.Loose = hooks.Loose[a.Role.Number]
		own.RunsOut = func(node int, truly bool) bool { return hooks.RunsOut(a, node, truly) }
	}
	if hooks.EndsTick != nil {
		own.MergePoint = a.mergePoint
	}
	if hooks.BeforeRead != nil {
		own.BeforeUse = func(variable string) {
			if v := a.world.varsByName[variable]; v != nil {
				hooks.BeforeRead(a, v)
			}
		}
	}
	if hooks.Escaped != nil {
		own.Escaped = func(node int, how probe.Escape) { hooks.Escaped(a, node, how) }
	}
	if hooks.Enters != nil {
		own.Enters = func(node int) { hooks.Enters(a, node) }
	}
	if hooks.Guesses != nil {
		own.Guesses = func(text string) { hooks.Guesses(a, text) }
	}
	if hooks.Runs != nil {
		own.Runs = func(node, code int) bool { return hooks.Runs(a, node, code) }
		own.Decides = func(node int, what probe.StubChoice) bool { return hooks.Decides(a, node, what) }
		own.HaltsIdle = func(node int) { hooks.HaltsIdle(a, node) }
	}
	return own
}

func (a *Agent) tellSearch(e *Entry) {
	if heard := a.world.hooks.Heard; heard != nil {
		heard(a, *e)
	}
}

// IsStarting reports whether the node whose call has just been logged has just started,
// and whether its parent has reset it.
func (a *Agent) IsStarting(node int) (starts, wasReset bool) {
	log := a.world.Log
	before := len(log) - 2
	starts = before >= 0 && log[before].Kind == Started && int(log[before].Node) == node
	return starts, a.wasReset(node, starts)
}

func (a *Agent) hasLooseTimer(node int) bool {
	loose := a.world.hooks.Loose
	return loose != nil && loose[a.Role.Number][node]
}

// wasCutShort is the fault of a tick that [Hooks.EndsTick] has ended.
var wasCutShort = &Fault{Reason: "the search cut the tick short"}

// mergePoint is none in a tick that has gone wrong already, as no key records that.
func (a *Agent) mergePoint(node int) (endsTick bool) {
	w := a.world
	if w.Fault == nil && a.Env.Err == nil && w.hooks.EndsTick(a, node) {
		w.Fault = wasCutShort
	}
	return w.IsCutShort()
}

// IsCutShort reports whether [Hooks.EndsTick] ended the last tick. The world must then be restored.
func (w *World) IsCutShort() bool { return w.Fault == wasCutShort }

// EachNumber visits each age and each count of passes that the agent's machine keeps.
func (a *Agent) EachNumber(visit func(node int, number int64, isAge bool)) {
	a.machine.EachNumber(a.world.Now, visit)
}

// WaitedFor is how long the ith invariant's 'while' has waited for its 'eventually'.
func (a *Agent) WaitedFor(i int) time.Duration {
	if t := a.extras().timers[i]; t.on {
		return a.world.Now - t.since
	}
	return 0
}
