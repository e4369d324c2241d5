package engine

import (
	"errors"
	"time"
)

// AppendKey appends the agent's state key: a few bytes by which a search over
// states tells them apart. Agents of one tree whose state keys are equal answer
// alike from now on, as long as time does not go backwards: a timer counts by
// the time it has left.
//
// It is not for saving. A state key leaves out the trace, the generator and
// custom nodes' memory, does not say which tree it is of, and may change between
// releases. To save an agent, use [Agent.MarshalBinary].
func (a *Agent[C]) AppendKey(dst []byte, now time.Duration) []byte {
	return a.appendProgress(dst, now, forStateKey)
}

// RestoreKey puts the agent in the state that [Agent.AppendKey] described, as of
// now. It calls no hook, and clears the trace and custom nodes' memory. After an
// error the agent has nothing running.
//
// It is not for saving, only for searches over states within one process. To
// load a saved agent, use [Agent.UnmarshalBinary].
func (a *Agent[C]) RestoreKey(key []byte, now time.Duration) error {
	a.mustBeIdle("restored its own agent")
	a.clearMemory()
	a.now = now
	in := byteReader{data: key}
	a.readProgress(&in)
	var err error
	if !in.complete() {
		a.clearMemory()
		err = errors.New("engine: not a key of this tree")
	}
	a.recomputeOpenJunctions()
	a.noteReplaced()
	return err
}
