package replay

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
)

// stepWriter makes steps of a run's beats. A step goes on for as long as nothing has to change.
type stepWriter struct {
	*run
	scripts []*script // by node
	steps   []scenariotext.Step
	// isBusy has the variables that change too often to begin a step, and pending their values until one begins.
	isBusy  map[string]bool
	pending []set

	nextTime   time.Duration // of a tick that has no 'at'
	forceNames map[int32]string
}

// busyVariables lists, for a flight recorder's run, those that would make the scenario long.
func (r *run) busyVariables() (names []string) {
	const mostChanges = 100
	changes := map[string]int{}
	for _, b := range r.beats {
		for _, s := range b.sets {
			changes[s.name]++
			if r.mayRound && changes[s.name] == mostChanges+1 {
				names = append(names, s.name)
			}
		}
	}
	return names
}

func (r *run) steps(scripts []*script, times []time.Duration) []scenariotext.Step {
	w := stepWriter{run: r, scripts: scripts, isBusy: map[string]bool{}, forceNames: map[int32]string{}}
	for _, name := range r.busyVariables() {
		w.isBusy[name] = true
	}
	if r.start != nil {
		w.nextTime = r.start.After + r.dt
	}
	for i, b := range r.beats {
		w.add(b, times[i], i == len(r.beats)-1)
	}
	return w.steps
}

func (w *stepWriter) add(b beat, now time.Duration, isLast bool) {
	step := scenariotext.Step{Ticks: 1, Comment: b.comment}
	step.ResetAll = b.reset == scenario.ResetsAgent
	step.HaltAll = b.reset == scenario.HaltsAgent
	if b.reset == 0 {
		if now != w.nextTime {
			step.At = &now
		}
		w.nextTime = now + w.dt
	}
	w.addAnswers(&step, b)
	for _, s := range b.sets {
		w.pending = slices.DeleteFunc(w.pending, func(other set) bool { return other.name == s.name })
		w.pending = append(w.pending, s)
	}
	mustBegin := slices.ContainsFunc(w.pending, func(s set) bool { return isLast || !w.isBusy[s.name] })
	if !mustBegin && w.joinsLast(step, b) {
		return
	}
	for _, s := range w.pending {
		step.Set = append(step.Set, scenariotext.Change{Target: s.name, Value: s.value.Doc()})
	}
	w.pending = w.pending[:0]
	w.steps = append(w.steps, step)
}

// joinsLast adds a tick to the last step, if it changes nothing and its rolls are like that step's.
func (w *stepWriter) joinsLast(step scenariotext.Step, b beat) bool {
	if len(w.steps) == 0 || !isPlain(step) || step.Comment != "" || step.Leaves != nil {
		return false
	}
	last := &w.steps[len(w.steps)-1]
	forceOf := func(force scenariotext.Force) int {
		return slices.IndexFunc(last.Force, func(other scenariotext.Force) bool { return other.Node == force.Node })
	}
	isNews := func(force scenariotext.Force) bool {
		at := forceOf(force)
		return at < 0 || !isRoll(force.Answers[0]) ||
			last.Force[at].Answers[len(last.Force[at].Answers)-1] != force.Answers[0]
	}
	if !isPlain(*last) || b.cut != 0 || slices.ContainsFunc(step.Force, isNews) {
		return false
	}
	for _, force := range step.Force {
		joined := &last.Force[forceOf(force)]
		joined.Answers = append(joined.Answers, force.Answers...)
	}
	last.Ticks++
	return true
}

func isPlain(step scenariotext.Step) bool { return !step.ResetAll && !step.HaltAll && step.At == nil }

// isRoll is true of the answers of the nodes that only a 'force' can answer for.
func isRoll(word string) bool { return word == "hit" || word == "miss" || word[0] <= '9' }

// asked is the answers that one script, or one node that has none, gave in a beat.
type asked struct {
	script *script
	node   int32
	words  []string
}

func (w *stepWriter) addAnswers(step *scenariotext.Step, b beat) {
	var all []asked
	for _, a := range b.answers {
		own := asked{script: w.scripts[a.node], node: a.node}
		at := slices.IndexFunc(all, func(other asked) bool {
			return other.script == own.script && (own.script != nil || other.node == own.node)
		})
		if at < 0 {
			at = len(all)
			all = append(all, own)
		}
		all[at].words = append(all[at].words, a.word(w.tree))
	}
	if b.cut != 0 {
		w.addCut(step, b, all)
		return
	}
	for _, a := range all {
		if a.script == nil {
			step.Force = append(step.Force, scenariotext.Force{Node: w.forceName(a.node), Answers: a.words})
			continue
		}
		switch a.script.give(a.words) {
		case forceOnce:
			step.Force = append(step.Force, scenariotext.Force{Node: a.script.key, Answers: a.words})
		case replace:
			step.Leaves = append(step.Leaves, scenariotext.Change{Target: a.script.key, Value: a.script.value()})
		}
	}
}

// addCut has the last leaf of a beat end the tick. Any later answers are those of cleanups.
// Each node has a force of its own, as one for a whole script would also count on that leaf's calls.
func (w *stepWriter) addCut(step *scenariotext.Step, b beat, all []asked) {
	forceOf := map[int32]int{}
	last := 0
	for _, a := range b.answers {
		at, isKnown := forceOf[a.node]
		if !isKnown {
			at = len(step.Force)
			forceOf[a.node] = at
			step.Force = append(step.Force, scenariotext.Force{Node: w.forceName(a.node)})
		}
		step.Force[at].Answers = append(step.Force[at].Answers, a.word(w.tree))
		if w.tree.Nodes[a.node].IsLeaf() {
			last = at
		}
	}
	step.Force[last].Then = b.cut.Word()
	for _, a := range all {
		if a.script != nil {
			a.script.pass(len(a.words))
		}
	}
}

// forceName means just one node.
func (w *stepWriter) forceName(node int32) string {
	if w.forceNames[node] == "" {
		name := w.tree.Nodes[node].Label
		if targets, _ := scenario.ForceTargets(w.tree, name); !slices.Equal(targets, []int{int(node)}) {
			name = w.tree.Path(int(node))
		}
		w.forceNames[node] = name
	}
	return w.forceNames[node]
}
