package engine_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
)

// model is docs/nodes.md written as plainly as it can be: one object a
// position, recursion, and no regard for speed. It shares no code with the engine.
type model struct {
	*world
	nodes       []*position // depth first
	pcg         *rand.PCG
	now         time.Duration
	at          *position // whose code was called last
	resetWanted bool
}

type position struct {
	*engine.Spec
	m        *model
	index    int
	parent   *position
	children []*position

	running  bool
	answered engine.Status
	started  time.Duration
	length   time.Duration
	passes   int
	finished map[*position]engine.Status
	owes     bool
	state    int

	// Only a reset clears these.
	cooling *time.Duration
	lasting int
}

type cutShort struct{}

func newModel(spec *engine.Spec, w *world, seed uint64) *model {
	m := &model{world: w, pcg: rand.NewPCG(seed, 1)}
	w.reset = func() { m.resetWanted = true }
	m.place(spec, nil)
	return m
}

func (m *model) place(spec *engine.Spec, parent *position) *position {
	p := &position{Spec: spec, m: m, index: len(m.nodes), parent: parent}
	m.nodes = append(m.nodes, p)
	if spec.Child != nil {
		p.children = append(p.children, m.place(spec.Child, p))
	}
	for _, child := range spec.Children {
		p.children = append(p.children, m.place(child, p))
	}
	return p
}

func (m *model) Tick(now time.Duration) engine.Status {
	m.now = now
	for _, p := range m.nodes {
		p.answered = 0
	}
	status := failure
	m.finish(panicOf(func() { status = m.nodes[0].tick() }))
	return status
}

func (m *model) Reset() {
	m.resetWanted = true
	m.finish(nil)
}

// finish deals with a reset and a panic, whichever happened.
func (m *model) finish(thrown any) {
	if m.resetWanted && (thrown == nil || thrown == cutShort{}) {
		thrown = panicOf(func() { m.nodes[0].halt(engine.CauseReset, -1) })
	}
	if thrown != nil {
		m.nodes[0].haltAfterPanic(m.at)
	}
	if m.resetWanted {
		m.resetWanted = false
		for _, p := range m.nodes {
			p.answered, p.cooling, p.lasting = 0, nil, 0
		}
	}
	if thrown != nil {
		panic(thrown)
	}
}

func (m *model) stopIfReset() {
	if m.resetWanted {
		panic(cutShort{})
	}
}

func (p *position) report(e engine.Event) {
	e.Node, e.Now = p.index, p.m.now
	p.m.events = append(p.m.events, e)
}

// calling notes whose code runs, and returns the world to run it on.
func (p *position) calling() *world {
	p.m.at = p
	return p.m.world
}

func (p *position) tick() engine.Status {
	if p.Type == "action" || p.Type == "count" {
		p.makeWay()
	}
	fresh := !p.running
	if fresh {
		p.running, p.started, p.passes, p.finished = true, p.m.now, 0, map[*position]engine.Status{}
		p.report(engine.Event{Kind: engine.EventStart})
	}
	status := p.rule(fresh)
	p.m.stopIfReset()
	if status != running {
		p.haltEach(p.children, engine.CauseParentFinished)
		p.running, p.state = false, 0
		p.report(engine.Event{Kind: engine.EventEnd, Status: status})
	}
	p.answered = status
	return status
}

func (p *position) rule(fresh bool) engine.Status {
	switch p.Type {
	case "condition":
		return successIf(p.calling().leaf(p.Name) == success)
	case "action":
		return p.calling().leaf(p.Name)
	case "wait":
		return doneIf(p.m.now-p.started >= p.Duration)
	case "waitFor":
		return p.waitFor(fresh)
	case "randomSelector":
		return p.randomSelector()
	case "sequence":
		return p.walk(max(0, slices.IndexFunc(p.children, isRunning)), success)
	case "selector":
		return p.walk(max(0, slices.IndexFunc(p.children, isRunning)), failure)
	case "reactiveSequence":
		return p.walk(0, success)
	case "reactiveSelector":
		return p.walk(0, failure)
	case "parallel":
		return p.parallel()
	case "invert":
		return map[engine.Status]engine.Status{success: failure, failure: success, running: running}[p.Tick(0)]
	case "succeed":
		return doneIf(p.Tick(0) != running)
	case "repeat":
		return p.loop(success)
	case "retry":
		return p.loop(failure)
	case "timeout":
		return p.timeout()
	case "cooldown":
		return p.cooldown(fresh)
	case "finally":
		return p.finally()
	case "chance":
		return p.chance(fresh)
	default:
		return p.custom()
	}
}

func (p *position) timeout() engine.Status {
	if p.m.now-p.started >= p.Duration {
		p.haltEach(p.children, engine.CauseTimeout)
		return failure
	}
	return p.Tick(0)
}

func (p *position) waitFor(fresh bool) engine.Status {
	if fresh {
		p.length = p.calling().length(p.Name)
	}
	return doneIf(p.m.now-p.started >= p.length)
}

