package replay

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
)

// maxRobotTicks limits the ticks of a .btlog, with those that are inferred.
const maxRobotTicks = 5_000_000

// robotFollower works out the ticks of a .btlog. See robot_tick.go for how one tick is held to the records.
//
// The ticks lie on a grid as long as the records stay near it. Between two ticks that left records, the tree is
// ticked at each point of the grid for as long as its rules say that such a *quiet* tick leaves none.
type robotFollower struct {
	*run
	guesses
	isThread []bool // by node
	records  []btlog.Record
	stretch  stretch
	sim      *sim.World
	codec    *sim.StateCodec
	cutter   loopCutter

	place
	saved       place // as it was before the beat at hand
	savedKey    []byte
	savedNow    time.Duration
	savedStatus shape.Status
	attempt     *attempt
	failed      *attempt      // the one that has the parting
	grid        time.Duration // the point of the last tick

	ticks, quietTicks, pauses, movedTicks int
	endsInTick                            bool
}

// place is how far the records have been followed.
type place struct {
	next   int
	stored []shape.Status // by node
	// unseen has, by node, the answer that a thread has stored and no tick has found yet.
	unseen []shape.Status
	// repeats counts the finishing answers that left no record, and waits the records for which a tick had to wait.
	repeats, waits int
	longestWait    time.Duration
}

func (p *place) copyFrom(other *place) {
	memory := *p
	*p = *other
	p.stored = memory.stored[:0]
	p.stored = append(p.stored, other.stored...)
	p.unseen = memory.unseen[:0]
	p.unseen = append(p.unseen, other.unseen...)
}

func newRobotFollower(r *run, records []btlog.Record, s stretch, guessed guesses) *robotFollower {
	f := &robotFollower{run: r, guesses: guessed, records: records, stretch: s, sim: r.newSim(nil)}
	for _, n := range r.tree.Nodes {
		f.isThread = append(f.isThread, n.IsLeaf() && slices.Contains(guessed.threads, n.ID))
	}
	f.stored = make([]shape.Status, len(r.tree.Nodes))
	f.unseen = make([]shape.Status, len(r.tree.Nodes))
	f.sim.Choose = f.answer
	f.sim.Attach(sim.Hooks{EndsTick: func(*sim.Agent, int) bool { return f.attempt.parting != nil }})
	f.codec = sim.NewStateCodec(f.sim, wholePlan(r.file))
	return f
}

// wholePlan keeps every variable exactly.
func wholePlan(file *scenario.File) *sim.KeyPlan {
	nodes := len(file.Roles[0].Tree.Nodes)
	role := sim.RolePlan{MaxAge: make([]time.Duration, nodes), MaxStarts: make([]int64, nodes)}
	role.Imposed = slices.Repeat([]bool{true}, nodes)
	plan := &sim.KeyPlan{Roles: []sim.RolePlan{role}}
	for _, v := range file.Vars {
		plan.Vars = append(plan.Vars, sim.KeptVar{Var: v, Low: math.Inf(-1), High: math.Inf(1)})
	}
	return plan
}

func (f *robotFollower) followAll() error {
	if f.sim.Fault != nil {
		f.parting = faultParting(f.sim, 0)
		f.failed = &attempt{throws: true}
		return nil
	}
	f.save()
	f.cutter.begin(f.savedKey)
	for f.parting == nil && !f.endsInTick && f.followNext() {
		if f.ticks > maxRobotTicks {
			return fmt.Errorf("it has more than the limit of %d ticks; give a longer --dt, or --to", maxRobotTicks)
		}
	}
	f.cutter.end(f.run)
	if f.parting == nil {
		f.restore()
		f.end = &ending{status: f.savedStatus, running: f.sim.Agents[0].RunningActions()}
	}
	return nil
}

// followNext follows the quiet ticks up to the next records, and then those. It reports whether there may be more.
func (f *robotFollower) followNext() bool {
	first := f.next
	for first < len(f.records) && f.needsNoTick(f.records[first]) {
		first++
	}
	if first == len(f.records) {
		return false
	}
	at, isReset := f.beatOf(first)
	if isReset {
		f.tickQuietly(min(at, f.stretch.to))
	} else {
		f.tickQuietly(min(at-f.dt/2, f.stretch.to))
	}
	f.applyBefore(first, at)
	now := f.timeOfTick(at)
	if at > f.stretch.to+f.gap() {
		return false
	}
	a := f.settle(plan{now: now, at: at, isReset: isReset})
	switch {
	case a.parting == nil && !isReset:
		f.grid = now
		f.keep(a, now)
	case a.parting == nil:
		f.keep(a, now)
	case a.ranOut || !isReset && !slices.ContainsFunc(f.records[first:], isAnswer): // it may be half of a haltTree
		f.endsInTick = true
	default:
		f.restore()
		f.failed = a
		f.parting = a.parting
	}
	return true
}

