package starter

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

const (
	trialTicks = 60
	// trialWork is the most nodes times trials, so that a large tree gets fewer trials.
	trialWork = 100_000
	// mostMissing is how many entries may turn out to need a first value, as each costs a load.
	mostMissing = 50
)

// trial is how a world went in its first ticks.
type trial struct {
	ticks   int    // before a fault
	score   int    // how many of the tree's own conditions went as wished, less those that did not
	missing string // the variable whose lack of a value caused the fault, or ""
}

func (t trial) beats(other trial) bool {
	return cmp.Or(cmp.Compare(t.ticks, other.ticks), cmp.Compare(t.score, other.score)) > 0
}

func (w *world) load() (*scenario.File, error) {
	return w.loader.LoadText(w.path, w.text(scenariotext.Step{}))
}

// tune chooses the first values. It also gives one to each entry that a run reads before the tree has written it.
func (w *world) tune() (trial, error) {
	for added := 0; ; added++ {
		file, err := w.load()
		if err != nil {
			return trial{}, err
		}
		tried := w.try(file)
		if tried.missing == "" {
			tried = w.chooseValues(file, tried)
		}
		if added == mostMissing || !w.addMissing(tried.missing) {
			return tried, nil
		}
	}
}

func (w *world) addMissing(name string) bool {
	isDeclared := slices.ContainsFunc(w.vars, func(v *variable) bool { return v.name == name })
	at := slices.IndexFunc(w.entries(), func(e shape.Entry) bool { return e.Variable == name })
	if isDeclared || at < 0 {
		return false
	}
	w.addEntry(w.entries()[at])
	return true
}

// chooseValues tries each value of each variable in turn, and keeps it if the run then goes better.
// A condition's variable has its wished value already, so it changes only to get past a fault.
func (w *world) chooseValues(file *scenario.File, best trial) trial {
	trials := trialWork / len(w.tree.Nodes)
	for nth, v := range w.vars {
		isEntry := file.Roles[0].Entry(file.Vars[nth]) != nil
		for other := 1; other < len(v.values) && trials > 0 && (isEntry || best.ticks < trialTicks); other++ {
			trials--
			v.swapFirst(other)
			tried := w.try(file)
			if tried.ticks > best.ticks && tried.missing == "" || isEntry && tried.beats(best) {
				best = tried
			} else {
				v.swapFirst(other)
			}
		}
	}
	return best
}

func (v *variable) swapFirst(other int) { v.values[0], v.values[other] = v.values[other], v.values[0] }

// try runs the world with the first values that its variables have now. The file declares them in their order.
func (w *world) try(file *scenario.File) trial {
	setup := *file.Setup
	for nth, v := range w.vars {
		first := scenario.Assignment{Var: file.Vars[nth], Agents: scenario.Every, Value: v.values[0].Value}
		setup.Values = append(slices.Clip(setup.Values), first)
	}
	running := sim.New(sim.Config{File: file, Setup: &setup})
	var tried trial
	judged := map[[2]int32]bool{} // by node and condition: each counts once
	for ; tried.ticks < trialTicks; tried.ticks++ {
		running.Begin()
		running.Tick(time.Duration(tried.ticks) * file.Dt)
		if running.Fault != nil {
			tried.missing = running.Fault.Missing
			break
		}
		for _, e := range running.Log {
			if condition := [2]int32{e.Node, e.Ref}; e.Kind == sim.Asked && !judged[condition] {
				judged[condition] = true
				tried.score += w.points(e)
			}
		}
	}
	return tried
}

// points is 1 if a condition has let a wished node run, or kept an unwished one from running, and otherwise -1.
func (w *world) points(asked sim.Entry) int {
	code := w.tree.Nodes[asked.Node].Code[asked.Ref]
	letsRun := (asked.Status == shape.Success) == code.LetsRunIfTrue
	if letsRun == w.wishes[asked.Node] {
		return 1
	}
	return -1
}
