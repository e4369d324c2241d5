package explore

import "slices"

// looseness says which inputs and timers are loose in a pass. Its items are the file's inputs,
// and then the nodes of each role. The exact pass has nil.
type looseness []bool

func (l looseness) has(item int) bool { return l != nil && l[item] }

func (l looseness) isExact() bool { return l == nil }

func (g *group) timerItem(role, node int) int {
	item := len(g.file.Explore.Vary) + node
	for _, earlier := range g.file.Roles[:role] {
		item += len(earlier.Tree.Nodes)
	}
	return item
}

// loosest has every item loose that can be.
func (g *group) loosest() looseness {
	var l looseness
	inputs := g.inputs()
	for i := range inputs {
		l = append(l, g.canBeLoose(&inputs[i]))
	}
	for _, role := range g.file.Roles {
		for node := range role.Tree.Nodes {
			l = append(l, g.canBeLooseTimer(role, node))
		}
	}
	return l.without(nil)
}

// without returns a copy in which some more items are exact.
func (l looseness) without(items map[int]bool) looseness {
	tighter := slices.Clone(l)
	for item := range items {
		tighter[item] = false
	}
	if !slices.Contains(tighter, true) {
		return nil
	}
	return tighter
}

// blame is what a run of a loose pass did with the loose items.
type blame struct {
	used   map[int]bool
	untrue map[int]bool // those that did what the real ones could not have
}

// noteLoose notes a choice that a real run may not have.
func (s *stepper) noteLoose(item int, isFalse bool) {
	s.looseChoices++
	if s.blame == nil {
		return
	}
	s.blame.used[item] = true
	if isFalse {
		s.blame.untrue[item] = true
	}
}

// tighten returns a looseness that has fewer items, and rules out the run if it can.
func (b *blame) tighten(l looseness) looseness {
	switch {
	case len(b.untrue) > 0:
		return l.without(b.untrue)
	case len(b.used) > 0:
		return l.without(b.used)
	default:
		return nil
	}
}
