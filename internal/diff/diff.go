// Package diff compares two trees, or the trees of two scenario files, for 'rehearse diff'.
//
// It gives both the same inputs, has package explore look for a run in which they part, and then tells of that run.
package diff

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
	"github.com/rehearse/rehearse/internal/treediff"
)

// Pair is two worlds with the same declared inputs.
type Pair struct {
	Old, New Side
	Warnings source.Errors
	// IsGuesswork says that the trees are bare, and that their worlds rest on guesses or on samples of values.
	IsGuesswork bool
	bare        []*starter.Free // by side, or nil for scenario files
	asGiven     []*starter.Free // those, each on the release of Nav2 that it suggests by itself
	guessed     map[string]bool
	loader      scenario.Loader
}

// Side is one of them.
type Side struct {
	Path string // as it was given
	*scenario.File
}

// Load reads two scenario files, or two bare trees.
func Load(loader scenario.Loader, oldPath, newPath string) (*Pair, error) {
	p := &Pair{Old: Side{Path: oldPath}, New: Side{Path: newPath}, guessed: map[string]bool{}, loader: loader}
	load := p.loadTrees
	switch isScenario := scenario.IsScenarioFile(oldPath); {
	case isScenario != scenario.IsScenarioFile(newPath):
		return nil, fmt.Errorf("of %s and %s, just one is a scenario file; give two, or two trees", oldPath, newPath)
	case isScenario:
		load = p.loadScenarioFiles
	}
	if err := load(); err != nil {
		return p, err
	}
	return p, p.unite()
}

func (p *Pair) unite() (err error) {
	p.Old.File, p.New.File, err = explore.Unite(p.Old.File, p.New.File)
	return err
}

func (p *Pair) sides() []*Side { return []*Side{&p.Old, &p.New} }

func (p *Pair) loadScenarioFiles() error {
	var errs source.Errors
	for _, side := range p.sides() {
		file, err := p.loader.Load(side.Path)
		if err == nil && file.NeedsGo {
			err = fmt.Errorf("%s needs Go code: compare it with harness.Diff and harness.Bind", side.Path)
		}
		if err == nil {
			err = file.CanExplore()
		}
		errs.Add(source.Pos{}, err)
		side.File = file
		p.Warnings = append(p.Warnings, file.LoadWarnings()...)
	}
	return errs.Err()
}

func (p *Pair) loadTrees() error {
	var errs source.Errors
	for _, side := range p.sides() {
		world, err := starter.NewFree(p.loader, side.Path)
		errs.Add(source.Pos{}, err)
		p.asGiven = append(p.asGiven, world)
	}
	if len(errs) > 0 {
		return errs.Err()
	}
	return p.loadTreesOn(p.firstRelease())
}

func (p *Pair) loadTreesOn(release string) error {
	worlds, err := p.worldsOn(release)
	if err != nil {
		return err
	}
	var errs source.Errors
	starter.Share(worlds[0], worlds[1])
	p.bare = worlds
	for i, side := range p.sides() {
		var err error
		side.File, err = worlds[i].Load()
		errs.Add(source.Pos{}, err)
		p.Warnings = append(p.Warnings, worlds[i].Warnings()...)
		p.IsGuesswork = p.IsGuesswork || worlds[i].IsGuesswork()
		for _, typ := range worlds[i].Guessed() {
			p.guessed[typ] = true
		}
	}
	return errs.Err()
}

// Edits lists what was done to each tree.
func (p *Pair) Edits() (edits []treediff.Edit) {
	isDone := map[[2]*shape.Tree]bool{}
	for agent := range p.Old.Agents {
		old, changed := p.Old.RoleOf(agent).Tree, p.New.RoleOf(agent).Tree
		if !isDone[[2]*shape.Tree{old, changed}] {
			isDone[[2]*shape.Tree{old, changed}] = true
			edits = append(edits, treediff.New(old, changed, old.Likenesses(), changed.Likenesses()).Edits()...)
		}
	}
	return edits
}

// Result is a verdict. It is unproven if it has neither Same nor a Difference.
type Result struct {
	explore.Comparison
	Difference *Difference
	Advice     *explore.Advice // for an unproven one
}

