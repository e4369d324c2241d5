package explore

import "slices"

// realRun is a run of the real world, and where it first hit each aim.
type realRun struct {
	*stepper
	made   []Move
	ticks  int
	trails map[int]*trail // by aim
}

func (p *part) newRealRun(picker picker) *realRun {
	return &realRun{stepper: p.newStepper(picker), trails: map[int]*trail{}}
}

// noteMove must be called after each move.
func (r *realRun) noteMove() {
	r.made = append(r.made, r.move.clone())
	if !r.move.IsReset {
		r.ticks++
	}
	r.part.eachHit(r.stepper, func(aim int) {
		if r.trails[aim] == nil {
			r.trails[aim] = r.trail()
		}
	})
}

// trail returns the run so far.
func (r *realRun) trail() *trail {
	t := &trail{moves: slices.Clip(r.made), ticks: r.ticks}
	if r.move.IsReset {
		t.ticks++
	}
	if r.world.Fault != nil {
		t.faultPos = r.world.Fault.Pos
	}
	return t
}

// replay follows a route in its pass, and has the real world make the same choices as far as it can.
// Neither world is restored on the way, so the pass's timers have their true ages.
func (p *part) replay(kind passKind, way route) (*realRun, *blame) {
	leader := &recordingPicker{}
	inPass := p.newPassStepper(leader, kind)
	inPass.blame = &blame{used: map[int]bool{}, untrue: map[int]bool{}}
	follower := &followingPicker{}
	run := p.newRealRun(follower)
	for _, m := range way {
		leader.picker = &packedPicks{bytes: m.picks}
		leader.picks = leader.picks[:0]
		if inPass.world.Fault == nil {
			inPass.makeMove(m.kind)
			inPass.forgetInputs()
		}
		if run.world.Fault == nil {
			follower.follow(leader.picks)
			run.makeMove(m.kind)
			run.noteMove()
		}
	}
	follower.follow(nil)
	return run, inPass.blame
}

// slotPick is a pick, and the question that it answered.
type slotPick struct{ slot, value int }

// recordingPicker notes the picks of another.
type recordingPicker struct {
	picker
	picks []slotPick
}

func (r *recordingPicker) pick(slot, options int) int {
	value := r.picker.pick(slot, options)
	r.picks = append(r.picks, slotPick{slot: slot, value: value})
	return value
}

// followingPicker gives each slot the picks that it had in another run's move, in their order.
type followingPicker struct{ bySlot map[int][]int }

func (f *followingPicker) follow(picks []slotPick) {
	if f.bySlot == nil {
		f.bySlot = map[int][]int{}
	}
	clear(f.bySlot)
	for _, p := range picks {
		f.bySlot[p.slot] = append(f.bySlot[p.slot], p.value)
	}
}

// pick gives the last option if it has no pick to go by. That leaves an input as it is, where it matters.
func (f *followingPicker) pick(slot, options int) int {
	values := f.bySlot[slot]
	if len(values) == 0 {
		return options - 1
	}
	f.bySlot[slot] = values[1:]
	return min(values[0], options-1)
}
