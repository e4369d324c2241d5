package engine

import (
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// A tape is how package flight listens to an agent. An agent with a tape counts as observed.

func (p probed[C]) SetTape(tape probe.Tape[C]) probe.Tape[C] {
	a := p.agent
	a.mustBeIdle("changed its own agent's recorder")
	before := a.ensureExtra().tape
	a.extra.tape = tape
	a.flags.set(needsTape, tape != nil)
	a.updateObserved()
	return before
}

func (p probed[C]) Tree() any { return p.agent.tree }

// tapedTick is Tick for an agent with a tape. It clears the flag that sends Tick here.
func (a *Agent[C]) tapedTick(ctx C, now time.Duration) Status {
	a.extra.tape.BeginTick(ctx, now)
	a.flags &^= needsTape
	defer a.endTapedTick()
	return a.Tick(ctx, now)
}

func (a *Agent[C]) endTapedTick() {
	a.flags |= needsTape
	a.extra.tape.EndTick()
}

func (a *Agent[C]) hasTape() bool { return a.flags.has(observed) && a.extra.tape != nil }

// note tells the tape of an event, if there is a tape.
func (a *Agent[C]) note(kind probe.EventKind, i int32) {
	if a.hasTape() {
		a.extra.tape.Note(kind, int(i))
	}
}

// noteReset follows the setting of the flags by Reset or Halt.
func (a *Agent[C]) noteReset(insideTick bool) {
	switch {
	case !a.hasTape():
	case !insideTick:
		a.extra.tape.BeforeReset(a.flags.has(onlyHalting))
	case a.flags.has(onlyHalting):
		a.note(probe.HaltedAgent, a.at)
	default:
		a.note(probe.ResetAgent, a.at)
	}
}

func (a *Agent[C]) noteReplaced() {
	if a.hasTape() {
		a.extra.tape.Replaced()
	}
}
