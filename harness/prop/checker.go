package prop

import (
	"fmt"
	"maps"
	"strings"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

// probeType is a decorator of the checker's own, through which it sees whether State is cleared.
const probeType = "state-probe"

// lawChecker builds trees and plays trials on them.
type lawChecker[C any] struct {
	newContext func() C
	registry   engine.Registry[C]
	trees      *rapid.Generator[*engine.Spec]
	newAgent   func(*engine.Tree[C]) subject[C]
	probe      func(engine.Run[C]) *int
	probed     *[]int // where the probes of the agent being ticked report their State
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
	b := &lawChecker[C]{
		newContext: newContext, probe: engine.State[int, C],
		newAgent: func(tree *engine.Tree[C]) subject[C] { return tree.NewAgent() },
		registry: engine.Registry[C]{
			Conditions: map[string]func(C) bool{},
			Actions:    map[string]func(C, time.Duration) engine.Status{},
			Types:      map[string]func(*engine.Spec, []engine.Node[C]) (engine.Node[C], error){},
		},
	}
	// The interceptor answers for these.
	for i := range leafNames {
		b.registry.Conditions[fmt.Sprint("c", i)] = func(C) bool { return false }
		b.registry.Actions[fmt.Sprint("a", i)] = func(C, time.Duration) engine.Status { return engine.Failure }
	}
	var grammar Grammar
	for _, node := range append([]Custom[C]{Decorator(probeType, b.newProbe)}, custom...) {
		name := node.name
		if isBuiltIn(name) {
			name = "my-" + name
		}
		b.registry.Types[name] = func(_ *engine.Spec, children []engine.Node[C]) (engine.Node[C], error) { //nolint:unparam // the registry's signature
			return node.build(children...), nil
		}
		if node.composite {
			grammar.Composites = append(grammar.Composites, name)
		} else {
			grammar.Decorators = append(grammar.Decorators, name)
		}
	}
	b.trees = Trees(grammar)
	return b
}

func (b *lawChecker[C]) newProbe(child engine.Node[C]) engine.Node[C] {
	return engine.Custom(engine.Rule[C]{Type: probeType, Tick: func(_ C, run engine.Run[C]) engine.Status {
		ticks := b.probe(run)
		*b.probed = append(*b.probed, *ticks)
		*ticks++
		return run.Tick(0)
	}}, child)
}

func (b *lawChecker[C]) node(spec *engine.Spec) engine.Node[C] {
	node, err := b.registry.BuildNode(spec)
	if err != nil {
		panic(err)
	}
	return node
}

func (b *lawChecker[C]) tree(root engine.Node[C]) *engine.Tree[C] {
	return engine.Must(engine.New(root))
}

func (b *lawChecker[C]) draw(t *rapid.T) trial {
	c := trial{tree: b.trees.Draw(t, "tree"), answers: map[string][]engine.Status{}}
	for i := range leafNames {
		c.answers[fmt.Sprint("c", i)] = Answers(engine.Success, engine.Failure).Draw(t, "condition")
		c.answers[fmt.Sprint("a", i)] = Answers().Draw(t, "action")
	}
	c.steps, c.seed = Schedules[struct{}]().Draw(t, "steps"), rapid.Uint64Range(0, 9).Draw(t, "seed")
	return c
}

// beat is all that one tick or reset did.
type beat struct {
	reset  bool
	status engine.Status
	events []engine.Event
	calls  []call
	trace  engine.Trace
	// freshState is what each probe found in its State as it started.
	freshState []int
}

type call struct {
	kind engine.CallKind
	node int
	text string
}

func (b beat) String() string {
	texts := make([]string, len(b.calls))
	for i, c := range b.calls {
		texts[i] = c.text
	}
	return fmt.Sprintf("calls [%s]\n%v", strings.Join(texts, ", "), b.trace)
}

// player is one agent, with its leaves scripted by a trial.
type player[C any] struct {
	*lawChecker[C]
	tree    *engine.Tree[C]
	cleanup []string // by node
	trial   trial
	agent   subject[C]
	ctx     C
	used    map[string]int // by leaf name: how many answers it has given
	beat    beat
	states  []int // what the probes have found in this beat
	starts  []int // the places in states of those that had just started
}

func (b *lawChecker[C]) player(tree *engine.Tree[C], c trial) *player[C] {
	return b.playerOf(b.newAgent(tree), tree, c)
}

func (b *lawChecker[C]) playerOf(agent subject[C], tree *engine.Tree[C], c trial) *player[C] {
	p := &player[C]{lawChecker: b, tree: tree, trial: c, ctx: b.newContext(), used: map[string]int{}}
	eachNode(tree.Spec(), func(s *engine.Spec) { p.cleanup = append(p.cleanup, s.Cleanup) })
	agent.Seed(c.seed, 0)
	p.drive(agent)
	return p
}

// drive has the player go on with this agent.
func (p *player[C]) drive(agent subject[C]) {
	p.agent = agent
	agent.Observe(p.observe)
	agent.Intercept(p.intercept)
}

func (p *player[C]) observe(e engine.Event) {
	p.beat.events = append(p.beat.events, e)
	if e.Kind == engine.EventStart && p.tree.Node(e.Node).Type == probeType {
		p.starts = append(p.starts, len(p.states))
	}
}

func (p *player[C]) intercept(c engine.Call[C]) engine.Status {
	name := p.tree.Node(c.Node()).Label
	if c.Kind == engine.CallCleanup {
		name = p.cleanup[c.Node()]
	}
	var status engine.Status
	if answers := p.trial.answers[name]; answers != nil && c.Kind != engine.CallHalt {
		status = answers[p.used[name]%len(answers)]
		p.used[name]++
	} else {
		status = c.Proceed()
	}
	text := name + " " + status.String()
	if c.Kind == engine.CallHalt {
		text = name + " halted"
	}
	p.beat.calls = append(p.beat.calls, call{c.Kind, c.Node(), text})
	return status
}

// alignWith gives two players the same inputs from here on.
func (p *player[C]) alignWith(fresh *player[C]) {
	maps.Copy(fresh.used, p.used)
	p.ctx = p.newContext()
	p.agent.Seed(p.trial.seed, 0)
}

func (p *player[C]) step(s Step[struct{}]) beat {
	p.beat, p.states, p.starts, p.probed = beat{reset: s.Reset}, nil, nil, &p.states
	if s.Reset {
		p.agent.Reset(p.ctx)
	} else {
		p.beat.status = p.agent.Tick(p.ctx, s.Now)
	}
	for _, at := range p.starts {
		p.beat.freshState = append(p.beat.freshState, p.states[at:min(at+1, len(p.states))]...)
	}
	p.beat.trace = p.agent.Trace()
	return p.beat
}

func (p *player[C]) play(steps []Step[struct{}]) []beat {
	beats := make([]beat, len(steps))
	for i, s := range steps {
		beats[i] = p.step(s)
	}
	return beats
}