func (p *position) cooldown(fresh bool) engine.Status {
	from := cmp.Or(p.From, "end")
	hasItsTurn := from == "start" && !fresh
	if p.cooling != nil && p.m.now < *p.cooling && !hasItsTurn {
		return failure
	}
	coolIf := func(now bool) {
		if now {
			p.cooling = new(p.m.now + p.Duration)
		}
	}
	coolIf(from == "start" && fresh)
	status := p.Tick(0)
	coolIf(from == "end" && status != running)
	coolIf(from == "success" && status == success)
	return status
}

func (p *position) randomSelector() engine.Status {
	for {
		i := slices.IndexFunc(p.children, isRunning)
		if i < 0 {
			i = p.pick()
		}
		if i < 0 {
			return failure
		}
		if status := p.Tick(i); status != failure {
			return status
		}
		p.finished[p.children[i]] = failure
	}
}

// pick draws from a hat that has a ticket for each unit of weight. The generators' weights are whole.
func (p *position) pick() int {
	var hat []int
	for i, weight := range p.Weights() {
		if p.finished[p.children[i]] != failure {
			hat = append(hat, slices.Repeat([]int{i}, int(weight))...)
		}
	}
	if len(hat) == 0 {
		return -1
	}
	return hat[int(p.Float64()*float64(len(hat)))]
}

func (p *position) finally() engine.Status {
	p.owes = true
	status := p.Tick(0)
	if status != running {
		p.cleanUp()
	}
	return status
}

func (p *position) chance(fresh bool) engine.Status {
	if fresh && p.Float64() >= p.P {
		return failure
	}
	return p.Tick(0)
}

func isRunning(p *position) bool { return p.running }

func (p *position) walk(from int, goesOn engine.Status) engine.Status {
	for i := from; i < len(p.children); i++ {
		if status := p.Tick(i); status != goesOn {
			p.haltEach(p.children[i+1:], engine.CausePreempted)
			return status
		}
	}
	return goesOn
}

func (p *position) parallel() engine.Status {
	counts := map[engine.Status]int{}
	for _, child := range p.children {
		if p.finished[child] != success && p.finished[child] != failure {
			p.finished[child] = child.tick()
		}
		counts[p.finished[child]]++
	}
	succeed, fail := len(p.children), 1
	if p.Succeed != nil {
		succeed = min(*p.Succeed, len(p.children))
	}
	if p.Fail != nil {
		fail = min(*p.Fail, len(p.children))
	}
	switch {
	case counts[success] >= succeed:
		return success
	case counts[failure] >= fail:
		return failure
	}
	return running
}

func (p *position) loop(again engine.Status) engine.Status {
	status := p.Tick(0)
	if status == again {
		if p.passes++; p.passes < p.Times {
			return running
		}
	}
	return status
}

func (p *position) cleanUp() {
	if p.owes {
		p.owes = false
		p.calling().leaf(p.Cleanup)
	}
}

func (p *position) makeWay() {
	for child := p; child.parent != nil; child = child.parent {
		if above := child.parent; above.HaltFirst {
			above.haltEach(above.children[slices.Index(above.children, child)+1:], engine.CausePreempted)
		}
	}
}

func (p *position) haltEach(children []*position, cause engine.Cause) {
	for _, child := range children {
		child.halt(cause, p.index)
	}
	p.m.stopIfReset()
}

func (p *position) halt(cause engine.Cause, by int) {
	if !p.running {
		return
	}
	for _, child := range p.children {
		child.halt(cause, by)
	}
	p.cleanUp()
	state := p.state
	p.running, p.state = false, 0
	p.report(engine.Event{Kind: engine.EventHalt, Cause: cause, By: by})
	if p.Type == "action" || customRules[p.Type] != nil {
		p.calling().halted(p.Name, state)
	}
}

// haltAfterPanic passes over the panics of hooks.
func (p *position) haltAfterPanic(culprit *position) {
	for p.running {
		panicOf(func() { p.halt(engine.CausePanic, culprit.index) })
	}
}

// custom also halts what a recovered panic left half done: the node's child,
// and the branch that a haltFirst node above it was halting.
func (p *position) custom() engine.Status {
	w := p.calling()
	rule := customRules[p.Type]
	if rule == nil {
		panic("the model has no rule for " + p.Type)
	}
	status := rule(w, p)
	p.m.stopIfReset()
	if culprit := p.m.at; p.Type == "try" && p.state == recovered {
		branch := culprit
		for !branch.parent.holds(p) {
			branch = branch.parent
		}
		branch.haltAfterPanic(culprit)
		p.children[0].haltAfterPanic(culprit)
	}
	return status
}

func (p *position) holds(other *position) bool {
	return other != nil && (p == other || p.holds(other.parent))
}

// A position is the view that a custom rule has of its node.

func (p *position) Len() int                 { return len(p.children) }
func (p *position) Float64() float64         { return float64(p.m.pcg.Uint64()>>11) / (1 << 53) }
func (p *position) Tick(i int) engine.Status { return p.children[i].tick() }
func (p *position) Halt(i int)               { p.haltEach(p.children[i:i+1], engine.CausePreempted) }
func (p *position) IsRunning(i int) bool     { return p.children[i].running }
func (p *position) State() *int              { return &p.state }
func (p *position) Lasting() *int            { return &p.lasting }
