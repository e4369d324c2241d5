package scenario

import (
	"errors"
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
	return l.endBare()
}

// LoadForInit is LoadTree with stand-ins, and with what the user says of the software that the tree runs on.
func (ld Loader) LoadForInit(path string, robot format.Robot) (*File, error) {
	ld.StandIns = true
	ld.robot = robot
	return ld.LoadTree(path)
}

// FromCode is LoadTree for the tree that is built in Go.
func (ld Loader) FromCode() (*File, error) {
	l := ld.begin("")
	if !l.code().HasTree() {
		return l.file, errors.New("no tree is built in Go")
	}
	l.loadTree(format.Request{}, nil)
	return l.endBare()
}

// endBare completes the file of a tree that has no scenario file.
func (l *loader) endBare() (*File, error) {
	l.indexScriptable()
	l.readAgents(nil)
	l.bindEntries()
	f := l.file
	f.Setup = l.newSetup(ownScripts{})
	f.Explore = Explore{
		Dts:   []time.Duration{finestDt(f.Tree)},
		Reset: f.Tree != nil && f.Tree.ResetKeepsMemory, // otherwise a reset leads only to the first state
	}
	l.freeAll()
	return l.end()
}

// finestDt is DefaultDt, or a shorter step that divides each of the tree's durations. It is at least 1ms.
func finestDt(tree *shape.Tree) time.Duration {
	if tree == nil {
		return DefaultDt
	}
	dt := DefaultDt
	for i := range tree.Nodes {
		dt = greatestCommonDivisor(dt, tree.Nodes[i].Duration)
	}
	return max(dt, time.Millisecond)
}

func greatestCommonDivisor(a, b time.Duration) time.Duration {
	for b > 0 {
		a, b = b, a%b
	}
	return a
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
