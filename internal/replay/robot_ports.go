package replay

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

// The records show the value of an entry that gives a loop its count, or a timer its length.

var (
	countPorts = []string{"num_cycles", "num_attempts", "number_of_retries", "success_count", "failure_count"}
	timerPorts = []string{"msec", "delay_msec"}
)

// variableIn returns the variable that one of some ports of an inner node reads, or "".
func variableIn(n *shape.Node, ports []string) string {
	for _, port := range n.Ports {
		if !n.IsLeaf() && port.Variable != "" && slices.Contains(ports, port.Name) {
			return port.Variable
		}
	}
	return ""
}

func whole(number int64) shape.TypedValue {
	return shape.TypedValue{Value: expr.OfNumber(float64(number))}
}

// valuesFor returns those to try for an entry that a node reads.
func (f *robotFollower) valuesFor(node int, entry shape.Entry) []shape.TypedValue {
	switch n := &f.tree.Nodes[node]; entry.Variable {
	case variableIn(n, countPorts):
		passes := f.passesOf(node)
		return []shape.TypedValue{whole(passes), whole(passes + 1), whole(max(0, passes-1)), whole(1), whole(2)}
	case variableIn(n, timerPorts):
		return append([]shape.TypedValue{whole(0), whole(1)}, entry.Examples...)
	}
	return entry.Examples
}

// passesOf counts how often a node's first child finishes in the node's run that is under way, or else its next.
func (f *robotFollower) passesOf(node int) (passes int64) {
	first := f.saved.next
	for f.saved.stored[node] == shape.Running && int(f.records[first-1].Node) != node {
		first--
	}
	for _, record := range f.records[first:] {
		if int(record.Node) == node && record.Before == shape.Running {
			break
		}
		if int(record.Node) == node+1 && record.Status.Finished() {
			passes++
		}
	}
	return passes
}

// withTimers gives each timer that an attempt has left running the length that later records show, if an entry
// holds that. The entry is read only at the start, so it cannot be set once the timer turns out to be wrong.
func (f *robotFollower) withTimers(a *attempt) (p plan, isChanged bool) {
	p = a.plan
	for _, node := range f.startsThatRun() {
		entry, isInput := f.input(variableIn(&f.tree.Nodes[node], timerPorts))
		if !isInput {
			continue
		}
		value, _ := f.sim.Agents[0].Lookup(entry.Variable)
		end, runsOut := f.endOfTimer(node)
		length := max(1, (end - a.at).Milliseconds())
		if !runsOut {
			length = max(int64(value.Num), length+f.dt.Milliseconds()+1)
		}
		if value.Num != float64(length) {
			p = f.withValue(p, entry, whole(length))
			isChanged = true
		}
	}
	return p, isChanged
}

// endOfTimer returns when a running node's timer runs out, or else when the node ends without that.
func (f *robotFollower) endOfTimer(node int) (end time.Duration, runsOut bool) {
	isTimeout := f.tree.Nodes[node].Kind == shape.Timeout
	var below btlog.Record // the latest
	for _, record := range f.records[f.next:] {
		isOwn := int(record.Node) == node
		isBelow := f.isBelow(int(record.Node), node)
		switch {
		case isTimeout && isOwn && record.Status == shape.Failure && below.IsHalt():
			return below.Time, true
		case isTimeout && isOwn:
			return record.Time, false
		case !isTimeout && (isOwn || isBelow):
			return record.Time, record.Status != btlog.Idle
		case isBelow:
			below = record
		}
	}
	return f.records[len(f.records)-1].Time, false
}
