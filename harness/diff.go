package harness

import (
	"context"
	"errors"
	"fmt"

	"github.com/rehearse/rehearse/internal/diff"
	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/handle"
	"github.com/rehearse/rehearse/internal/scenario"
)

// The verdicts of a comparison, beside Unproven.
const (
	Same      Verdict = "same" // on every declared input
	Different Verdict = "different"
)

// Comparison says whether two trees act the same: whether every tick gives the same answer at the root,
// and the same calls and halts of actions and cleanups, with the same ports and in the same order.
type Comparison struct {
	Old     string  `json:"old"`
	New     string  `json:"new"`
	Verdict Verdict `json:"verdict"`
	// Inputs says what the search was allowed to choose. A proof covers no more.
	Inputs string `json:"inputs"`
	Edits  []Edit `json:"edits"`
	Effort

	// These tell of the run in which they part.
	Ticks    int    `json:"ticks,omitempty"`
	Shortest bool   `json:"shortest,omitempty"` // no shorter one exists
	Text     string `json:"text,omitempty"`     // the story, and both trees at its end
	File     string `json:"file,omitempty"`     // where Save put it

	Assumes  string   `json:"assumes,omitempty"` // what the verdict takes on trust
	Advice   *Advice  `json:"advice,omitempty"`  // for an unproven one
	Warnings Problems `json:"warnings"`

	comparedHandle
}

// comparedHandle gives the command what the viewer shows of a comparison.
type comparedHandle = handle.Handle[compared]

type compared struct {
	New        *scenario.File
	Difference *diff.Difference // nil if none was found
}

// Edit is one thing that was done to the old tree. The list of them is a best guess.
type Edit struct {
	Kind     string   `json:"kind"`     // "added", "removed", "moved" or "changed"
	Position Position `json:"position"` // in the new tree, unless the node was removed
	Text     string   `json:"text"`
}

// Diff finds the shortest input on which two bare trees, or the trees of two scenario files, act differently,
// or proves that there is none. When ctx ends it returns what it has found so far. Its error is a [Problems].
//
// Of the search's bounds it heeds all but the shards. Runs only makes it end after a fixed amount of work.
func Diff(ctx context.Context, oldPath, newPath string, search Search, options ...Option) (*Comparison, error) {
	c := configure(options)
	pair, err := diff.Load(c.Loader, oldPath, newPath)
	if err == nil {
		err = search.check()
	}
	if err != nil {
		return nil, problemsOf("", err)
	}
	bounds := search.options(1)
	if bounds.Budget > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, bounds.Budget)
		defer cancel()
	}
	result, err := pair.Compare(ctx, bounds)
	if claim, isFalse := errors.AsType[diff.FalseClaim](err); isFalse {
		err = fmt.Errorf(falseClaim, claim.Path, claim.Err)
	}
	if err != nil {
		return nil, problemsOf("", err)
	}
	return comparisonOf(pair, result), nil
}

func comparisonOf(pair *diff.Pair, result diff.Result) *Comparison {
	c := &Comparison{
		Old:      pair.Old.Path,
		New:      pair.New.Path,
		Verdict:  Unproven,
		Inputs:   explore.Inputs(pair.New.File),
		Edits:    []Edit{},
		Effort:   Effort(result.Stats),
		Advice:   adviceOf(result.Advice),
		Warnings: Problems{},
	}
	for _, edit := range pair.Edits() {
		c.Edits = append(c.Edits, Edit{Kind: string(edit.Kind), Position: positionOf(edit.Pos), Text: edit.Text})
	}
	for _, warning := range pair.Warnings {
		c.Warnings = append(c.Warnings, problemOf(warning))
	}
	c.Warnings = distinct(c.Warnings)
	c.comparedHandle = handle.New(compared{New: pair.New.File, Difference: result.Difference})
	switch d := result.Difference; {
	case d != nil:
		c.Verdict = Different
		c.Ticks = d.Ticks
		c.Shortest = d.Shortest
		c.Text = d.Text()
	case result.Same:
		c.Verdict = Same
		if pair.New.Code != nil && !result.ForAnyScripts {
			c.Assumes = varsAreState
		}
	}
	return c
}

// Save writes the difference, if there is one, into dir as a scenario that passes on the old tree and fails
// on the new, and sets File. It refers to the new tree. It never overwrites: a name that is taken gets a number.
func (c *Comparison) Save(dir string) error {
	d := handle.Of(c).Difference
	if d == nil {
		return nil
	}
	text, err := d.Scenario(dir)
	if err == nil {
		c.File, err = saveAnew(dir, scenario.Slug(scenario.Stem(c.New)+"-diff"), text)
	}
	return err
}
