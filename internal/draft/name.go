package draft

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Names gives each recording a name that says what it shows, and that neither another nor a taken one has.
// A name tells more of the earlier steps only where it must.
func (w *World) Names(all []*Recording, taken []string) []string {
	ladders := make([][]string, len(all))
	uses := map[string]int{}
	for _, name := range taken {
		uses[name]++
	}
	for i, r := range all {
		ladders[i] = slices.Compact(w.namesOf(r))
		for _, name := range ladders[i] {
			uses[name]++
		}
	}
	names := make([]string, len(all))
	for i, ladder := range ladders {
		at := slices.IndexFunc(ladder, func(name string) bool { return uses[name] == 1 })
		if at < 0 {
			at = len(ladder) - 1
		}
		names[i] = ladder[at]
		for number := 2; slices.Contains(names[:i], names[i]) || slices.Contains(taken, names[i]); number++ {
			names[i] = fmt.Sprintf("%s (%d)", ladder[at], number)
		}
	}
	return names
}

// namer names one recording.
type namer struct {
	*World
	steps []Step
}

// namesOf returns ever fuller names.
func (w *World) namesOf(r *Recording) []string {
	n := namer{World: w, steps: r.Steps}
	last := len(n.steps) - 1
	if last > 0 && n.steps[last].IsReset && !n.steps[last-1].IsReset {
		effect := n.effect(last)
		if names := n.namesUpTo(last - 1); strings.Contains(names[0], interrupts) || last > 1 {
			return append(names, names[len(names)-1]+", and then "+effect)
		}
		return []string{effect, effect + n.cause(last-1, " when ")}
	}
	return n.namesUpTo(last)
}

const interrupts = " interrupts "

func (n namer) namesUpTo(last int) []string {
	effect := n.effect(last)
	names := []string{effect + n.cause(last, " when ")}
	if strings.Contains(effect, interrupts) {
		names = slices.Insert(names, 0, effect)
	}
	if last > 0 {
		names = append(names, names[len(names)-1]+", after "+n.effect(last-1))
		names = append(names, names[len(names)-1]+n.cause(last-1, " as "))
	}
	return names
}

func (n namer) tree(agent int32) *shape.Tree { return n.File.RoleOf(int(agent)).Tree }

// label names an act's node, with its agent if there are several.
func (n namer) label(act sim.Act) string {
	node := &n.tree(act.Agent).Nodes[act.Node]
	label := node.Label
	if node.Kind == shape.Finally {
		label = node.ID
	}
	if len(n.File.Agents) > 1 {
		label = n.File.Agents[act.Agent] + "'s " + label
	}
	return source.Brief(label)
}

// effect says what is most worth knowing of a step.
func (n namer) effect(i int) string {
	step := n.steps[i]
	halt := slices.IndexFunc(step.Acts, func(act sim.Act) bool { return act.Status == 0 })
	newcomer, hasNewcomer := n.newcomer(i)
	switch {
	case step.IsReset && halt < 0:
		return "a reset finds no action running"
	case step.IsReset:
		return "a reset halts " + n.label(step.Acts[halt])
	case halt >= 0 && step.Acts[halt].Cause == engine.CauseTimeout:
		return n.label(step.Acts[halt]) + " times out"
	case halt >= 0 && hasNewcomer && step.Acts[halt].Cause == engine.CausePreempted:
		return n.label(newcomer) + interrupts + n.label(step.Acts[halt])
	case halt >= 0:
		return n.label(step.Acts[halt]) + " is halted"
	case hasNewcomer && newcomer.Status == shape.Running:
		return n.label(newcomer) + " starts"
	case hasNewcomer && i > 0 && n.steps[i-1].calls(newcomer):
		return n.label(newcomer) + " is tried again"
	case hasNewcomer && !n.isGivenAnswer(i, newcomer):
		return n.label(newcomer) + " runs"
	}
	return n.quietEffect(i)
}

func (n namer) quietEffect(i int) string {
	step := n.steps[i]
	running := slices.IndexFunc(step.Acts, func(act sim.Act) bool { return act.Status == shape.Running })
	switch status := step.Statuses[0]; {
	case running >= 0:
		return n.label(step.Acts[running]) + " goes on"
	case status == shape.Running:
		return "the tree waits"
	default:
		return "the tree " + Verb(status)
	}
}

