package explore

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// Doubts is a set of ways in which real code may tell apart two trees that no scenario does.
//
// Worlds that act the same are compared once more, with more events and with more in each.
// A difference there leaves them unproven.
type Doubts uint8

// The doubts.
const (
	Spellings  Doubts = 1 << iota // values that have one look, such as 1.10 and 1.1
	Defaults                      // of the ports that a leaf leaves out
	Outputs                       // what real nodes write to entries
	Conditions                    // those of a Guessed type may be actions
	Settings                      // the ports that are [shape.Ignored]
	Faults                        // a run that both scenario files end with a fault may go on in reality
	Memories                      // a free condition that [shape.Node.Remembers] depends on when it was asked before

	AllDoubts = Spellings | Defaults | Outputs | Conditions | Settings | Faults | Memories
)

// checkDoubts takes a proof back unless it holds with the doubts too.
func (p *pair) checkDoubts(ctx context.Context) {
	if p.Doubts&Settings != 0 && !slices.Equal(p.ignoredPorts(oldSide), p.ignoredPorts(newSide)) {
		p.withdrawProof(Settings)
		return
	}
	if p.result.ForAnyScripts || !p.provedBy.hasMetGap {
		p.Doubts &^= Faults
	}
	if !p.hasDoubts() {
		return
	}
	again := p.heeding(ctx, p.Doubts)
	switch {
	case again.result.Same:
		p.result.ForAnyScripts = p.result.ForAnyScripts && again.result.ForAnyScripts
	case again.isDoubtful(ctx):
		p.withdrawProof(p.firstDoubt(ctx))
	default:
		p.withdrawProof(0)
		p.result.IsExhausted = false
	}
}

func (p *pair) withdrawProof(doubt Doubts) {
	p.result.Same = false
	p.result.ForAnyScripts = false
	p.result.Doubt = doubt
	p.noteDepth(p.provedBy.depth)
}

// isDoubtful reports whether a comparison has ended without a proof for another reason than its bounds.
func (p *pair) isDoubtful(ctx context.Context) bool {
	hasWorkLeft := ctx.Err() == nil && (p.Work == 0 || p.work < p.Work)
	return p.result.Parting != nil || !p.result.Same && p.needsOutline() && hasWorkLeft
}

// firstDoubt finds one that is enough by itself, given that all of them together are.
func (p *pair) firstDoubt(ctx context.Context) Doubts {
	for _, doubt := range []Doubts{Faults, Spellings, Defaults, Conditions, Settings, Memories} {
		if p.Doubts&doubt != 0 && p.heeding(ctx, doubt).isDoubtful(ctx) {
			return doubt
		}
	}
	return Outputs
}

// ignoredPorts lists, in the order of the trees, the ports that no rule here reads.
func (p *pair) ignoredPorts(side int) (texts []string) {
	for _, m := range p.roleMatches {
		for _, n := range m.side(side).Nodes {
			first := len(texts)
			for _, port := range slices.Concat(n.Ports, n.Defaults, n.ImpliedKeys) {
				if isIgnored(&n, port) {
					parts := []string{n.Type, port.Name, port.Value, port.Unset(), port.Given, n.Assumed}
					texts = append(texts, fmt.Sprintf("%q", parts))
				}
			}
			slices.Sort(texts[first:])
		}
	}
	return texts
}

// isIgnored reports whether no rule here reads a port. That of a declared decorator reads none.
func isIgnored(n *shape.Node, port shape.Port) bool {
	return port.Type == shape.Ignored || n.Declared && n.Kind == shape.Other
}

// hasIgnoredKey reports whether real code may read an entry through a port that no rule here reads.
func hasIgnoredKey(n *shape.Node) bool {
	isIgnoredKey := func(port shape.Port) bool { return isIgnored(n, port) && port.Variable != "" }
	return slices.ContainsFunc(n.Ports, isIgnoredKey) || slices.ContainsFunc(n.ImpliedKeys, isIgnoredKey)
}

// hasDoubts reports whether any node gives cause for one.
// An outline's events have the keys, spellings and defaults of actions already.
func (p *pair) hasDoubts() bool {
	givesCause := func(n *shape.Node) bool {
		if n.Kind == shape.Condition && p.Guessed[n.Type] || hasIgnoredKey(n) || n.Remembers {
			return true
		}
		if p.result.ForAnyScripts {
			return !n.Acts() && len(outputsOf(n)) > 0
		}
		return len(outputsOf(n)) > 0 || n.Scripted() && len(n.Ports)+len(n.Defaults)+len(n.ImpliedKeys) > 0
	}
	return p.Doubts&Faults != 0 || p.Doubts != 0 && p.hasNode(givesCause)
}

// heeding makes a comparison that allows for some doubts, and ends at its first difference.
func (p *pair) heeding(ctx context.Context, doubts Doubts) *pair {
	options := p.PairOptions
	options.Accept = func(*Parting) bool { return true }
	again := newPair(p.versions[oldSide], p.versions[newSide], options)
	again.heeded = doubts
	if doubts&Outputs != 0 {
		for side, part := range again.parts {
			again.outputs[side] = part.findOutputs()
		}
	}
	again.settle(ctx)
	return again
}

