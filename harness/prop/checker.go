package prop

import (
	"fmt"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/sim"
)

// probeType is a decorator of the checker's own. It counts its ticks in its State, which shows
// whether State is cleared between one run of a node and the next.
const probeType = "state-probe"

// lawChecker draws trials, plays them, and looks for a law that they break.
type lawChecker[C any] struct {
	newContext func() C
	registry   engine.Registry[C]
	trees      *rapid.Generator[*engine.Spec]
	// probeLog is where probes record what they find. The player that is being ticked points it at its own list.
	probeLog *[]int

	// This package's tests replace these two, to break laws that the engine keeps.
	newAgent    func(*engine.Tree[C]) subject[C]
	probeMemory func(engine.Run[C]) *int
}

// subject is the agent under test.
type subject[C any] interface {
	Tick(C, time.Duration) engine.Status
	Reset(C)
	Seed(uint64, uint64)
	Trace() engine.Trace
	Observe(func(engine.Event))
	Intercept(func(engine.Call[C]) engine.Status)
}

func newLawChecker[C any](newContext func() C, custom []Custom[C]) *lawChecker[C] {
	lc := &lawChecker[C]{
		newContext:  newContext,
		registry:    newRegistry[C](),
		newAgent:    func(tree *engine.Tree[C]) subject[C] { return tree.NewAgent() },
		probeMemory: engine.State[int, C],
	}
	probe := Decorator(probeType, lc.newProbe)
	var grammar Grammar
	for _, node := range append([]Custom[C]{probe}, custom...) {
		name := node.name
		if isBuiltIn(name) {
			name = "my-" + name
		}
		lc.registry.Types[name] = node.builder()
		if node.composite {
			grammar.Composites = append(grammar.Composites, name)
		} else {
			grammar.Decorators = append(grammar.Decorators, name)
		}
	}
	lc.trees = Trees(grammar)
	return lc
}

// newRegistry has the leaves of random trees. Their code is never called, as a player answers for them.
func newRegistry[C any]() engine.Registry[C] {
	registry := engine.Registry[C]{
		Conditions: map[string]func(C) bool{},
		Actions:    map[string]func(C, time.Duration) engine.Status{},
		Types:      map[string]func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error){},
	}
	for i := range leafNames {
		registry.Conditions[conditionName(i)] = func(C) bool { return false }
		registry.Actions[actionName(i)] = func(C, time.Duration) engine.Status { return engine.Failure }
	}
	return registry
}

// builder returns the function with which a registry builds the node.
func (c Custom[C]) builder() func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error) {
	return func(_ *engine.Spec, children []engine.Node[C]) (engine.Node[C], error) {
		return c.build(children...), nil
	}
}

func (lc *lawChecker[C]) newProbe(child engine.Node[C]) engine.Node[C] {
	tick := func(_ C, run engine.Run[C]) engine.Status {
		ticks := lc.probeMemory(run)
		*lc.probeLog = append(*lc.probeLog, *ticks)
		*ticks++
		return run.Tick(0)
	}
	return engine.Custom(engine.Rule[C]{Type: probeType, Tick: tick}, child)
}

// buildNode calls the user's builders afresh, so that two results share no captured variables.
func (lc *lawChecker[C]) buildNode(spec *engine.Spec) engine.Node[C] {
	node, err := lc.registry.BuildNode(spec)
	if err != nil {
		panic(err)
	}
	return node
}

func (lc *lawChecker[C]) buildTree(spec *engine.Spec) *engine.Tree[C] {
	return engine.Must(engine.New(lc.buildNode(spec)))
}

func (lc *lawChecker[C]) draw(t *rapid.T) trial {
	c := trial{tree: lc.trees.Draw(t, "tree"), answers: map[string][]engine.Status{}}
	for i := range leafNames {
		c.answers[conditionName(i)] = Answers(engine.Success, engine.Failure).Draw(t, "condition")
		c.answers[actionName(i)] = Answers().Draw(t, "action")
	}
	c.steps = Schedules[struct{}]().Draw(t, "steps")
	c.seed = rapid.Uint64Range(0, 9).Draw(t, "seed")
	return c
}

// check fails the test with the smallest trial that it finds to break a law.
func (lc *lawChecker[C]) check(t rapid.TB) {
	t.Helper()
	var last trial
	var broken *breach
	verdict, _ := checkQuietly(t, func(t *rapid.T) {
		drawn := lc.draw(t)
		found := lc.try(drawn)
		if found != nil {
			last = drawn
			broken = found
			t.Fatalf("%s", found.law)
		}
	})
	switch {
	case broken != nil:
		last, broken = lc.shrink(last, broken)
		t.Fatalf("%v\n\n%s\n%s", broken, last.file(broken.law.String()), verdict)
	case verdict != "":
		t.Fatalf("%s", verdict)
	}
}

// try returns the first law that a trial breaks, or nil. A panic is a breach too.
func (lc *lawChecker[C]) try(c trial) *breach {
	var found *breach
	caught := sim.Catch(func() { found = lc.firstBreach(c) })
	if caught != nil {
		return &breach{law: lawSound, how: fmt.Sprintf("it panicked: %v\n%s", caught.Value, caught.Stack)}
	}
	return found
}

// firstBreach audits one run of a trial, and then checks the laws that compare two runs.
func (lc *lawChecker[C]) firstBreach(c trial) *breach {
	tree := lc.buildTree(c.tree)
	alone := lc.player(tree, c).play(c.steps)
	found := audit(outlineOf(tree), alone)
	if found == nil {
		found = lc.checkIndependence(c, alone)
	}
	if found == nil {
		found = lc.checkResets(c)
	}
	if found == nil {
		found = lc.checkPositions(c)
	}
	if found == nil {
		found = lc.checkCopies(c)
	}
	return found
}
