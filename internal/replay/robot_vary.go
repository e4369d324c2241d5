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
	return best
}

func (f *robotFollower) improve(failed *attempt) *attempt {
	if failed.isReset {
		return nil
	}
	for _, plans := range []iter.Seq[plan]{f.otherTimes(failed), f.otherValues(failed)} {
		for p := range plans {
			f.restore()
			if a := f.try(p); a.parting == nil || a.reached > failed.reached {
				return a
			}
		}
	}
	return nil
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
		if f.tree.Blackboard == nil {
			return
		}
		isDone := map[int]bool{}
		for _, node := range slices.Backward(slices.Concat(f.runningNodes(), failed.touched)) {
			if !isDone[node] && !f.eachValues(failed.plan, f.inputsOf(node), yield) {
				return
			}
			isDone[node] = true
		}
	}
}

func (f *robotFollower) runningNodes() (nodes []int) {
	for node, stored := range f.saved.stored {
		if stored == shape.Running {
			nodes = append(nodes, node)
		}
	}
	return nodes
}

// inputsOf returns the entries that a node reads and that the robot's own code may write.
// To set any other would explain away a real difference between the rules and the log.
func (f *robotFollower) inputsOf(node int) (inputs []shape.Entry) {
	n := &f.tree.Nodes[node]
	var read []string
	for _, code := range n.Code {
		for _, reading := range code.Reads {
			read = append(read, reading.Variable)
		}
	}
	for _, port := range n.Ports {
		if !n.IsLeaf() {
			read = append(read, port.Variable)
		}
	}
	for _, entry := range f.tree.Blackboard.Entries {
		if slices.Contains(read, entry.Variable) && (entry.NeedsValue || entry.InLeafPort || !entry.Written) {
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
