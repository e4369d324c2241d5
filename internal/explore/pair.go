package explore

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
)

// Version is one of two worlds to compare. Both must have the same agents and the same declared inputs: see [Unite].
type Version struct {
	File *scenario.File
	// Programs makes it a mutant of the other version, whose File it has. Edited is the nodes that differ.
	Programs []shape.Program // by role; nil for a tree's own
	Edited   [][]int         // by role
}

// PairOptions bound a comparison. Its result depends on the machine's speed only if the context ends it.
type PairOptions struct {
	Seed     uint64
	Work     int   // 0 for no limit
	Memory   int64 // bytes of states
	RunTicks int   // the longest random run; 0 for many lengths
	// Accept, if set, makes the comparison end at the first difference that it accepts, shortest or not.
	Accept func(*Parting) bool
	// Distrusts says that the worlds rest on guesses or samples, so that only an outline can prove them the same.
	Distrusts bool
	// Guessed is the types of nodes whose rules are not known. A proof must have them all inside stubs.
	Guessed map[string]bool
	// AreBare says that no one chose the variables' names, so an entry is the same input after its subtree is renamed.
	AreBare bool
	// ByEntries also tells the worlds apart by what their trees write to their root blackboards.
	ByEntries bool
	// ByKeys also tells apart ports that have equal values, if they name different entries.
	ByKeys bool
	// Doubts is what a proof must allow for too, though no scenario could show it.
	Doubts   Doubts
	Progress func(Stats)
	Without  Saving // for tests
}

// ForPair returns the bounds that a comparison has too. The caller must see to the Budget.
func (o Options) ForPair() PairOptions {
	options := PairOptions{Seed: o.Seed, Memory: o.Memory, RunTicks: o.RunTicks, Progress: o.Progress}
	if o.Runs > 0 {
		options.Work = fixedWork
	}
	return options
}

// Comparison says whether two worlds act the same. It is unproven if it has neither Same nor a Parting.
type Comparison struct {
	Same bool
	// ForAnyScripts says that the proof looked at no script and no variable.
	ForAnyScripts bool
	Parting       *Parting
	// IsExhausted says that no declared input tells them apart, which may be less than a proof.
	IsExhausted bool
	// EntriesDiffer says, with ByEntries, that some run left them with other entries.
	EntriesDiffer bool
	// Doubt is why worlds that no scenario tells apart are not proved the same, or 0.
	Doubt Doubts
	Err   error // why a world cannot be made
	Stats
}

// Parting is a run in whose last move two worlds act differently.
type Parting struct {
	Old, New []Move // the same inputs, with the answers that each world asked for
	Ticks    int
	Shortest bool
	Faults   bool // the last move cannot be run in one of them
}

// The two sides of a pair.
const (
	oldSide = iota
	newSide
)

// pair is one comparison. Three ways to settle it take turns, each with twice as much work every round:
//
//   - A walk over outlines, in which the branches that are the same on both sides are stubs. See pair_outline.go.
//   - A walk over the real worlds.
//   - Random runs, which find long differences where the states are too many.
type pair struct {
	PairOptions
	versions    [2]Version
	parts       [2]*part
	matches     []*roleMatch // by agent
	roleMatches []*roleMatch // each once
	choices     map[*input][]expr.Value
	written     []*expr.Var // the old world's entries to compare
	// heeded is the doubts that this comparison allows for. A difference may then be none that a scenario shows.
	heeded  Doubts
	outputs [2]outputs

	hasSameSurroundings bool

	exact   *pairWalk // nil once it has ended
	outline *outlineSearch
	random  *rand.Rand

	work    int
	atLeast int // no difference takes fewer ticks
	// isBlemished says that the exact walk passed over a difference, and so can prove nothing.
	isBlemished bool
	provedBy    *pairWalk
	result      Comparison
}

// Compare looks for the shortest input on which two worlds act differently, or a proof that there is none.
func Compare(ctx context.Context, old, changed Version, options PairOptions) Comparison {
	p := newPair(old, changed, options)
	if p.areIdentical() {
		return Comparison{Same: true, ForAnyScripts: true, IsExhausted: true}
	}
	if err := p.faultInMaking(); err != nil {
		return Comparison{Err: err}
	}
	p.settle(ctx)
	if p.result.Same {
		p.checkDoubts(ctx)
	}
	return p.result
}

