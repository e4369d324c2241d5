package starter

import (
	"path/filepath"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Free is a world for a bare tree in which every leaf is free. Each has one plain answer, for steps to replace.
// Its only variables are the entries that the tree needs from its program, with a few values each.
type Free struct {
	*world
	dt      time.Duration
	mayLack []string
}

// NewFree takes what init would assume of the tree.
func NewFree(loader scenario.Loader, treePath string) (*Free, error) {
	return NewFreeOn(loader, treePath, format.Robot{})
}

// NewFreeOn is NewFree for a tree whose software is known.
func NewFreeOn(loader scenario.Loader, treePath string, robot format.Robot) (*Free, error) {
	bare, err := loader.LoadForInit(treePath, robot)
	if err != nil {
		return nil, err
	}
	path := filepath.Join(filepath.Dir(treePath), scenario.Stem(treePath)+".scenario.yaml")
	w, err := bestWorld(sketch{loader: loader, bare: bare, path: path, isFree: true})
	if err != nil {
		return nil, err
	}
	return &Free{world: w, dt: bare.Explore.Dts[0]}, nil
}

// Warnings is what had to be assumed in loading the tree, and in freeing its leaves.
func (f *Free) Warnings() source.Errors {
	return append(f.bare.LoadWarnings(), f.bare.FreshWarning()...)
}

// BareRole is the tree as it loaded by itself, before its guesses were written down.
func (f *Free) BareRole() *scenario.Role { return f.bare.Roles[0] }

// Release is what the tree shows of its release of Nav2.
func (f *Free) Release() format.Release { return f.bare.Roles[0].Release }

// ReleaseWarning is [scenario.File.ReleaseWarning].
func (f *Free) ReleaseWarning(followed string) source.Errors { return f.bare.ReleaseWarning(followed) }

// IsGuesswork reports whether a search of this world tries less than the real tree can meet.
func (f *Free) IsGuesswork() bool { return f.bare.Roles[0].Guesswork != nil || len(f.vars) > 0 }

// Guessed lists the types of nodes whose rules are guessed.
func (f *Free) Guessed() (types []string) {
	for _, guesses := range []*doc.Value{f.options.Lookup("acts_as").Value, f.bare.Roles[0].Types} {
		if guesses != nil {
			for _, field := range guesses.Fields {
				types = append(types, field.Key.Text)
			}
		}
	}
	for _, condition := range f.options.Lookup("conditions").Value.List() {
		types = append(types, condition.Text)
	}
	return types
}

// SetStep replaces the step of the clock.
func (f *Free) SetStep(dt time.Duration) { f.dt = dt }

// Share gives two worlds the same step, variables and scripts. Where they differ, the first has its way.
func Share(first, second *Free) {
	first.dt = scenario.CommonStep(first.dt, second.dt)
	for _, v := range second.vars {
		first.addValuesOf(v)
	}
	for _, field := range second.leaves.Fields {
		isKnown := func(other doc.Field) bool { return other.Key.Text == field.Key.Text }
		if at := slices.IndexFunc(first.leaves.Fields, isKnown); at < 0 {
			first.leaves.Fields = append(first.leaves.Fields, field)
		} else if field.Value.Text != first.leaves.Fields[at].Value.Text { // it may be a condition in one tree
			first.leaves.Fields[at].Value = doc.Word("success")
		}
	}
	for _, field := range first.leaves.Fields {
		first.mayLack = append(first.mayLack, field.Key.Text)
	}
	second.dt = first.dt
	second.vars = first.vars
	second.leaves = first.leaves
	second.mayLack = first.mayLack
}

func (f *Free) addValuesOf(v *variable) {
	at := slices.IndexFunc(f.vars, func(other *variable) bool { return other.name == v.name })
	if at < 0 {
		f.vars = append(f.vars, v)
		return
	}
	known := f.vars[at]
	for _, value := range v.values {
		if value.Type == known.values[0].Type && !slices.Contains(known.values, value) {
			known.values = append(known.values, value)
		}
	}
	known.isFixed = known.isFixed && v.isFixed && len(known.values) == len(v.values)
}

// Keys returns those of a scenario file beside the tree.
func (f *Free) Keys() []scenariotext.Key {
	file := f.fileWithTree()
	if f.dt != scenario.DefaultDt {
		file.Add("dt", doc.Word(f.dt.String()))
	}
	addUnlessEmpty(&file, "vars", f.firstValues(), "")
	addUnlessEmpty(&file, "leaves", f.leaves, "What each leaf answers until a step says otherwise.")
	if f.mayLack != nil {
		file.Add("may_lack", doc.Strings(f.mayLack))
	}
	explore := doc.NewMap()
	if vary := f.varied(); len(vary.Fields) > 0 {
		explore.Put("vary", vary)
	}
	explore.Put("free", doc.Word("all")).Put("reset", doc.Word("true"))
	file.Keys = append(file.Keys, scenariotext.Key{Name: "explore", Value: explore, Comment: "What a search may try."})
	return file.Keys
}

// Load reads the world as a file beside the tree. There is no such file.
func (f *Free) Load() (*scenario.File, error) {
	text := scenariotext.File{Keys: f.Keys()}
	file, err := f.loader.LoadText(f.path, text.Suite())
	if err != nil {
		return file, err
	}
	// The file gives as facts what the bare tree left open.
	nodes := file.Roles[0].Tree.Nodes
	bare := f.bare.Roles[0].Tree.Nodes
	for i := range min(len(nodes), len(bare)) {
		nodes[i].Assumed = bare[i].Assumed
	}
	return file, nil
}

// plainAnswer has an action succeed if other work follows it, so that a scenario gets far with few changes.
func plainAnswer(tree *shape.Tree, action int) string {
	for node := action; tree.Nodes[node].Parent >= 0; node = tree.Nodes[node].Parent {
		parent := &tree.Nodes[tree.Nodes[node].Parent]
		goesOn := parent.Kind == shape.Sequence || parent.Kind == shape.Other
		if goesOn && node != parent.Children[len(parent.Children)-1] {
			return "success"
		}
	}
	return "running"
}

// PlainLeaves returns the 'leaves' of a [Free] world, for the tree of a file that has loaded.
func PlainLeaves(file *scenario.File) *doc.Value {
	w := &world{sketch: sketch{isFree: true}, isTaken: map[string]bool{}, leaves: doc.NewMap()}
	w.tree = file.Roles[0].Tree
	w.wishes = findWishes(w.tree)
	w.addLeaves(file.Setup.Roles[0])
	return w.leaves
}
