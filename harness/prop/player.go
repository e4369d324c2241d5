package prop

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/engine"
)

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

// call is one call of a leaf, halt hook or cleanup, one roll of a chance, or one pick of a randomSelector.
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

// sameAs reports whether two beats have the same answer, calls and trace.
func (b beat) sameAs(other beat) bool {
	return b.status == other.status && slices.Equal(b.calls, other.calls) && slices.Equal(b.trace, other.trace)
}

// player is one agent, with its leaves scripted by a trial.
type player[C any] struct {
	checker  *lawChecker[C]
	tree     *engine.Tree[C]
	cleanups []string // by node: the name of its cleanup, or ""
	trial    trial
	agent    subject[C]
	ctx      C
	used     map[string]int // by leaf name: how many answers it has given

	// These are for the beat that is being played.
	beat        beat
	probeStates []int // what a probe found in its State, for each tick of a probe
	probeStarts []int // for each start of a probe, the index in probeStates of its first tick
}

// player returns a player of a new agent.
func (lc *lawChecker[C]) player(tree *engine.Tree[C], c trial) *player[C] {
	return lc.playerOf(lc.newAgent(tree), tree, c)
}

func (lc *lawChecker[C]) playerOf(agent subject[C], tree *engine.Tree[C], c trial) *player[C] {
	p := &player[C]{
		checker: lc,
		tree:    tree,
		trial:   c,
		ctx:     lc.newContext(),
		used:    map[string]int{},
	}
	for _, s := range tree.NodeSpecs() {
		p.cleanups = append(p.cleanups, s.Cleanup)
	}
	agent.Seed(c.seed, 0)
	p.useAgent(agent)
	return p
}

// useAgent makes the player go on with this agent.
func (p *player[C]) useAgent(agent subject[C]) {
	p.agent = agent
	agent.Observe(p.observe)
	agent.Intercept(p.intercept)
}

func (p *player[C]) observe(e engine.Event) {
	p.beat.events = append(p.beat.events, e)
	if e.Kind == engine.EventStart && p.tree.Node(e.Node).Type == probeType {
		p.probeStarts = append(p.probeStarts, len(p.probeStates))
	}
}

// intercept answers a call from the trial's answers, or passes it on if there are none. It records the call.
func (p *player[C]) intercept(c engine.Call[C]) engine.Status {
	name := p.tree.Node(c.Node()).Label
	if c.Kind == engine.CallCleanup {
		name = p.cleanups[c.Node()]
	}
	var status engine.Status
	answers := p.trial.answers[name]
	if answers != nil && c.Kind != engine.CallHalt {
		status = answers[p.used[name]%len(answers)]
		p.used[name]++
	} else {
		status = c.Proceed()
	}
	text := name + " " + status.String()
	if c.Kind == engine.CallHalt {
		text = name + " halted"
	}
	if c.Kind == engine.CallPick {
		text = fmt.Sprint(name, " picked child ", c.Picked())
	}
	p.beat.calls = append(p.beat.calls, call{kind: c.Kind, node: c.Node(), text: text})
	return status
}

// alignWith gives this player and a new one the same answers, context and rolls from here on.
func (p *player[C]) alignWith(fresh *player[C]) {
	maps.Copy(fresh.used, p.used)
	p.ctx = p.checker.newContext()
	p.agent.Seed(p.trial.seed, 0)
}

func (p *player[C]) step(s Step[struct{}]) beat {
	p.beat = beat{reset: s.Reset}
	p.probeStates = nil
	p.probeStarts = nil
	p.checker.probeLog = &p.probeStates
	if s.Reset {
		p.agent.Reset(p.ctx)
	} else {
		p.beat.status = p.agent.Tick(p.ctx, s.Now)
	}
	for _, first := range p.probeStarts {
		if first < len(p.probeStates) { // a probe may be halted before its first tick
			p.beat.freshState = append(p.beat.freshState, p.probeStates[first])
		}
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