func (p *pair) settle(ctx context.Context) {
	if p.canRestore() && !p.needsOutline() {
		p.exact = p.newWalk(p.newStepper(nil))
	}
	p.outline = p.newOutlineSearch()
	defer p.close()
	const firstTurn, longestTurn = 500, 64_000
	for turn := firstTurn; p.goesOn(ctx); turn = min(2*turn, longestTurn) {
		p.takeTurns(ctx, turn)
	}
	if found := p.result.Parting; found != nil {
		found.Shortest = found.Ticks <= p.atLeast
	}
}

func newPair(old, changed Version, options PairOptions) *pair {
	p := &pair{PairOptions: options, versions: [2]Version{old, changed}, atLeast: 1}
	p.choices = map[*input][]expr.Value{}
	p.random = rand.New(rand.NewPCG(options.Seed, 0))
	p.parts[oldSide] = wholePart(old.File, options.Without, p.shownIn(old.File))
	p.parts[newSide] = p.parts[oldSide]
	if changed.File != old.File {
		p.parts[newSide] = wholePart(changed.File, options.Without, p.shownIn(changed.File))
	}
	if options.ByEntries {
		p.written = writtenIn(old.File)
	}
	p.matchRoles()
	p.hasSameSurroundings = p.haveSameSurroundings()
	return p
}

// wholePart has all of a file's agents, no invariant and no aim.
func wholePart(file *scenario.File, without Saving, shown map[*expr.Var]bool) *part {
	bare := *file
	bare.Invariants = nil
	d := newDivision(&bare, without)
	d.shown = shown
	g := d.groups()[0]
	g.inputs = d.scriptInputs
	g.plan = g.keyPlan()
	return &part{group: g}
}

// shownIn returns the variables whose values real code may get through ports, or that are compared.
func (p *pair) shownIn(file *scenario.File) map[*expr.Var]bool {
	names := namesThatCodeGets(file)
	shown := map[*expr.Var]bool{}
	for _, v := range file.Vars {
		if names[v.Name] {
			shown[v] = true
		}
	}
	if p.ByEntries {
		for _, v := range writtenIn(file) {
			shown[v] = true
		}
	}
	return shown
}

func namesThatCodeGets(file *scenario.File) map[string]bool {
	names := map[string]bool{}
	for _, role := range file.Roles {
		for node, n := range role.Tree.Nodes {
			for _, view := range pickedBy(file.Setup, role, node) {
				names[view.Var.Name] = true
			}
			isShown := n.Scripted() || len(outputsOf(&n)) > 0 || hasIgnoredKey(&n)
			for _, port := range slices.Concat(n.Ports, n.ImpliedKeys) {
				names[port.Variable] = names[port.Variable] || isShown
			}
		}
	}
	return names
}

// faultInMaking returns why one of the worlds cannot even be made, or nil.
func (p *pair) faultInMaking() error {
	for side, part := range p.parts {
		w := sim.New(sim.Config{File: part.file, Setup: part.setup, Programs: p.versions[side].Programs})
		if w.Fault != nil {
			return source.Errorf(w.Fault.Pos, "%s", w.Fault.Reason)
		}
	}
	return nil
}

// canRestore reports whether state keys hold all that the worlds know, as far as anyone has said.
func (p *pair) canRestore() bool {
	code := p.parts[oldSide].file.Code
	return code == nil || code.VarsAreState()
}

// mayReset asks both worlds, as a reset before the first tick may change just one of them.
func (p *pair) mayReset(beforeFirstTick bool) bool {
	return p.parts[oldSide].mayReset(beforeFirstTick) || p.parts[newSide].mayReset(beforeFirstTick)
}

func (p *pair) uses(saving Saving) bool { return p.Without&saving == 0 }

func (p *pair) isSettled() bool {
	found := p.result.Parting
	return p.result.IsExhausted || found != nil && (p.Accept != nil || found.Ticks <= p.atLeast)
}

