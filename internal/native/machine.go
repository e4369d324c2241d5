package native

import (
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
)

// program is the shape.Program of a compiled tree.
type program[C any] struct {
	code  *Code[C]
	tree  *engine.Tree[C]
	shape *shape.Tree
	specs []*engine.Spec // by node
	rows  []nodeType     // by node
	// origin is set only in a mutant. It has each node's index in the unchanged tree, or addedNode.
	origin []int
	// keptChildren has, for each node of which a mutant has dropped a child, the numbers of the children that remain.
	keptChildren map[int][]int
}

func (p *program[C]) Opaque() bool { return p.code.World != nil }

func (p *program[C]) Machines(hosts []shape.Host, seed uint64) []shape.Machine {
	needsChooser := hasChoice(p.shape)
	machines := make([]shape.Machine, len(hosts))
	trace := new(engine.Trace)
	for i, host := range hosts {
		m := &machine[C]{program: p, host: host, agent: p.tree.NewAgent(), trace: trace}
		if p.Opaque() {
			m.ctx, _ = host.(shape.ContextHost).Context().(C) // a nil interface stays nil
		}
		if needsChooser { // then there is no Go code, and the context is a chooser
			m.ctx = any(&chooser{host: host}).(C)
		}
		_, index := host.Identity()
		m.agent.Seed(seed, uint64(index))
		m.connect()
		machines[i] = m
	}
	return machines
}

// machine is the shape.Machine of one engine agent. It is also a shape.Restorer.
type machine[C any] struct {
	*program[C]
	host  shape.Host
	ctx   C
	agent *engine.Agent[C]
	call  engine.Call[C] // the latest that was put to the host
	trace *engine.Trace  // scratch, shared by the machines of one world

	// Only in a search.
	probed     probe.Agent
	mergePoint func(node int) (endsTick bool)
}

// connect has the agent report to the host, and put its calls to it.
func (m *machine[C]) connect() {
	watcher, is := m.host.(shape.LeafWatcher)
	if !is || !watcher.WatchesLeavesOnly() {
		m.agent.Observe(m.observe)
		m.agent.Intercept(m.intercept)
		return
	}
	m.agent.Intercept(func(call engine.Call[C]) engine.Status {
		switch call.Kind {
		case engine.CallPick:
			return m.intercept(call)
		case engine.CallLeaf: // it has a script, so the host never proceeds
		default:
			m.call = call
		}
		return engine.Status(watcher.CallUnwatched(call.Kind, m.index(call.Node())))
	})
}

// index returns the number by which the host knows one of the engine's nodes.
// It is negative for no node, and for a node that a mutant has added.
func (m *machine[C]) index(node int) int {
	if m.origin == nil || node < 0 {
		return node
	}
	return m.origin[node]
}

func (m *machine[C]) observe(e engine.Event) {
	node := m.index(e.Node)
	if node < 0 {
		return
	}
	switch e.Kind {
	case engine.EventStart:
		m.host.Started(node)
	case engine.EventEnd:
		m.host.Ended(node, shape.Status(e.Status))
	default:
		m.host.Halted(node, e.Cause, m.index(e.By))
	}
}

func (m *machine[C]) intercept(call engine.Call[C]) engine.Status {
	if call.Kind == engine.CallPick {
		m.pick(call)
		return 0
	}
	if call.Kind == engine.CallLeaf && m.mergePoint != nil && m.mergePoint(m.index(call.Node())) {
		panic(cutShort)
	}
	m.call = call
	return engine.Status(m.host.Call(call.Kind, m.index(call.Node())))
}

func (m *machine[C]) Proceed() shape.Status { return shape.Status(m.call.Proceed()) }

func (m *machine[C]) Tick(now time.Duration) shape.Status {
	return shape.Status(m.agent.Tick(m.ctx, now))
}

func (m *machine[C]) Reset() { m.agent.Reset(m.ctx) }

func (m *machine[C]) Statuses(into []shape.Status) {
	clear(into)
	*m.trace = m.agent.AppendTrace((*m.trace)[:0])
	for i, line := range *m.trace {
		if node := m.index(i); node >= 0 {
			into[node] = shape.Status(line.Status)
		}
	}
}

func (m *machine[C]) Snapshot() ([]byte, error) { return m.agent.MarshalBinary() }

func (m *machine[C]) Restore(snapshot []byte) (now time.Duration, running []int, err error) {
	if err := m.agent.UnmarshalBinary(snapshot); err != nil {
		return 0, nil, err
	}
	for node, line := range m.agent.Trace() {
		if line.Running {
			running = append(running, node)
		}
	}
	return m.agent.Now(), running, nil
}

func (m *machine[C]) Halt() { m.agent.Halt(m.ctx) }

func (m *machine[C]) States() []probe.NodeState { return probe.Open(m.agent).AppendStates(nil) }

func (m *machine[C]) Resume(now time.Duration, states []probe.NodeState) (running []int) {
	var own []probe.NodeState
	for _, state := range states {
		if m.origin != nil {
			state.Node = slices.Index(m.origin, state.Node)
		}
		if state.Node >= 0 {
			own = append(own, state)
		}
	}
	probe.Open(m.agent).Resume(now, own)
	for i, line := range m.agent.Trace() {
		if node := m.index(i); line.Running && node >= 0 {
			running = append(running, node)
		}
	}
	return running
}
