package dungeon

import (
	"encoding/json"
	"errors"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// hpBelow builds a condition such as {type: hpBelow, hp: 3}.
func hpBelow(spec *engine.Spec, children []node) (node, error) {
	var limit int
	err := json.Unmarshal(spec.Params["hp"], &limit)
	if err != nil || len(spec.Params) > 1 || len(children) > 0 {
		return node{}, errors.New("hpBelow takes only 'hp', a whole number")
	}
	tick := func(g *Grunt, _ engine.Run[*Grunt]) engine.Status {
		if g.HP < limit {
			return engine.Success
		}
		return engine.Failure
	}
	return engine.Custom(engine.Rule[*Grunt]{Type: "hpBelow", Condition: true, Tick: tick}), nil
}

// stunnable builds a decorator that freezes its child, timers and all, while the grunt is stunned.
func stunnable(spec *engine.Spec, children []node) (node, error) {
	if len(spec.Params) > 0 || len(children) != 1 {
		return node{}, errors.New("stunnable takes only one child")
	}
	return engine.Custom(engine.Rule[*Grunt]{Type: "stunnable", Tick: tickUnlessStunned}, children[0]), nil
}

// stunClock counts the time that a grunt has spent stunned.
type stunClock struct{ LastTick, Lost time.Duration }

func tickUnlessStunned(g *Grunt, run engine.Run[*Grunt]) engine.Status {
	clock := engine.LastingOr(run, stunClock{LastTick: run.Now()})
	elapsed := run.Now() - clock.LastTick
	clock.LastTick = run.Now()
	if g.Stunned {
		clock.Lost += elapsed
		return engine.Running
	}
	return run.TickAt(0, run.Now()-clock.Lost)
}