// Compare ends early if ctx does.
func (p *Pair) Compare(ctx context.Context, bounds explore.Options) (Result, error) {
	if open := p.withOpenRelease(); open != nil {
		return p.compareOnEachRelease(ctx, bounds, open)
	}
	return p.compareAtAnyStep(ctx, bounds)
}

// compareAtAnyStep may give bare trees a shorter step, if theirs shows no difference and misses one of their times.
func (p *Pair) compareAtAnyStep(ctx context.Context, bounds explore.Options) (Result, error) {
	r, err := p.compare(ctx, bounds)
	if err != nil || !r.IsExhausted {
		return r, err
	}
	if p.bare != nil && p.finestStep() != p.Old.Dt && !p.haveSameNodes() {
		if err := p.setStep(p.finestStep()); err != nil {
			return r, err
		}
		r, err = p.compare(ctx, bounds)
	}
	if r.Same {
		r.Advice = p.adviseOnGuesses()
		r.Same = r.Advice == nil
	}
	return r, err
}

// adviseOnGuesses says why two trees may differ though their worlds do not, or returns nil.
func (p *Pair) adviseOnGuesses() *explore.Advice {
	switch {
	case p.bare == nil: // a scenario file says which tree is run, and how
	case guessesMain(p.Old.File) || guessesMain(p.New.File):
		return &explore.Advice{
			Cause:  "the trees that were taken for the main ones act the same, but the files have others",
			Change: "name the main tree with main_tree_to_execute, or in a scenario file for each",
		}
	case (guessesTick(p.Old.File) || guessesTick(p.New.File)) && !p.haveSameNodes():
		return &explore.Advice{
			Cause:  "a tree spins under tickOnce, so it was run with tickExactlyOnce, which your program may not call",
			Change: "compare scenario files that say how each is ticked, with 'tick' under 'btcpp'",
		}
	}
	return p.adviseOnIncludes()
}

// guessesTick reports whether a bare tree's world ticks it in another way than the usual.
func guessesTick(bare *scenario.File) bool {
	options := bare.Doc.Lookup("btcpp").Value
	return options != nil && options.Lookup("tick").Key != nil
}

func guessesMain(bare *scenario.File) bool {
	return slices.ContainsFunc(bare.Roles[0].Tree.Unused, func(s shape.Subtree) bool { return s.MayBeMain })
}

// haveSameNodes reports whether two bare trees differ at most in names, so that no step can part them.
func (p *Pair) haveSameNodes() bool {
	old, changed := p.Old.Roles[0].Tree, p.New.Roles[0].Tree
	m := treediff.New(old, changed, old.Likenesses(), changed.Likenesses())
	return m.Old.Branches[0] == m.New.Branches[0]
}

// finestStep also lands on the periods of rates, and on any time that comes from an entry.
func (p *Pair) finestStep() time.Duration {
	step := p.Old.Dt
	for _, side := range p.sides() {
		for _, n := range side.Roles[0].Tree.Nodes {
			step = scenario.CommonStep(step, n.Period)
			if n.HasTimer && n.UsesEntries {
				return time.Millisecond
			}
		}
	}
	return step
}

func (p *Pair) setStep(step time.Duration) (err error) {
	for i, side := range p.sides() {
		p.bare[i].SetStep(step)
		side.File, err = p.bare[i].Load()
		if err != nil {
			return err
		}
	}
	return p.unite()
}

func (p *Pair) compare(ctx context.Context, bounds explore.Options) (Result, error) {
	options := bounds.ForPair()
	options.Doubts = explore.AllDoubts
	options.Distrusts = p.IsGuesswork
	options.Guessed = p.guessed
	options.AreBare = p.bare != nil
	old, changed := explore.Version{File: p.Old.File}, explore.Version{File: p.New.File}
	r := Result{Comparison: explore.Compare(ctx, old, changed, options)}
	if r.Err != nil {
		return r, r.Err
	}
	if r.Parting != nil {
		r.Difference = p.newDifference(r.Parting)
		return r, nil
	}
	var err error
	if r.Same && !r.ForAnyScripts && p.Old.Code != nil {
		r.Same, err = p.claimHolds(ctx, bounds)
	}
	if !r.Same {
		r.Advice = p.advise(r.Comparison)
	}
	return r, err
}

