package native

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
)

type program[C any] struct {
	code  *Code[C]
	tree  *engine.Tree[C]
	shape *shape.Tree
	specs []*engine.Spec // by node
	// origin is set in a mutant: each node's index in the unchanged tree, or -1 for an added node.
	origin []int
}

func (p *program[C]) Opaque() bool { return p.code.Contexts != nil }

func (p *program[C]) Machines(hosts []shape.Host, seed uint64) []shape.Machine {
	names := make([]string, len(hosts))
	for i, host := range hosts {
		names[i], _ = host.Identity()
	}
	contexts := make([]C, len(hosts))
	if p.code.Contexts != nil {
		contexts = p.code.Contexts(names)
	}
	machines, trace := make([]shape.Machine, len(hosts)), new(engine.Trace)
	for i, host := range hosts {
		m := &machine[C]{program: p, host: host, ctx: contexts[i], agent: p.tree.NewAgent(), trace: trace}
		_, index := host.Identity()
		m.agent.Seed(seed, uint64(index))
		m.agent.Observe(m.observe)
		m.agent.Intercept(m.intercept)
		machines[i] = m
	}
	return machines
}

type machine[C any] struct {
	*program[C]
	host  shape.Host
	ctx   C
	agent *engine.Agent[C]
	call  engine.Call[C]
	trace *engine.Trace // scratch, shared by the machines of one world
}

func (m *machine[C]) index(node int) int {
	if m.origin == nil || node < 0 {
		return node
	}
	return m.origin[node]
}

func (m *machine[C]) observe(e engine.Event) {
	switch node := m.index(e.Node); {
	case node < 0:
	case e.Kind == engine.EventStart:
		m.host.Started(node)
	case e.Kind == engine.EventEnd:
		m.host.Ended(node, shape.Status(e.Status))
	default:
		m.host.Halted(node, e.Cause, m.index(e.By))
	}
}

func (m *machine[C]) intercept(call engine.Call[C]) engine.Status {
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

func (m *machine[C]) AppendKey(dst []byte, now time.Duration) []byte {
	return m.agent.AppendKey(dst, now)
}

func (m *machine[C]) RestoreKey(key []byte, now time.Duration) {
	if err := m.agent.RestoreKey(key, now); err != nil {
		panic(err) // keys come only from AppendKey
	}
}

func (m *machine[C]) Get(field int) expr.Value { return m.code.Fields[field].Get(m.ctx) }

func (m *machine[C]) Set(field int, value expr.Value) error {
	return m.code.Fields[field].Set(m.ctx, value)
}