// applyBefore applies the records up to some index, but for the resets that the tick at some time may make itself.
func (f *robotFollower) applyBefore(end int, at time.Duration) {
	for i := f.next; i < end; i++ {
		if record := f.records[i]; at-record.Time > f.gap() || f.isByThread(record) {
			f.applyUpTo(i)
		}
	}
}

func isAnswer(r btlog.Record) bool { return r.Status != btlog.Idle }

// needsNoTick is true of a reset, and of the answer that a thread stores for a later tick to find.
func (f *robotFollower) needsNoTick(r btlog.Record) bool {
	return r.Status != shape.Running && !f.isTelling(r)
}

// beatOf returns the time of the tick that a record belongs to, or of the haltTree.
// A Timeout halts its child at its deadline, and the simulation does that just before the next tick.
func (f *robotFollower) beatOf(index int) (at time.Duration, isReset bool) {
	first := f.records[index]
	end := index
	for ; end < len(f.records) && f.records[end].Status == btlog.Idle; end++ {
		if record := f.records[end]; record.Node == 0 && record.IsHalt() {
			return record.Time, true
		}
	}
	isTimeout := func(n *shape.Node) bool { return n.Kind == shape.Timeout }
	timeout := f.nearest([]int{int(first.Node)}, isTimeout)
	if first.Status != btlog.Idle || timeout < 0 {
		return first.Time, false
	}
	if end == len(f.records) {
		return first.Time + f.dt/2, false
	}
	if after := f.records[end]; after.Time-first.Time <= 2*f.dt+f.longestWait {
		return after.Time, false
	}
	return first.Time, false
}

// tickQuietly makes the ticks up to some time that left no record.
func (f *robotFollower) tickQuietly(until time.Duration) {
	const mostInOneGap = 1_000_000
	for count := 0; f.stored[0] == shape.Running && f.grid+f.dt <= until; count++ {
		now := f.grid + f.dt
		for f.needsNoTick(f.records[f.next]) && f.records[f.next].Time < now-f.gap() {
			f.applyUpTo(f.next)
		}
		a := f.settle(plan{now: max(now, f.sim.Now), at: now, isQuiet: true})
		if a.parting != nil || count == mostInOneGap {
			f.restore()
			f.pauses++
			return
		}
		f.grid = now
		f.quietTicks++
		f.keep(a, now)
	}
}

// timeOfTick is the point of the grid that is nearest to a record's time, unless the last tick had that.
func (f *robotFollower) timeOfTick(at time.Duration) time.Duration {
	now := f.grid + (at - f.grid).Round(f.dt)
	if f.ticks == 0 || now <= f.grid {
		now = at.Round(f.grain())
	}
	return max(now, f.sim.Now)
}

// gap is the longest time between two records of one tick, unless the rules leave no choice.
func (f *robotFollower) gap() time.Duration { return f.dt / 2 }

// grain is the least by which a tick is moved.
func (f *robotFollower) grain() time.Duration {
	if f.dt >= 10*time.Millisecond {
		return time.Millisecond
	}
	return 100 * time.Microsecond
}

func (f *robotFollower) keep(a *attempt, wanted time.Duration) {
	b := beat{sets: a.sets}
	if a.isReset {
		b.reset = scenario.ResetsAgent
	} else {
		f.ticks++
	}
	if a.now != wanted && !a.isReset {
		f.movedTicks++
	}
	f.add(f.sim, b)
	f.save()
	if a.at < f.stretch.from-f.gap() {
		f.cutter.add(f.run, f.savedKey)
	}
}

func (f *robotFollower) save() {
	f.saved.copyFrom(&f.place)
	f.savedKey = f.codec.Append(f.savedKey[:0])
	f.savedNow = f.sim.Now
	f.savedStatus = f.sim.Agents[0].Status
}

// restore undoes the attempts at the beat at hand.
func (f *robotFollower) restore() {
	f.codec.Origin = f.savedNow
	f.codec.Restore(f.savedKey)
	f.copyFrom(&f.saved)
}