// needsOutline reports whether a walk over the real worlds would miss runs that the real trees may have.
func (p *pair) needsOutline() bool {
	readsOutputs := p.outputs[oldSide].reachTree || p.outputs[newSide].reachTree
	return readsOutputs || p.heeded&Faults != 0 || p.hasNode(p.mayBeAction)
}

func (p *pair) hasNode(test func(*shape.Node) bool) bool {
	hasOne := func(tree *shape.Tree) bool { return tree.Contains(0, test) }
	return p.parts[oldSide].file.AnyTree(hasOne) || p.parts[newSide].file.AnyTree(hasOne)
}

// mayBeAction reports whether an outline must have a stub for a condition.
func (p *pair) mayBeAction(n *shape.Node) bool {
	return p.heeded&Conditions != 0 && n.Kind == shape.Condition && p.Guessed[n.Type]
}

// doubtsMemory reports whether a condition's calls must be events. One that is not free has its memory in its script.
func (p *pair) doubtsMemory(side int, role *scenario.Role, node int) bool {
	isFree := p.parts[side].file.Explore.Free[role.Number][node] != 0
	return p.heeded&Memories != 0 && role.Tree.Nodes[node].Remembers && isFree
}

// hearRemembering makes an event of a call that moves the baseline of a condition.
func (s *pairStepper) hearRemembering(side *pairSide, a *sim.Agent, e sim.Entry) {
	node := int(e.Node)
	what := s.callText(side, a, node) + s.pair.matches[a.Index].amongNamesakes(side.number, node)
	_, wasReset := a.IsStarting(node)
	s.addEvent(side, event{agent: a.Place, what: what, status: e.Status, past: past{wasReset: wasReset}})
	side.epoch++
}

func (s *pairStepper) addHooksForDoubts(hooks *sim.Hooks, side *pairSide) {
	if s.pair.heeded&(Outputs|Settings) != 0 {
		hooks.Enters = func(a *sim.Agent, node int) { s.hearEntering(side, a, node) }
	}
	if s.pair.heeded&Spellings != 0 && s.outline == nil {
		hooks.Guesses = func(a *sim.Agent, text string) { s.hearGuess(side, a, text) }
	}
}

// hearGuess makes an event of a text whose spelling an entry has lost.
func (s *pairStepper) hearGuess(side *pairSide, a *sim.Agent, text string) {
	if s.isMoving && !s.isSetting && !s.isCut {
		s.addEvent(side, event{agent: a.Place, what: strconv.Quote(text)})
	}
}

// hearEntering makes an event of each tick of an inner node that may write an entry, as a GoalUpdater does,
// or read one through an ignored port.
// It makes one too of an action's ports as they are before its script can write to them.
func (s *pairStepper) hearEntering(side *pairSide, a *sim.Agent, node int) {
	n := &a.Tree.Nodes[node]
	writes := !n.IsLeaf() && s.pair.isWriter(side.number, a.Role.Number, node)
	usesEntry := writes || s.pair.heeded&Settings != 0 && hasIgnoredKey(n)
	writesEarly := s.pair.heeded&Outputs != 0 && n.Acts() && hasEarlyEffects(a.Script(node))
	switch {
	case s.isCut || side.world.Fault != nil:
	case s.outline == nil && (usesEntry || writesEarly):
		s.addEvent(side, event{agent: a.Place, what: s.callText(side, a, node)})
		side.epoch++
	case usesEntry && !s.outline.node(side.number, a, node).isStub:
		s.addOutlineEvent(side, event{agent: a.Place, what: s.outline.node(side.number, a, node).what}, node)
	}
}

// hasEarlyEffects reports whether a script, or nil, has effects that run before its call is logged.
func hasEarlyEffects(script *scenario.Script) bool {
	return script != nil && len(script.Effects[scenario.OnStart])+len(script.Effects[scenario.OnTick]) > 0
}

// unseenText is what the heeded doubts add to the text of a call.
func (p *pair) unseenText(side *pairSide, a *sim.Agent, node int) string {
	n := &a.Tree.Nodes[node]
	var parts []string
	add := func(port shape.Port, text string) { parts = append(parts, fmt.Sprintf("%s=%q", port.Name, text)) }
	for _, port := range n.Ports {
		if p.outputs[side.number].variables[port.Variable] {
			add(port, port.Unset())
		}
		if p.heeded&Spellings != 0 {
			add(port, a.PortSpelling(node, port))
		}
	}
	if p.heeded&Defaults != 0 {
		for _, port := range n.Defaults {
			add(port, port.Spelling(port.Value))
		}
		for _, port := range n.ImpliedKeys {
			add(port, port.Unset())
		}
	}
	for _, port := range n.ImpliedKeys {
		if v := side.world.Variable(port.Variable); v != nil && p.heeded&doubtOfImplied(n, port) != 0 {
			add(port, a.Env.Slot(v).String())
		}
	}
	slices.Sort(parts)
	return strings.Join(parts, " ")
}

// doubtOfImplied is the doubt that an implied key falls under. It is a stand-in's, a default, or a literal like a key.
func doubtOfImplied(n *shape.Node, key shape.Port) Doubts {
	switch {
	case key.Type == shape.Ignored:
		return Settings
	case n.Port(key.Name) == nil:
		return Defaults
	default:
		return Outputs
	}
}
