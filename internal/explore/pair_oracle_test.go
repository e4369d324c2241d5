package explore_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// bruteForcePair plays every input of one tick, then of two, and so on, each from the start and with no state keys.
// It returns the fewest ticks in which the worlds part, or 0, and how many it has tried in full.
func bruteForcePair(old, changed *scenario.File) (partsAt, triedUpTo int) {
	const mostTicks, mostRuns = 5, 1500
	runs := 0
	for ticks := 1; ticks <= mostTicks; ticks++ {
		var choices counter
		for isLeft := true; isLeft; isLeft = choices.next() {
			runs++
			if runs > mostRuns || choices.isTooLong() {
				return 0, ticks - 1
			}
			if newPairRun(old, changed, &choices).parts(ticks) {
				return ticks, ticks - 1
			}
		}
	}
	return 0, mostTicks
}

// counter counts through every series of choices.
type counter struct {
	values, options []int
	made            int
}

func (c *counter) choose(options int) int {
	if c.made == len(c.values) {
		c.values = append(c.values, 0)
		c.options = append(c.options, options)
	}
	c.made++
	return c.values[c.made-1]
}

// isTooLong is true of a tick that spins.
func (c *counter) isTooLong() bool { return len(c.values) > 200 }

func (c *counter) next() bool {
	c.values, c.options = c.values[:c.made], c.options[:c.made]
	c.made = 0
	for last := range slices.Backward(c.values) {
		c.values[last]++
		if c.values[last] < c.options[last] {
			return true
		}
		c.values, c.options = c.values[:last], c.options[:last]
	}
	return false
}

// pairRun is one run of two worlds.
type pairRun struct {
	*counter
	worlds  [2]*sim.World
	answers map[string]int // of the current beat, by question
	now     time.Duration
}

func newPairRun(old, changed *scenario.File, choices *counter) *pairRun {
	r := &pairRun{counter: choices, answers: map[string]int{}}
	for i, file := range []*scenario.File{old, changed} {
		w := sim.New(sim.Config{File: file, Setup: explore.PlayableSetup(file)})
		w.Choose = func(a *sim.Agent, node int) shape.Status { return r.answer(w, a, node) }
		w.ChooseChild = func(a *sim.Agent, node int, among []int) int {
			return among[r.shared(w, a, fmt.Sprint(a.Tree.Nodes[node].Name, among), len(among))]
		}
		r.worlds[i] = w
	}
	return r
}

// shared gives both worlds one answer to a question, for as long as they have called as many actions.
func (r *pairRun) shared(w *sim.World, a *sim.Agent, question string, options int) int {
	calls := 0
	for _, e := range w.Log[max(0, len(w.Log)-2000):] {
		if e.Kind == sim.Called && w.NodeOf(e).Acts() {
			calls++
		}
	}
	question = fmt.Sprint(a.Index, calls, question, options)
	if _, known := r.answers[question]; !known {
		r.answers[question] = r.choose(options)
	}
	return r.answers[question]
}

func (r *pairRun) answer(w *sim.World, a *sim.Agent, node int) shape.Status {
	n := &a.Tree.Nodes[node]
	allowed := w.File.Explore.Free[a.Role.Number][node]
	if n.Kind == shape.Chance {
		allowed = shape.CanSucceed | shape.CanFail
	}
	options := []shape.Status{shape.Running, shape.Failure, shape.Success}
	options = slices.DeleteFunc(options, func(status shape.Status) bool { return !allowed.Has(status.Outcome()) })
	if len(options) == 0 {
		return 0
	}
	return options[r.shared(w, a, n.ID+n.Name, len(options))]
}

// parts plays some ticks, each after at most one reset. A reset that parts the worlds counts with the tick after it.
func (r *pairRun) parts(ticks int) bool {
	declared := r.worlds[0].File.Explore
	for tick := range ticks {
		if declared.Reset && r.choose(2) == 1 {
			agent := r.choose(len(r.worlds[0].Agents))
			if r.beatParts(func(w *sim.World) { w.Agents[agent].Reset() }) {
				return true
			}
		}
		if tick > 0 {
			r.now += declared.Dts[r.choose(len(declared.Dts))]
		}
		if r.worlds[0].Fault != nil || r.beatParts(func(w *sim.World) { w.Tick(r.now) }) {
			return r.worlds[0].Fault == nil || r.hasParted()
		}
	}
	return false
}

func (r *pairRun) beatParts(beat func(*sim.World)) bool {
	clear(r.answers)
	for _, w := range r.worlds {
		w.Begin()
	}
	r.varyAll()
	for _, w := range r.worlds {
		beat(w)
	}
	return r.hasParted()
}

func (r *pairRun) varyAll() {
	for nth, vary := range r.worlds[0].File.Explore.Vary {
		for agent := range r.worlds[0].Agents {
			if vary.Var.Shared && agent > 0 {
				break
			}
			choice := r.choose(len(vary.Values) + 1)
			for _, w := range r.worlds {
				if choice > 0 {
					own := w.File.Explore.Vary[nth]
					w.Set(scenario.Assignment{Var: own.Var, Agents: scenario.One(agent), Value: own.Values[choice-1]})
				}
			}
		}
	}
}

func (r *pairRun) hasParted() bool {
	old, changed := r.worlds[0], r.worlds[1]
	ofOld, ofNew := old.Acts(), changed.Acts()
	if old.Fault != nil && changed.Fault != nil && min(len(ofOld), len(ofNew)) > 1000 { // both spin
		return !slices.EqualFunc(ofOld[:1000], ofNew[:1000], sim.Act.Equals)
	}
	sameStatus := func(a, b *sim.Agent) bool { return a.Status == b.Status || old.Fault != nil }
	return (old.Fault == nil) != (changed.Fault == nil) ||
		!slices.EqualFunc(ofOld, ofNew, sim.Act.Equals) || !slices.EqualFunc(old.Agents, changed.Agents, sameStatus)
}