// Verb is what a node does in giving an answer.
func Verb(status shape.Status) string {
	return [...]string{"is halted", "succeeds", "fails", "runs", "is skipped"}[status]
}

// newcomer returns the last action that a step calls and that was not running before.
// In a step with a halt it passes over cleanups, which follow a halt and do not cause it.
func (n namer) newcomer(i int) (act sim.Act, found bool) {
	hasHalt := slices.ContainsFunc(n.steps[i].Acts, func(act sim.Act) bool { return act.Status == 0 })
	for _, act := range slices.Backward(n.steps[i].Acts) {
		if hasHalt && n.tree(act.Agent).Nodes[act.Node].Kind == shape.Finally {
			continue
		}
		wasRunning := func(before sim.Act) bool {
			return before.Agent == act.Agent && before.Node == act.Node && before.Status == shape.Running
		}
		if act.Status != 0 && (i == 0 || !slices.ContainsFunc(n.steps[i-1].Acts, wasRunning)) {
			return act, true
		}
	}
	return act, false
}

func (s Step) calls(act sim.Act) bool {
	return slices.ContainsFunc(s.Acts, func(own sim.Act) bool { return own.Agent == act.Agent && own.Node == act.Node })
}

func (n namer) isGivenAnswer(i int, act sim.Act) bool {
	node := &n.tree(act.Agent).Nodes[act.Node]
	isOfNode := func(c Change) bool { return c.Name == node.ID || c.Name == node.Label }
	return slices.ContainsFunc(n.steps[i].Changes, isOfNode)
}

// cause tells of a step's last changes, after a word that joins them on, or else of the time that has passed.
func (n namer) cause(i int, joiner string) string {
	const mostTold = 2
	var told []string
	for _, change := range n.steps[i].Changes {
		if change.Kind == Set || !slices.Equal(change.Answers, []shape.Status{shape.Running}) {
			told = append(told, n.tellOfAct(i, change))
		}
	}
	if told != nil {
		return joiner + strings.Join(told[max(0, len(told)-mostTold):], " and ")
	}
	if waited := n.timeSinceChange(i); waited > n.File.Dt {
		return fmt.Sprintf(" after %v", waited)
	}
	return ""
}

// tellOfAct names the very node that got a change's last answer, if that is an action.
func (n namer) tellOfAct(i int, c Change) string {
	for _, act := range slices.Backward(n.steps[i].Acts) {
		if act.Call.Name == c.Name && len(c.Answers) > 0 && act.Status == c.Answers[len(c.Answers)-1] {
			return n.label(act) + " " + Verb(act.Status)
		}
	}
	return n.Tell(c)
}

func (n namer) timeSinceChange(i int) time.Duration {
	since := i
	for since > 0 && len(n.steps[since].Changes) == 0 && !n.steps[since].IsReset {
		since--
	}
	return n.steps[i].Time - n.steps[since].Time
}

// Tell puts a change into words, as in "hp is 2" or "sees holds".
func (w *World) Tell(c Change) string {
	name := source.Brief(c.Name)
	if len(w.File.Agents) > 1 && c.Kind != Script && (w.vars[c.Name] == nil || !w.vars[c.Name].Shared) {
		name = source.Brief(w.File.Agents[c.Agent]) + "'s " + name
	}
	switch {
	case c.Kind == Set:
		return name + " is " + source.Brief(c.Value.String())
	case c.Kind == Do:
		return name + " is called"
	case c.Picks != nil:
		return name + " picks child " + strings.Join(c.words(), ", then ")
	case c.IsRoll:
		return name + " rolls a " + strings.Join(c.words(), ", then a ")
	}
	return name + " " + w.tellAnswers(c)
}

// tellAnswers tells only the first of a list, and the next that differs.
func (w *World) tellAnswers(c Change) string {
	tree := w.File.RoleOf(c.Agent).Tree
	nodes, _ := scenario.ForceTargets(tree, c.Name)
	verb := func(status shape.Status) string {
		if isCondition := len(nodes) > 0 && !tree.Nodes[nodes[0]].Acts(); isCondition && status == shape.Success {
			return "holds"
		}
		return Verb(status)
	}
	if answers := slices.Compact(slices.Clone(c.Answers)); len(answers) > 1 {
		return verb(answers[0]) + " and later " + verb(answers[1])
	}
	return verb(c.Answers[0])
}
