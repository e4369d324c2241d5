package btcpp

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/shape"
)

type program struct {
	nodes       []node
	shape       *shape.Tree
	exactlyOnce bool
	timed       []int // the nodes that have a timer
	latched     []int // the RoundRobins whose wrap_around is a variable
}

type node struct {
	*rule
	parent      int
	children    []int
	ports       []port
	tickedAgain bool // it may be ticked again after it has finished, without a reset
	inverted    bool // in a mutant
	mergeable   bool // while it is ticked, neither it nor a node above it knows more than the key
}

// memory is all that a node keeps. Each rule says what it uses.
type memory struct {
	stored   shape.Status // outlives completion, until the parent resets the node
	open     bool         // the host has heard it start, and not yet end
	finished shape.Status // as a parallel's child
	on, off  bool
	place    int
	count    int
	time     time.Duration
	timer    int // 0 unless its timer is going, with time as the deadline; later timers have higher numbers
}

type machine struct {
	*program
	host    shape.Host
	mem     []memory
	answers []shape.Status // on the last tick
	timers  int            // the highest memory.timer
	sorted  []int          // scratch space for going
	now     time.Duration
	wake    bool

	work  int        // in this tick
	watch *spinWatch // nil until the tick has done much work
}

func (p *program) Opaque() bool { return false }

func (p *program) Machines(hosts []shape.Host, _ uint64) []shape.Machine {
	machines := make([]shape.Machine, len(hosts))
	for i, host := range hosts {
		machines[i] = &machine{program: p, host: host, mem: make([]memory, len(p.nodes)), answers: make([]shape.Status, len(p.nodes))}
	}
	return machines
}

// Proceed is never called: an XML tree has no code behind its leaves.
func (m *machine) Proceed() shape.Status { return idle }

func (m *machine) Statuses(into []shape.Status) { copy(into, m.answers) }

// Tick is tickOnce or tickExactlyOnce.
func (m *machine) Tick(now time.Duration) shape.Status {
	m.begin()
	m.now = now
	m.latch()
	m.fireTimers()
	status := m.tick(0)
	for !m.exactlyOnce && status == running && m.wake {
		m.wake = false
		status = m.tick(0)
	}
	if status.Finished() {
		m.mem[0].stored = idle
	}
	m.wake = m.wake && !m.exactlyOnce
	return status
}

// Reset is haltTree. It does not give a new tree: some memory survives every halt.
func (m *machine) Reset() {
	m.begin()
	for i := range m.nodes {
		m.halt(i, halting{engine.CauseReset, -1})
	}
	clear(m.answers)
}

func (m *machine) begin() {
	clear(m.answers)
	m.work, m.watch = 0, nil
}

func (m *machine) throw(i int, format string, args ...any) {
	panic(&shape.Fault{Node: i, Reason: fmt.Sprintf(format, args...) + ", so BehaviorTree.CPP would throw here"})
}

func (m *machine) tick(i int) shape.Status {
	m.countWork(i)
	n, mem := &m.nodes[i], &m.mem[i]
	if !mem.open {
		mem.open = true
		m.host.Started(i)
	}
	if broken := m.shape.Nodes[i].Broken; broken != "" {
		m.throw(i, "%s", broken)
	}
	status := m.apply(i, mem.stored == idle)
	if n.role == decorator && m.mem[n.children[0]].stored.Finished() {
		m.mem[n.children[0]].stored = idle
	}
	if m.answers[i] = status; status != running {
		mem.open = false
		m.host.Ended(i, status)
	}
	if n.inverted {
		status = status.Opposite()
	}
	if status != skipped {
		mem.stored = status
	}
	return status
}

