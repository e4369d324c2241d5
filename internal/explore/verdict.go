package explore

import (
	"maps"
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// conclude draws a file's result from what is known of its targets.
func (d *division) conclude() *Result {
	result := &Result{Stats: d.stats(), Complete: d.isComplete()}
	for _, inv := range d.file.Invariants {
		result.Findings = append(result.Findings, d.judge(inv))
	}
	if d.fault.found != nil {
		stats := statsOfAims(d.fault.aims)
		example := d.newExample(d.fault, purpose{kind: faults})
		result.Findings = append(result.Findings, &Finding{Violated: true, Example: example, Stats: stats})
	}
	if len(d.file.Invariants) > 0 {
		return result
	}
	if d.stuck.found != nil {
		result.Stuck = d.newExample(d.stuck, purpose{kind: getsStuck, agent: d.stuck.found.agent})
	}
	open := d.listUnreached(result)
	result.Finishing = d.concludeFinishing(result)
	if !result.Complete {
		result.Advice = d.adviceOn(append(open, d.stuck)...)
	}
	return result
}

// isComplete leaves out the aims that only a warning depends on.
func (d *division) isComplete() bool {
	isOpen := func(a *aim) bool { return a.unless == nil && !a.isOptional && !a.isSettled() }
	hasOpenAim := func(p *part) bool { return slices.ContainsFunc(p.aims, isOpen) }
	return d.fault.isImpossible() && !slices.ContainsFunc(d.parts, hasOpenAim)
}

// judge gives the verdict on an invariant. One part is enough to break it, but it takes all of them to prove it.
func (d *division) judge(inv *scenario.Invariant) *Finding {
	targets := d.targets[inv]
	all := targets.behindVerdict()
	f := &Finding{Invariant: inv, Stats: statsOf(all)}
	switch {
	case targets.broken != nil && targets.broken.found != nil:
		f.Violated = true
		f.Example = d.newExample(targets.broken, purpose{kind: breaks, invariant: inv})
	case targets.doomed != nil && targets.doomed.found != nil:
		f.Violated = true
		f.Agent = targets.doomed.found.agent
		if targets.doomed.found.ticks > 0 {
			f.Example = d.newExample(targets.doomed, purpose{kind: dooms, invariant: inv, agent: f.Agent})
		}
	case targets.met != nil:
		d.judgePossibly(f, targets)
	default:
		f.Proved = !slices.ContainsFunc(all, func(t *target) bool { return !t.isImpossible() })
	}
	if inv.While != nil {
		f.Deadline, f.DeadlineIsFinal = targets.deadline()
	}
	if !f.Proved && !f.Violated {
		f.Advice = d.adviceOn(all...)
	}
	return f
}

// judgePossibly shows the run of the agent that needs the longest.
func (d *division) judgePossibly(f *Finding, targets *invariantTargets) {
	agents := slices.Sorted(maps.Keys(targets.met))
	if at := slices.IndexFunc(agents, func(agent int) bool { return targets.met[agent].isImpossible() }); at >= 0 {
		f.Violated = true
		f.Agent = agents[at]
		return
	}
	isOpen := func(agent int) bool { return targets.met[agent].found == nil }
	if slices.ContainsFunc(agents, isOpen) || targets.broken != nil && !targets.broken.isImpossible() {
		return
	}
	f.Proved = true
	byTicks := func(a, b int) int { return targets.met[a].found.ticks - targets.met[b].found.ticks }
	f.Agent = slices.MaxFunc(agents, byTicks)
	f.Example = d.newExample(targets.met[f.Agent], purpose{kind: meets, invariant: f.Invariant, agent: f.Agent})
}

// behindVerdict lists the targets that the invariant's verdict depends on.
func (t *invariantTargets) behindVerdict() []*target {
	all := []*target{t.broken, t.doomed}
	for _, agent := range slices.Sorted(maps.Keys(t.met)) {
		all = append(all, t.met[agent])
	}
	return slices.DeleteFunc(all, func(t *target) bool { return t == nil })
}

func (t *invariantTargets) deadline() (furthest sim.Deadline, isFinal bool) {
	switch {
	case t.deadlineTested.found != nil:
		return sim.Tested, true
	case t.deadlineSet.found != nil:
		return sim.NeverDue, t.deadlineTested.isImpossible()
	default:
		return sim.NeverSet, t.deadlineSet.isImpossible()
	}
}

// listUnreached lists the nodes that never ran though their parent did. It returns the targets that are still open.
func (d *division) listUnreached(result *Result) (open []*target) {
	for _, tree := range d.trees() {
		targets := d.nodes[tree]
		for node, t := range targets {
			parent := tree.Nodes[node].Parent
			switch {
			case t.found != nil || parent < 0 || targets[parent].found == nil:
			case t.isImpossible():
				result.Unreachable = append(result.Unreachable, Node{tree, node})
			default:
				result.Unreached = append(result.Unreached, Node{tree, node})
				open = append(open, t)
			}
		}
	}
	return open
}

func (d *division) stats() Stats {
	var aims []*aim
	for _, p := range d.parts {
		aims = append(aims, p.aims[faultAim+1:]...) // its aim for a fault may be another part's too
	}
	return statsOfAims(slices.DeleteFunc(aims, func(a *aim) bool { return a.isOptional }))
}

func statsOf(targets []*target) Stats {
	var aims []*aim
	for _, t := range targets {
		aims = append(aims, t.aims...)
	}
	return statsOfAims(aims)
}

// statsOfAims counts each part once, by its largest walk. The depth is the ticks up to which every input has been
// tried for all the aims. One that is impossible sets no limit, as longer inputs would lead to no new state.
func statsOfAims(aims []*aim) Stats {
	var stats Stats
	states := map[*part]int32{}
	deepest := 0
	shallowestOpen := math.MaxInt
	for _, a := range aims {
		states[a.part] = max(states[a.part], a.states)
		deepest = max(deepest, int(a.depth))
		if !a.isSettled() {
			shallowestOpen = min(shallowestOpen, int(a.depth))
		}
	}
	for p, count := range states {
		stats.States += int64(count)
		stats.Runs += p.runs
	}
	stats.Depth = min(deepest, shallowestOpen)
	return stats
}