// FalseClaim shows that the Go code of a file has state which its binding says it has not.
type FalseClaim struct {
	Path string
	Err  error
}

func (f FalseClaim) Error() string { return f.Err.Error() }

// claimHolds searches each world alone, as that checks what a binding claims, and that the code can be walked.
func (p *Pair) claimHolds(ctx context.Context, options explore.Options) (bool, error) {
	for _, side := range p.sides() {
		alone := *side.File
		alone.Invariants = nil
		result := explore.File(ctx, &alone, options)
		if result.FalseClaim != nil {
			return false, FalseClaim{Path: side.Path, Err: result.FalseClaim}
		}
		if !result.Complete {
			return false, nil
		}
	}
	return true, nil
}

var adviceOnDoubts = map[explore.Doubts]explore.Advice{
	explore.Spellings: {
		Cause:  "a leaf gets values that only real code can tell apart, such as 1.10 and 1.1, or integers above 2^53",
		Change: "write the port's value in one way in both trees or, in XML, give the port's type in a model",
	},
	explore.Defaults: {
		Cause:  "a leaf leaves out a port whose default is not the same in both, or leads to another entry or value",
		Change: "give both trees the same models, or write the port out in both",
	},
	explore.Outputs: {
		Cause:  "the edit may matter through what real nodes write to their output ports, or read by a key",
		Change: "have the leaf's script write the port, as in 'on_success: port.out = 1', or mark inputs in a model",
	},
	explore.Settings: {
		Cause:  "a node of your own type has other ports, which the type that stands in for it does not read",
		Change: "say what the ports do under 'acts_as' or 'types', or compare the rest of the edit without them",
	},
	explore.Faults: {
		Cause:  "a run ends in both with a script's fault, a missing entry or a spin, so the rest was not compared",
		Change: "run 'rehearse explore' on each to see the fault, and mend it",
	},
	explore.Memories: {
		Cause:  "a condition such as GlobalUpdatedGoal answers by its earlier calls, which are not the same in both",
		Change: "compare scenario files in which it is not free, and has a script that says what a call changes",
	},
	explore.Conditions: {
		Cause:  "they differ if a leaf that was guessed to be a condition is an action",
		Change: "have 'rehearse init' write a scenario file for each, check its guesses, and compare those",
	},
}

func (p *Pair) advise(compared explore.Comparison) *explore.Advice {
	code := p.Old.Code
	switch {
	case compared.Doubt != 0:
		return new(adviceOnDoubts[compared.Doubt])
	case code != nil && !code.VarsAreState():
		return &explore.Advice{
			Cause:  "Go code may have state that a search cannot see, so it got only random runs",
			Change: "if the binding's Vars are all of its state, set Binding.VarsAreState",
		}
	case code != nil && compared.IsExhausted:
		return &explore.Advice{
			Cause:  "no input tells them apart, but a search of one alone could not check its Go code",
			Change: "explore each file without its invariants, and follow the advice",
		}
	case compared.IsExhausted:
		return &explore.Advice{
			Cause:  "no input below tells them apart, but those rest on guesses at the trees' entries or nodes",
			Change: "have 'rehearse init' write a scenario file for each, check its guesses, and compare those",
		}
	default:
		return &explore.Advice{
			Cause:  "the parts that changed, with the nodes above them, have too many states",
			Change: "compare one edit at a time, or only the subtree that changed, or give it a longer --budget",
		}
	}
}

// hasSameScripts reports whether the leaves that both worlds have answer alike when a step leaves them alone.
func (p *Pair) hasSameScripts() bool {
	texts := map[string]string{}
	for _, side := range p.sides() {
		for _, scripting := range explore.PlayableSetup(side.File).Roles {
			for index, script := range scripting.Scripts {
				key := scripting.KeyOf(index)
				if known, is := texts[key]; is && script != nil && known != script.Text {
					return false
				}
				if script != nil {
					texts[key] = script.Text
				}
			}
		}
	}
	return true
}
