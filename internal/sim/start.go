package sim

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// resume puts a new agent in the middle of a run. A running node that is not listed started with the first below it.
func (a *Agent) resume(start *scenario.Start) {
	w := a.world
	w.Now = start.After
	w.isResumed = true
	a.Env.Now = start.After
	running := a.machine.(shape.Resumer).Resume(start.After, start.States)
	for _, node := range running {
		a.Nodes[node].Running = true
		a.Nodes[node].Since = start.After
		a.Nodes[node].Starts = 1
	}
	isMutant := slices.ContainsFunc(w.Programs, func(p shape.Program) bool { return p != nil })
	for _, state := range slices.Backward(start.States) {
		if state.Finished != 0 {
			a.Nodes[state.Node].Starts = 1
		}
		switch {
		case state.Cools:
			a.extra.ended[state.Node] = state.CoolsFrom
		case state.Runs && !a.Nodes[state.Node].Running && !isMutant:
			title := source.Printable(a.Tree.Title(state.Node))
			reason := title + " cannot be running: list a leaf below it, and nothing that it would have halted"
			w.fail(&Fault{Pos: start.Pos, Agent: a, Reason: reason})
		}
		if state.Runs {
			a.startAbove(state.Node, state.Since)
		}
	}
}

func (a *Agent) startAbove(node int, since time.Duration) {
	for ; node >= 0; node = a.Tree.Nodes[node].Parent {
		a.Nodes[node].Since = min(a.Nodes[node].Since, since)
	}
}

// States returns, between beats, what the nodes of a native tree remember.
func (a *Agent) States() []probe.NodeState {
	states := a.machine.(shape.Resumer).States()
	for i, state := range states {
		if state.Runs && !state.HasTimer {
			states[i].Since = a.Nodes[state.Node].Since
		}
	}
	return states
}

// Interrupt has the leaf that is being called reset or halt its own agent, which ends the tick.
func (a *Agent) Interrupt(how scenario.Interruption) {
	a.world.OnlyHalts = how == scenario.HaltsAgent
	if a.world.OnlyHalts {
		a.machine.(shape.Resumer).Halt()
	} else {
		a.machine.Reset()
	}
}
