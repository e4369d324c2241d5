package scenario

import (
	"errors"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/native"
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
	l.addCounted(1)
	l.makeRoles(nil)
	l.roles[0].loadTree(format.Request{Path: path, Bare: true}, treeSource{})
	return l.endBare()
}

// LoadForInit is LoadTree with stand-ins, and with what the user says of the software that the tree runs on.
func (ld Loader) LoadForInit(path string, robot format.Robot) (*File, error) {
	ld.StandIns = true
	ld.robot = robot
	return ld.LoadTree(path)
}

// GoAgent is an agent whose tree is built in Go. Its name may be "" if it is the only one.
type GoAgent struct {
	Name string
	Code native.Builder
}

// FromCode is LoadTree for some agents with trees that are built in Go. Their contexts come from one binding.
func FromCode(binding shape.Binding, agents ...GoAgent) (*File, error) {
	l := Loader{}.begin("")
	l.file.Code = binding
	for _, agent := range agents {
		switch {
		case !agent.Code.HasTree():
			return l.file, errors.New("a rig needs a tree, and got nil")
		case l.groups[agent.Name] != nil:
			return l.file, fmt.Errorf("there are two agents named '%s'", agent.Name)
		}
		g := &Group{Name: agent.Name, isNumbered: agent.Name == ""}
		l.addGroup(g, 1)
		r := l.addRole(agent.Name, nil)
		g.Role = r.Role
		l.Code = agent.Code
		clear(l.built)
		r.loadTree(format.Request{}, treeSource{})
	}
	return l.endBare()
}

// endBare completes the file of trees that have no scenario file.
func (l *loader) endBare() (*File, error) {
	f := l.file
	for _, r := range l.roles {
		r.indexScriptable()
		r.bindEntries()
	}
	l.bindCode()
	f.Setup = l.fileSetup(nil)
	f.Explore = Explore{
		Dts: []time.Duration{finestDt(f.Roles[0].Tree)},
		// In any other tree, a reset leads only to the first state.
		Reset: f.AnyTree(func(tree *shape.Tree) bool { return tree.ResetKeepsMemory }),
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
		dt = CommonStep(dt, tree.Nodes[i].Duration)
	}
	return dt
}

// CommonStep is the longest step that lands on each of some times, or 1ms if that is longer.
func CommonStep(times ...time.Duration) time.Duration {
	var step time.Duration
	for _, t := range times {
		step = greatestCommonDivisor(step, t)
	}
	return max(step, time.Millisecond)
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
	role := f.Roles[0]
	guess := role.Guesswork
	if guess == nil && len(role.Tree.Reads) > 0 {
		read := role.Tree.Reads[0]
		guess = source.Errorf(read.Pos, "a search must know the values of the variable '%s'", read.Variable)
	}
	if guess == nil {
		return nil
	}
	return source.Errorf(guess.Pos, "%s; 'rehearse init' writes a scenario file in which to say so", guess.Message)
}
