package replay

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/shape"
)

// guesses is what a log leaves open about the robot's program, beside the rules of its own nodes.
type guesses struct {
	exactlyOnce bool
	// threads is the tags of the actions that store their answers from a thread of their own.
	threads []string
	// autoremaps has the SubTree elements that share their callers' entries.
	autoremaps map[*btlog.Element]bool
}

// improveGuesses goes on from each change of the guesses with which more records fit.
// It returns the first follower that parts in the latest tick, as later changes have mended nothing.
func (r *robot) improveGuesses(best *robotFollower) *robotFollower {
	const mostTries, mostTicks = 200, 2_000_000
	ticks := 0
	furthest := best
	others := r.otherGuesses(best)
	for tries := 0; len(others) > 0 && tries < mostTries && ticks < mostTicks; tries++ {
		f, err := r.follow(others[0])
		others = others[1:]
		if err != nil {
			continue
		}
		if f.parting == nil {
			return f
		}
		ticks += f.ticks
		if f.failed.reached > furthest.failed.reached {
			furthest = f
			others = r.otherGuesses(f)
		}
		if f == furthest && f.parting.Time > best.parting.Time+f.gap() {
			best = f
		}
	}
	return best
}

// otherGuesses returns those that differ from a follower's in one thing, and may mend its parting.
func (r *robot) otherGuesses(f *robotFollower) (others []guesses) {
	if f.parting == nil {
		return nil
	}
	add := func(change func(*guesses)) {
		other := f.guesses
		change(&other)
		others = append(others, other)
	}
	for _, tag := range f.likelyThreads() {
		add(func(g *guesses) { g.threads = append(slices.Clip(g.threads), tag) })
	}
	for _, autoremaps := range r.otherAutoremaps(f) {
		add(func(g *guesses) { g.autoremaps = autoremaps })
	}
	if f.yields() {
		add(func(g *guesses) { g.exactlyOnce = !g.exactlyOnce })
	}
	return others
}

func (w *world) yields() bool {
	return slices.ContainsFunc(w.tree.Nodes, func(n shape.Node) bool { return n.Yields })
}

// otherAutoremaps turns over that of each subtree, the nearest to the parting first, and then gives one to all.
func (r *robot) otherAutoremaps(f *robotFollower) (others []map[*btlog.Element]bool) {
	elements := r.writtenElements()
	var subtrees []int
	for node, n := range f.tree.Nodes {
		if n.IsSubtree && f.tree.Contains(node+1, mentionsEntries) {
			subtrees = append(subtrees, node)
		}
	}
	blamed := append(slices.Clone(f.parting.nodes), 0)[0]
	distance := func(node int) int { return max(0, node-blamed, blamed+1-f.tree.Nodes[node].End) }
	slices.SortStableFunc(subtrees, func(a, b int) int { return cmp.Compare(distance(a), distance(b)) })
	all := map[*btlog.Element]bool{}
	for _, node := range subtrees {
		e := elements[node]
		other := map[*btlog.Element]bool{e: true}
		maps.Copy(other, f.autoremaps)
		if f.autoremaps[e] {
			delete(other, e)
		}
		others = append(others, other)
		all[e] = true
	}
	if len(all) > len(f.autoremaps)+1 {
		others = append(others, all)
	}
	return others
}

func mentionsEntries(n *shape.Node) bool {
	return n.UsesEntries || n.Code != nil || slices.ContainsFunc(n.Ports, func(p shape.Port) bool {
		return p.Variable != ""
	})
}

func (w *world) enums() (names []string) {
	for _, key := range w.keys {
		if enums := key.Value.Lookup("enums").Value; enums != nil {
			for _, field := range enums.Fields {
				names = append(names, field.Key.Text)
			}
		}
	}
	return names
}

func (f *robotFollower) noteGuesses() {
	if f.exactlyOnce {
		f.note("The robot is taken to call tickExactlyOnce.")
	}
	if f.threads != nil {
		f.note("These actions are taken to finish on threads of their own: %s.", briefList(f.threads))
	}
	if enums := f.enums(); enums != nil {
		f.note("These names are taken to be enums, and their numbers are guesses: %s.", briefList(enums))
	}
	if len(f.autoremaps) > 0 {
		f.note("The log has no _autoremap. Those in the tree are guesses that fit it.")
	}
}
