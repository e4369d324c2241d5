package explore

import (
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// conclude draws a file's result from what the searches of its parts found.
func conclude(file *scenario.File, parts []*part, total Stats) *Result {
	result := &Result{Stats: total, Complete: allComplete(parts)}
	result.Depth = depthOf(parts)

	partsWith := map[*scenario.Invariant][]*part{}
	var fault, stuck *trail
	for _, p := range parts {
		for _, inv := range p.invariants {
			partsWith[inv] = append(partsWith[inv], p)
		}
		fault = shorter(fault, p.fault)
		stuck = shorter(stuck, p.stuck)
	}
	for _, inv := range file.Invariants {
		result.Findings = append(result.Findings, judge(inv, partsWith[inv]))
	}
	if fault != nil {
		finding := &Finding{Example: newExample(nil, fault, parts), Stats: result.Stats}
		result.Findings = append(result.Findings, finding)
	}
	if len(file.Invariants) > 0 {
		return result
	}
	if stuck != nil {
		result.Stuck = &Example{file: file, moves: stuck.moves, getsStuck: true}
		result.StuckAgent = stuck.stuckAgent
	}
	result.Unreached = topmostUnreached(file, parts)
	return result
}

// judge gives the verdict on an invariant, from the parts that have it.
// One part is enough to break it, but it takes all of them to prove it.
func judge(inv *scenario.Invariant, parts []*part) *Finding {
	f := &Finding{Invariant: inv, Stats: Stats{Depth: depthOf(parts)}}
	var broken *trail
	for _, p := range parts {
		i := slices.Index(p.invariants, inv)
		f.States += p.States
		f.Runs += p.Runs
		f.Deadline = max(f.Deadline, p.deadlines[i])
		broken = shorter(broken, p.broken[i])
	}
	if broken != nil {
		f.Example = newExample(inv, broken, parts)
	} else {
		f.Proved = allComplete(parts)
	}
	return f
}

// allComplete reports whether every reachable state of every part was visited.
// A part with a fault is not complete, as the states beyond the fault are unknown.
func allComplete(parts []*part) bool {
	for _, p := range parts {
		if !p.exhausted || p.fault != nil {
			return false
		}
	}
	return true
}

// depthOf returns the number of ticks up to which all the parts have tried every input.
// An exhausted part sets no limit, as longer inputs would take it to no new state.
func depthOf(parts []*part) int {
	deepest := 0
	shallowestOpen := math.MaxInt
	for _, p := range parts {
		deepest = max(deepest, p.Depth)
		if !p.exhausted {
			shallowestOpen = min(shallowestOpen, p.Depth)
		}
	}
	return min(deepest, shallowestOpen)
}

// topmostUnreached lists the nodes that never ran though their parent did. Roles may share a tree.
func topmostUnreached(file *scenario.File, parts []*part) []Node {
	var unreached []Node
	isListed := map[*shape.Tree]bool{}
	for _, role := range file.Roles {
		tree := role.Tree
		for node, n := range tree.Nodes {
			isTopmost := !isListed[tree] && n.Parent >= 0 && reached(parts, Node{tree, n.Parent})
			if isTopmost && !reached(parts, Node{tree, node}) {
				unreached = append(unreached, Node{tree, node})
			}
		}
		isListed[tree] = true
	}
	return unreached
}

// reached reports whether a node ran in any part, for any agent that has its tree.
func reached(parts []*part, node Node) bool {
	return slices.ContainsFunc(parts, func(p *part) bool {
		return slices.ContainsFunc(p.file.Roles, func(role *scenario.Role) bool {
			return role.Tree == node.Tree && p.outcomes[role.Number][node.Index] != 0
		})
	})
}
