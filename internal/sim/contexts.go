package sim

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// makeContexts has the Go code, if there is any, make the agents' contexts.
func (w *World) makeContexts() {
	f := w.File
	if f.Code == nil {
		return
	}
	identities := make([]shape.Identity, len(w.Agents))
	for place, a := range w.Agents {
		identities[place] = shape.Identity{Name: a.Name, Kind: f.GroupOf(a.Index).Name, Index: a.Index, Seed: f.Seed}
	}
	w.contexts = f.Code.Contexts(identities)
}

// Context is shape.ContextHost.
func (a *Agent) Context() any { return a.world.contexts.Of(int(a.Place)) }

// callHook calls one of the Go code's hooks round a tick. What it changes counts as the world's doing.
func (w *World) callHook(hook func(contexts shape.Contexts, now, dt time.Duration) bool) {
	if w.contexts == nil || w.Fault != nil {
		return
	}
	if hook(w.contexts, w.Now, w.Dt) {
		first := len(w.Changes)
		w.readAllFields()
		w.markByWorld(first)
	}
}

// Do calls a command of the Go code for each of a call's agents.
func (w *World) Do(call *scenario.Call) {
	w.Calls = append(w.Calls, call)
	for _, a := range w.AgentsAmong(call.Agents) {
		if w.Fault != nil {
			return
		}
		a.log(Commanded, 0).Ref = int32(len(w.Calls) - 1)
		caught := Catch(func() { w.contexts.Do(int(a.Place), call.Command, call.Args) })
		if caught != nil {
			reason := fmt.Sprintf("%s panicked: %v", call.Text, caught.Value)
			w.fail(&Fault{Pos: call.Pos, Agent: a, Reason: reason, Stack: caught.Stack})
		}
	}
	w.readAllFields()
	w.EntriesOfCalls = len(w.Log)
}

// Snapshot saves the agent's tree as a game would.
func (a *Agent) Snapshot() ([]byte, error) { return a.machine.(shape.Restorer).Snapshot() }

// Restore puts a new agent in a saved state, and returns the time of that state's last tick.
// The world does not learn when the running nodes started: see [Agent.SawStart].
func (a *Agent) Restore(snapshot []byte) (time.Duration, error) {
	now, running, err := a.machine.(shape.Restorer).Restore(snapshot)
	if err != nil {
		return 0, err
	}
	a.extras().isRestored = true
	clear(a.Nodes)
	for _, node := range running {
		a.Nodes[node].Running = true
		a.Nodes[node].Since = now
	}
	a.world.Now = max(a.world.Now, now)
	a.world.isResumed = true
	a.statusesKnown = false
	a.Status = a.Statuses()[0]
	return now, nil
}

// SawStart reports whether the world knows the times of a node's last run. It does not if a snapshot began it.
func (a *Agent) SawStart(node int) bool {
	return a.Nodes[node].Starts > 0 || a.extra == nil || !a.extra.isRestored
}