func (p *pair) goesOn(ctx context.Context) bool {
	wantsRuns := p.result.Parting == nil && p.heeded == 0
	canTellMore := wantsRuns || p.exact != nil || p.outline != nil
	return !p.isSettled() && canTellMore && ctx.Err() == nil && (p.Work == 0 || p.work < p.Work)
}

func (p *pair) takeTurns(ctx context.Context, turn int) {
	if p.outline != nil && !p.outline.takeTurn(ctx, p.work+2*turn) {
		p.outline.close()
		p.outline = nil
	}
	if p.exact != nil && !p.isSettled() {
		p.walkExactly(ctx, p.work+turn)
	}
	// While a walk goes on, random runs get a small share.
	const smallShare = 4
	if p.exact != nil {
		turn /= smallShare
	}
	for end := p.work + turn; p.work < end && p.result.Parting == nil && !p.isSettled() && ctx.Err() == nil; {
		p.makeRandomRun(ctx, turn)
	}
	if p.Progress != nil {
		p.Progress(p.result.Stats)
	}
}

func (p *pair) walkExactly(ctx context.Context, untilWork int) {
	w := p.exact
	way := w.walkOn(ctx, untilWork)
	p.result.States = max(p.result.States, int64(w.states.size()))
	switch {
	case way != nil:
		p.noteDepth(w.depth)
		p.isBlemished = !p.offer(p.replay(way)) || p.isBlemished
	case w.isExhausted && p.result.Parting == nil:
		p.result.IsExhausted = true
		p.result.Same = !p.Distrusts && !p.isBlemished && !p.result.EntriesDiffer
		p.result.States = int64(w.states.size())
		p.provedBy = w
		if !p.result.Same {
			p.noteDepth(w.depth)
		}
	default:
		p.noteDepth(w.depth)
	}
	if w.isExhausted || w.isFull() {
		w.stepper.close()
		p.exact = nil
	}
}

// noteDepth notes that every input of up to so many ticks has been tried.
func (p *pair) noteDepth(ticks int) {
	p.atLeast = max(p.atLeast, ticks+1)
	p.result.Depth = max(p.result.Depth, ticks)
}

// replay makes a route's moves again from the start. It returns nil if they do not end in a difference.
func (p *pair) replay(way route) *Parting {
	s := p.newStepper(nil)
	defer s.close()
	s.aligns = p.uses(Merging)
	return s.follow(way)
}

// offer reports whether a difference, or nil, is one to end with. It keeps the shortest.
func (p *pair) offer(found *Parting) bool {
	if found == nil || p.Accept != nil && !p.Accept(found) {
		return false
	}
	if known := p.result.Parting; known == nil || found.Ticks < known.Ticks {
		p.result.Parting = found
	}
	return true
}

func (p *pair) makeRandomRun(ctx context.Context, mostWork int) {
	picker := newRandomPicker(p.random)
	ticks := min(longestRun>>p.random.IntN(mostHalvings+1), p.parts[oldSide].maxTicks())
	ticks = min(ticks, cmp.Or(p.RunTicks, ticks))
	s := p.newStepper(nil)
	defer s.close()
	s.picker = picker
	var run Parting
	for end := p.work + mostWork; run.Ticks < ticks && p.work < end && ctx.Err() == nil; {
		kind := tickKind(run.Ticks)
		if p.mayReset(run.Ticks == 0) && picker.pick(resetSlot, resetOptions) == doReset {
			kind = resetMove
		}
		s.makeMove(kind)
		if !s.record(&run) {
			break
		}
	}
	p.result.Runs++
	if s.hasParted {
		p.offer(run.ended())
	}
}

func (p *pair) close() {
	if p.exact != nil {
		p.exact.stepper.close()
	}
	if p.outline != nil {
		p.outline.close()
	}
}

// ended counts a last reset as a tick, as ticksOf does.
func (run *Parting) ended() *Parting {
	if run.Old[len(run.Old)-1].IsReset {
		run.Ticks++
	}
	return run
}

func (p *pair) mostBytes() int64 {
	const walks = 2
	if p.Memory == 0 {
		return math.MaxInt64
	}
	return p.Memory / walks
}
