package btcpp

import (
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/probe"
	"github.com/rehearse/rehearse/internal/shape"
)

// machine runs a program for one agent.
type machine struct {
	*program
	host     shape.Host
	memories []memory       // by node
	answers  []shape.Status // by node, on the last tick
	ran      []bool         // by node: the last tick ran its rule
	now      time.Duration
	wake     bool // a node has asked for the root to be ticked again

	timers int   // the highest progress.timer
	sorted []int // scratch space for going

	acting int   // the node that is being ticked or halted, or -1
	script *code // the script that is being run, or nil

	// With a blackboard.
	boards    *blackboard.Boards
	boardHost shape.BoardHost
	emptying  emptying

	// For a search.
	hooks      *probe.Hooks
	held       []int // the local variables of the rules that are ticking a child
	isCutShort bool
	halts      int // how many halts are under way

	work  int        // in this tick
	watch *spinWatch // nil until the tick has done much work
}

// Machines is part of shape.Program.
func (p *program) Machines(hosts []shape.Host, _ uint64) []shape.Machine {
	machines := make([]shape.Machine, len(hosts))
	for i, host := range hosts {
		m := &machine{
			program:  p,
			host:     host,
			acting:   -1,
			memories: make([]memory, len(p.nodes)),
			answers:  make([]shape.Status, len(p.nodes)),
			ran:      make([]bool, len(p.nodes)),
		}
		if p.hasBlackboard() {
			m.loadBoards(host.(shape.BoardHost))
		}
		machines[i] = m
	}
	return machines
}

// Proceed is never called: an XML tree has no Go code behind its leaves.
func (m *machine) Proceed() shape.Status { return idle }

// Statuses is part of shape.Machine.
func (m *machine) Statuses(into []shape.Status) { copy(into, m.answers) }

// IsFresh is shape.StatusKeeper.
func (m *machine) IsFresh(node int) bool { return m.memories[node].stored == idle }

// Acting is shape.Actor.
func (m *machine) Acting() (node int, attribute string) {
	if m.script == nil {
		return m.acting, ""
	}
	return m.acting, m.script.attribute.name
}

// Tick is the library's tickOnce or tickExactlyOnce.
func (m *machine) Tick(now time.Duration) shape.Status {
	m.begin()
	m.now = now
	m.latchVariables()
	m.fireTimers()
	// In version 3 a tick is always one pass.
	heedsWake := !m.exactlyOnce && m.version != Version3
	if heedsWake && m.hooks.RunsScripts() && m.hooks.Decides(0, probe.TimerWakes) {
		m.wake = true
	}
	status := m.tick(0)
	for heedsWake && status == running && m.wake {
		m.wake = false
		status = m.tick(0)
	}
	if status.Finished() {
		m.memories[0].stored = idle
	}
	m.wake = m.wake && heedsWake
	return status
}

// Reset is the library's haltTree: it halts the root, and then every node, whatever its status.
// That does not give a new tree, as some memory survives every halt.
func (m *machine) Reset() {
	m.begin()
	m.halt(0, resetting)
	m.haltEach(0)
	m.begin() // a halt may have ticked a handler, but a reset leaves no trace
}

func (m *machine) haltEach(i int) {
	m.halt(i, resetting)
	for _, child := range m.nodes[i].children {
		m.haltEach(child)
	}
}

func (m *machine) begin() {
	clear(m.answers)
	clear(m.ran)
	m.held = m.held[:0]
	m.halts = 0
	m.isCutShort = false
	m.work = 0
	m.watch = nil
}

func (m *machine) turnOf(i int) turn {
	mem := &m.memories[i]
	return turn{machine: m, index: i, node: &m.nodes[i], mem: mem, fresh: mem.stored == idle}
}

// tick runs a node between its scripts, and stores its answer unless that is skipped.
func (m *machine) tick(i int) shape.Status {
	m.countWork(i)
	if m.hooks != nil && m.endsAtMergePoint(i) {
		return running // every rule then returns, and sooner than a panic would
	}
	t := m.turnOf(i)
	outer := m.acting
	m.acting = i
	status := idle
	if t.node.attached != nil {
		status = t.bypass()
	}
	if status == idle {
		status = t.runRule()
	} else {
		m.boardHost.Bypassed(i, status)
	}
	m.answers[i] = status
	if t.node.inverted {
		status = status.Opposite()
	}
	if t.node.attached != nil {
		t.runAfter(status)
	}
	if t.node.role == decorator && t.stored(0).Finished() {
		m.memories[t.node.children[0]].stored = idle
	}
	if status != skipped {
		t.mem.stored = status
	}
	m.acting = outer
	return status
}

// runRule runs the node's rule, and tells the host of its start and its end.
func (t turn) runRule() shape.Status {
	if !t.mem.open {
		t.mem.open = true
		t.host.Started(t.index)
	}
	t.ran[t.index] = true
	if t.node.hasOtherPorts && t.hooks != nil && t.hooks.Enters != nil {
		t.hooks.Enters(t.index)
	}
	r := t.node.rule
	if t.isScriptedInstead() {
		r = scriptedLeaf{}
	} else if broken := t.shape.Nodes[t.index].Broken; broken != "" {
		t.throw("%s", broken)
	}
	if t.node.traits.storesRunning {
		t.mem.stored = running
	}
	status := r.tick(t)
	if status != running {
		t.mem.open = false
		t.host.Ended(t.index, status)
	}
	return status
}

func (t turn) isScriptedInstead() bool { return t.node.isOverridden && t.boardHost.HasScript(t.index) }

// halting is why a node is halted, and by which node.
type halting struct {
	cause engine.Cause
	by    int
}

var resetting = halting{engine.CauseReset, -1}

func finishing(i int) halting  { return halting{engine.CauseParentFinished, i} }
func preempting(i int) halting { return halting{engine.CausePreempted, i} }

// reset halts the nodes that are stored as running, and makes them all idle.
func (m *machine) reset(why halting, nodes []int) {
	for _, i := range nodes {
		if m.memories[i].stored == running {
			m.halt(i, why)
		}
		m.memories[i].stored = idle
	}
}

// halt clears a node's progress, resets its children and makes it idle.
func (m *machine) halt(i int, why halting) {
	t := m.turnOf(i)
	outer := m.acting
	m.acting = i
	if hook, has := t.node.rule.(haltHook); has {
		m.halts++
		hook.beforeHalt(t, why)
		m.halts--
	}
	if !t.node.traits.survivesHalt {
		t.forget()
	}
	m.reset(why, t.node.children)
	t.mem.stored = idle
	if t.node.nodeType == stubType && !t.mem.open {
		m.hooks.HaltsIdle(i)
	}
	if t.mem.open {
		t.mem.open = false
		m.host.Halted(i, why.cause, why.by)
		if t.node.rule == (scriptedLeaf{}) || t.isScriptedInstead() {
			m.host.Call(engine.CallHalt, i)
		}
	}
	t.runHook(onHalted)
	m.acting = outer
}
