package scenario

import (
	"errors"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// LoadAny reads a scenario file or a bare tree, going by its name.
func (ld Loader) LoadAny(path string) (*File, error) {
	if IsScenarioFile(path) {
		return ld.Load(path)
	}
	return ld.LoadTree(path)
}

// LoadTree reads a bare tree as a file with one agent, no script, and every leaf free.
func (ld Loader) LoadTree(path string) (*File, error) {
	l := ld.begin(path)
	l.loadTree(format.Request{Path: path, Bare: true}, nil)
	return l.bare()
}

// FromCode is LoadTree for the tree that is built in Go.
func (ld Loader) FromCode() (*File, error) {
	l := ld.begin("")
	if !l.code().HasTree() {
		return l.file, errors.New("no tree is built in Go")
	}
	l.loadTree(format.Request{}, nil)
	return l.bare()
}

func (l *loader) bare() (*File, error) {
	l.index()
	l.readAgents(nil)
	f := l.file
	f.Setup = l.setup(nil, nil)
	f.Explore = Explore{
		Free:  slices.Repeat([]bool{true}, len(f.Setup.ScriptNames)),
		Dts:   []time.Duration{finestStep(f.Tree)},
		Reset: f.Tree != nil && f.Tree.ResetKeepsMemory, // otherwise a reset leads only to the first state
	}
	return l.end()
}

// finestStep is the default step, or a shorter one that lands on each of the tree's times.
func finestStep(tree *shape.Tree) time.Duration {
	step := DefaultDt
	for i := 0; tree != nil && i < len(tree.Nodes); i++ {
		for rest := tree.Nodes[i].Duration; rest > 0; {
			step, rest = rest, step%rest
		}
	}
	return max(step, time.Millisecond)
}

// guesswork returns an error if a bare tree loaded only by guessing, which is no ground for a verdict.
func (f *File) guesswork() error {
	if f.Doc != nil {
		return nil
	}
	guess := f.Guesswork
	if guess == nil && len(f.Tree.Reads) > 0 {
		read := f.Tree.Reads[0]
		guess = source.Errorf(read.Pos, "a search must know the values of the variable '%s'", read.Variable)
	}
	if guess == nil {
		return nil
	}
	return source.Errorf(guess.Pos, "%s; 'rehearse init' writes a scenario file in which to say so", guess.Message)
}