// apply runs a node's rule. A fresh node was stored as idle.
func (m *machine) apply(i int, fresh bool) shape.Status {
	n := &m.nodes[i]
	switch n.op {
	case opLeaf:
		return m.host.Call(engine.CallLeaf, i)
	case opConstant:
		return n.goesOn
	case opSleep:
		return m.sleep(i, fresh)
	case opTimeout:
		return m.timeout(i)
	case opDelay:
		return m.delay(i)
	case opRunOnce:
		return m.runOnce(i)
	case opSubTree:
		return m.subTree(i, fresh)
	case opPipeline:
		return m.pipeline(i)
	case opNonblocking:
		return m.nonblocking(i)
	case opPassOn:
		return m.tick(n.children[0])
	}
	m.mem[i].stored = running // as all the others do on entry
	return m.applyRunning(i, fresh)
}

func (m *machine) applyRunning(i int, fresh bool) shape.Status {
	switch m.nodes[i].op {
	case opSequence:
		return m.sequence(i, fresh)
	case opReactive:
		return m.reactive(i)
	case opParallel:
		return m.parallel(i)
	case opParallelAll:
		return m.parallelAll(i)
	case opIfThenElse:
		return m.ifThenElse(i)
	case opWhileDoElse:
		return m.whileDoElse(i)
	case opTryCatch:
		return m.tryCatch(i, fresh)
	case opSwitch:
		return m.switchCase(i)
	case opMap:
		return m.mapAnswer(i)
	case opLoop:
		return m.repeat(i)
	case opRecovery:
		return m.recovery(i)
	case opRoundRobin:
		return m.roundRobin(i)
	case opPersistent:
		return m.persistent(i)
	case opRate, opDue:
		return m.controller(i, fresh)
	case opPathLonger:
		return m.pathLonger(i)
	default:
		return m.singleTrigger(i, fresh)
	}
}

// yield ends a node's turn with more work to do, and asks for the root to be ticked again.
func (m *machine) yield(i int) shape.Status {
	m.wentRound(i)
	m.wake = true
	return running
}

type halting struct {
	cause engine.Cause
	by    int
}

func finishing(i int) halting  { return halting{engine.CauseParentFinished, i} }
func preempting(i int) halting { return halting{engine.CausePreempted, i} }

// reset halts the nodes that are stored as running, and makes them all idle.
func (m *machine) reset(why halting, nodes ...int) {
	for _, i := range nodes {
		if m.mem[i].stored == running {
			m.halt(i, why)
		}
		m.mem[i].stored = idle
	}
}

// finish resets all children, and answers.
func (m *machine) finish(i int, status shape.Status) shape.Status {
	m.reset(finishing(i), m.nodes[i].children...)
	return status
}

func (m *machine) halt(i int, why halting) {
	n, mem := &m.nodes[i], &m.mem[i]
	if n.op == opTryCatch {
		m.catchHalt(i, why)
	}
	m.forget(i)
	m.reset(why, n.children...)
	if mem.stored = idle; !mem.open {
		return
	}
	mem.open = false
	m.host.Halted(i, why.cause, why.by)
	if n.op == opLeaf {
		m.host.Call(engine.CallHalt, i)
	}
}

// forget clears what a halt clears.
func (m *machine) forget(i int) {
	n, mem := &m.nodes[i], &m.mem[i]
	if n.remembers || n.op == opRunOnce || n.op == opPersistent {
		return
	}
	if mem.place, mem.count, mem.timer = 0, 0, 0; n.op != opRoundRobin {
		mem.on, mem.off = false, false
	}
	for _, child := range n.children {
		m.mem[child].finished = idle
	}
}

// text reads a port. It is not ok if the port or its variable is missing.
func (m *machine) text(p *port) (value string, ok bool) {
	if p.variable == "" {
		return p.literal, p.given
	}
	v, ok := m.host.Lookup(p.variable)
	return plain(v), ok
}

func (m *machine) number(i, nth int) float64 {
	p := &m.nodes[i].ports[nth]
	if p.variable == "" {
		return p.number
	}
	value, _ := m.text(p)
	number, err := p.kind.read(value)
	if err != nil {
		m.throw(i, "cannot read %s from the variable %s (%v)", p.name, p.variable, err)
	}
	return number
}
