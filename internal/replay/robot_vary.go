package replay

import (
	"iter"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// settle looks for a plan that fits the records, and leaves the world as that makes it. It keeps each change of the
// plan that gets further, and returns the attempt that got furthest.
func (f *robotFollower) settle(first plan) *attempt {
	const mostChanges = 16
	f.saved.copyFrom(&f.place)
	best := f.try(first)
	for range mostChanges {
		if best.parting == nil {
			break
		}
		better := f.improve(best)
		if better == nil {
			break
		}
		best = better
	}
	if best.parting == nil && !best.isQuiet && !best.isReset && len(f.tree.Blackboard.Entries) > 0 {
		return f.refine(best)
	}
	return best
}

// refine looks for values that suit the later records too, for an attempt that fits.
func (f *robotFollower) refine(best *attempt) *attempt {
	if f.leavesBurst() {
		best = f.lengthen(best)
	}
	p, isChanged := f.withTimers(best)
	if !isChanged {
		return best
	}
	if a := f.retry(p); a.parting == nil && a.reached >= best.reached {
		return a
	}
	return f.retry(best.plan)
}

func (f *robotFollower) retry(p plan) *attempt {
	f.restore()
	return f.try(p)
}

// leavesBurst reports whether the last attempt has left the tree running, with more records straight after its own.
func (f *robotFollower) leavesBurst() bool {
	return f.stored[0] == shape.Running && f.next < len(f.records) && f.isNear(f.records[f.next])
}

// lengthen returns an attempt with other values that takes more records and waits for none of them, if there is one.
func (f *robotFollower) lengthen(short *attempt) *attempt {
	waits := f.waits
	short.touched = touchedIn(f.sim.Log)
	for p := range f.otherValues(short) {
		if a := f.retry(p); a.parting == nil && a.reached > short.reached && f.waits == waits {
			return a
		}
	}
	return f.retry(short.plan)
}

func (f *robotFollower) improve(failed *attempt) *attempt {
	if failed.isReset {
		return nil
	}
	for _, plans := range []iter.Seq[plan]{f.otherTimes(failed), f.otherValues(failed), blocking(failed)} {
		for p := range plans {
			if a := f.retry(p); a.parting == nil || a.reached > failed.reached {
				return a
			}
		}
	}
	return nil
}

func blocking(failed *attempt) iter.Seq[plan] {
	return func(yield func(plan) bool) {
		if p := failed.plan; !p.blocks && !p.isQuiet {
			p.blocks = true
			yield(p)
		}
	}
}

// otherTimes moves a tick, the least first. A real timer starts and is read at any moment of a tick, and ticks
// are not quite on the grid. So one that the period divides may run out a tick sooner or later than it does here.
func (f *robotFollower) otherTimes(failed *attempt) iter.Seq[plan] {
	const leastTolerance = 20 * time.Millisecond
	hasTimer := func(n shape.Node) bool { return isTimer(&n) || n.Delays }
	tolerance := max(f.dt, leastTolerance) + f.saved.longestWait
	return func(yield func(plan) bool) {
		if !slices.ContainsFunc(f.tree.Nodes, hasTimer) {
			return
		}
		for by := f.grain(); by < 2*tolerance; by *= 2 {
			earlier, later := failed.plan, failed.plan
			earlier.now = max(f.savedNow, failed.at-tolerance, failed.now-by)
			later.now = min(failed.at+tolerance, failed.now+by)
			if earlier.now < failed.now && !yield(earlier) {
				return
			}
			if !failed.isQuiet && later.now > failed.now && !yield(later) {
				return
			}
		}
	}
}

func touchedIn(log []sim.Entry) (nodes []int) {
	for _, e := range log {
		if e.Kind == sim.Started || e.Kind == sim.Asked {
			nodes = append(nodes, int(e.Node))
		}
	}
	return nodes
}

// otherValues gives other values to the entries that one node reads, the latest node first.
func (f *robotFollower) otherValues(failed *attempt) iter.Seq[plan] {
	return func(yield func(plan) bool) {
		if entry := f.entry(failed.missing); entry != nil && !f.eachValues(failed.plan, []shape.Entry{*entry}, yield) {
			return
		}
		for _, node := range f.suspects(failed) {
			if !f.eachValues(failed.plan, f.inputsOf(node), yield) {
				return
			}
		}
	}
}

// suspects returns the nodes that an attempt has touched, the latest first, and then those that were running.
func (f *robotFollower) suspects(a *attempt) (nodes []int) {
	var running []int
	for node, stored := range f.saved.stored {
		if stored == shape.Running {
			running = append(running, node)
		}
	}
	isListed := map[int]bool{}
	for _, node := range slices.Backward(slices.Concat(running, a.touched)) {
		if !isListed[node] {
			nodes = append(nodes, node)
		}
		isListed[node] = true
	}
	return nodes
}

func variablesReadBy(n *shape.Node) (names []string) {
	for _, code := range n.Code {
		for _, reading := range code.Reads {
			names = append(names, reading.Variable)
		}
	}
	for _, port := range n.Ports {
		if !n.IsLeaf() && !n.IsSubtree && port.Variable != "" {
			names = append(names, port.Variable)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// entry returns the one that a variable stands for, or nil.
func (f *robotFollower) entry(variable string) *shape.Entry {
	entries := f.tree.Blackboard.Entries
	if at := slices.IndexFunc(entries, func(e shape.Entry) bool { return e.Variable == variable }); at >= 0 {
		return &entries[at]
	}
	return nil
}

// input returns a variable's entry if the robot's own code may write it.
// To set any other would explain away a real difference between the rules and the log.
func (f *robotFollower) input(variable string) (entry shape.Entry, isInput bool) {
	if found := f.entry(variable); found != nil {
		return *found, found.NeedsValue || found.InLeafPort || !found.Written
	}
	return entry, false
}

// inputsOf returns those that a node reads, each with the values to try as its Examples.
func (f *robotFollower) inputsOf(node int) (inputs []shape.Entry) {
	for _, variable := range variablesReadBy(&f.tree.Nodes[node]) {
		if entry, isInput := f.input(variable); isInput {
			entry.Examples = f.valuesFor(node, entry)
			inputs = append(inputs, entry)
		}
	}
	return inputs
}

// eachValues yields a plan with each value of one entry, and then with each of all together, up to a limit.
func (f *robotFollower) eachValues(p plan, entries []shape.Entry, yield func(plan) bool) bool {
	const mostPlans = 256
	together := []plan{p}
	for _, entry := range entries {
		var longer []plan
		for _, value := range entry.Examples {
			if !yield(f.withValue(p, entry, value)) {
				return false
			}
			for _, other := range together[:min(len(together), mostPlans/len(entry.Examples))] {
				longer = append(longer, f.withValue(other, entry, value))
			}
		}
		together = longer
	}
	return len(entries) < 2 || !slices.ContainsFunc(together, func(p plan) bool { return !yield(p) })
}

func (f *robotFollower) withValue(p plan, entry shape.Entry, value shape.TypedValue) plan {
	p.sets = slices.DeleteFunc(slices.Clone(p.sets), func(s set) bool { return s.name == entry.Variable })
	p.sets = append(p.sets, set{name: entry.Variable, value: value})
	return p
}

func (f *robotFollower) assignmentOf(s set) scenario.Assignment {
	at := slices.IndexFunc(f.file.Vars, func(v *expr.Var) bool { return v.Name == s.name })
	return scenario.Assignment{Var: f.file.Vars[at], Agents: scenario.Every, Value: s.value.Value}
}
