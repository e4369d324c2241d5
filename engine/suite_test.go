package engine_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

func TestEngine(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "engine")
}

const (
	success = engine.Success
	failure = engine.Failure
	running = engine.Running
	ms      = time.Millisecond
)

type (
	node = engine.Node[*stage]
	run  = engine.Run[*stage]
)

// stage is a test's context: one agent, and a log of its leaf calls and halt hooks.
type stage struct {
	tree   *engine.Tree[*stage]
	agent  *engine.Agent[*stage]
	calls  map[string]int
	log    []string
	events []string
}

func newStage(root node) *stage {
	tree := engine.Must(engine.New(root))
	return &stage{tree: tree, agent: tree.NewAgent(), calls: map[string]int{}}
}

// observed also logs every event.
func (s *stage) observed() *stage {
	s.agent.Observe(func(e engine.Event) {
		text := fmt.Sprintf("%v %s", e.Kind, s.tree.Node(e.Node).Label)
		switch {
		case e.Kind == engine.EventEnd:
			text += " " + e.Status.String()
		case e.Kind == engine.EventHalt && e.By >= 0:
			text += fmt.Sprintf(": %v by %s", e.Cause, s.tree.Node(e.By).Label)
		case e.Kind == engine.EventHalt:
			text += ": " + e.Cause.String()
		}
		s.events = append(s.events, text)
	})
	return s
}

// tick starts new logs.
func (s *stage) tick(now time.Duration) engine.Status {
	s.log, s.events = nil, nil
	return s.agent.Tick(s, now)
}

func (s *stage) reset() {
	s.log, s.events = nil, nil
	s.agent.Reset(s)
}

func (s *stage) running() []string {
	var labels []string
	for _, line := range s.agent.Trace() {
		if line.Running {
			labels = append(labels, line.Label)
		}
	}
	return labels
}

func (s *stage) answer(name string, answers []engine.Status) engine.Status {
	status := answers[min(s.calls[name], len(answers)-1)]
	s.calls[name]++
	s.log = append(s.log, name+" "+status.String())
	return status
}

func logHalt(name string) engine.ActionOption[*stage] {
	return engine.OnHalt(func(s *stage) { s.log = append(s.log, name+" halted") })
}

// act gives one answer a call; the last repeats.
func act(name string, answers ...engine.Status) node {
	return do(name, func(s *stage) engine.Status { return s.answer(name, answers) })
}

func ask(name string, answers ...engine.Status) node {
	return engine.Condition(name, func(s *stage) bool { return s.answer(name, answers) == success })
}

// do is an action with a body of its own.
func do(name string, body func(*stage) engine.Status) node {
	return engine.Action(name, func(s *stage, _ time.Duration) engine.Status { return body(s) }, logHalt(name))
}

func custom(name string, tick func(*stage, run) engine.Status, children ...node) node {
	return engine.Custom(engine.Rule[*stage]{Type: name, Tick: tick}, children...)
}

func all(children ...node) node { return engine.Parallel(engine.All, 1, children...) }

func successIf(ok bool) engine.Status {
	if ok {
		return success
	}
	return failure
}

// panicOf returns what f panics with, or nil.
func panicOf(f func()) (thrown any) {
	defer func() { thrown = recover() }()
	f()
	return nil
}
