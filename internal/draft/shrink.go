package draft

import "slices"

// shrinker drops what a recording can do without.
type shrinker struct {
	*Recording
	world      *World
	stillHolds func(*Recording) bool
	effort     int // beats played
}

// mostEffort is in beats, and not in time, so that the result is the same on every machine.
const mostEffort = 60_000

// Shrink drops the beats and changes that a recording can do without, and still pass a test.
func (w *World) Shrink(r *Recording, stillHolds func(*Recording) bool) *Recording {
	s := shrinker{Recording: r, world: w, stillHolds: stillHolds}
	s.dropBeats()
	s.dropChangesInChunks()
	s.eachChange(s.dropChange)
	s.eachChange(s.shortenList)
	s.dropBeats()
	s.eachChange(s.dropChange)
	s.useUsualSteps()
	return s.Recording
}

// canTry also ends the loops over beats, as each pass of one copies the draft.
func (s *shrinker) canTry() bool { return s.effort <= mostEffort }

func (s *shrinker) try(d Draft) bool {
	if len(d) == 0 || !s.canTry() {
		return false
	}
	s.effort += len(d)
	r := s.world.Record(s.world.Normal(d))
	if r.Faults != s.Faults || !s.stillHolds(r) {
		return false
	}
	s.Recording = r
	return true
}

// dropBeats tries halves, and so on down to single beats. What a dropped beat has changed for good, the next one does.
func (s *shrinker) dropBeats() {
	for size := len(s.Draft) / 2; size > 0; size /= 2 {
		for to := len(s.Draft); to >= size && s.canTry(); to = min(to-size, len(s.Draft)) {
			s.try(withoutBeats(s.Draft, to-size, to))
		}
	}
}

func withoutBeats(d Draft, from, to int) Draft {
	shorter := slices.Concat(d[:from], d[to:])
	if from == len(shorter) {
		return shorter
	}
	next := &shorter[from]
	for _, dropped := range slices.Backward(d[from:to]) {
		for _, change := range dropped.Changes {
			if (change.Kind == Set || change.Kind == Script) && !slices.ContainsFunc(next.Changes, change.isFor) {
				next.Changes = append(slices.Clip(next.Changes), change)
			}
		}
	}
	return shorter
}

func (s *shrinker) dropChangesInChunks() {
	hasChanges := func(beat Beat) bool { return len(beat.Changes) > 0 }
	for size := len(s.Draft); size > 1; size /= 2 {
		for to := len(s.Draft); to > 0 && s.canTry(); to -= size {
			d := slices.Clone(s.Draft)
			chunk := d[max(0, to-size):to]
			if slices.ContainsFunc(chunk, hasChanges) {
				for i := range chunk {
					chunk[i].Changes = nil
				}
				s.try(d)
			}
		}
	}
}

// eachChange tries an edit on each change, the last first. An edit may drop later changes too.
func (s *shrinker) eachChange(edit func(beat, nth int)) {
	for beat := range slices.Backward(s.Draft) {
		for nth := range slices.Backward(s.Draft[beat].Changes) {
			if nth < len(s.Draft[beat].Changes) && s.canTry() {
				edit(beat, nth)
			}
		}
	}
}

// edited returns a copy of the draft in which one beat's changes can be edited.
func (s *shrinker) edited(beat int) (Draft, *[]Change) {
	d := slices.Clone(s.Draft)
	d[beat].Changes = slices.Clone(d[beat].Changes)
	return d, &d[beat].Changes
}

func (s *shrinker) dropChange(beat, nth int) {
	d, changes := s.edited(beat)
	*changes = slices.Delete(*changes, nth, nth+1)
	s.try(d)
}

// shortenList tries the first and the last of a list of answers alone.
func (s *shrinker) shortenList(beat, nth int) {
	answers := s.Draft[beat].Changes[nth].Answers
	for _, at := range []int{0, len(answers) - 1} {
		if len(answers) < 2 {
			return
		}
		d, changes := s.edited(beat)
		(*changes)[nth].Answers = answers[at : at+1]
		if s.try(d) {
			return
		}
	}
}

// useUsualSteps puts the file's step in place of others, and then joins ticks whose steps are too short.
func (s *shrinker) useUsualSteps() {
	usual := s.world.File.Dt
	isOdd := func(beat Beat) bool { return beat.Dt != 0 && beat.Dt != usual }
	if !slices.ContainsFunc(s.Draft, isOdd) {
		return
	}
	d := slices.Clone(s.Draft)
	for i := range d {
		d[i].Dt = usual
	}
	if s.try(d) {
		return
	}
	for size := len(s.Draft) / 2; size > 0; size /= 2 {
		for to := len(s.Draft) - 1; to > size && s.canTry(); to = min(to-size, len(s.Draft)-1) {
			s.try(skipping(s.Draft, to-size, to))
		}
	}
}

// skipping drops some beats, and leaves the later ones at their times.
func skipping(d Draft, from, to int) Draft {
	shorter := withoutBeats(d, from, to)
	if shorter[from].IsReset {
		return nil
	}
	for _, dropped := range d[from:to] {
		shorter[from].Dt += dropped.Dt
	}
	return shorter
}

// Trimmed returns the recording without the checks that it can do without and that are long to read:
// those of entries, and those of all but the last few acts of a tick.
func (r *Recording) Trimmed(stillHolds func(*Recording) bool) *Recording {
	const fewActs = 6
	trimmed := *r
	trimmed.Steps = slices.Clone(r.Steps)
	try := func(step *Step, edit func()) bool {
		before := *step
		edit()
		holds := stillHolds(&trimmed)
		if !holds {
			*step = before
		}
		return holds
	}
	for i := range trimmed.Steps {
		step := &trimmed.Steps[i]
		for nth := range slices.Backward(step.Writes) {
			try(step, func() { step.Writes = slices.Delete(slices.Clone(step.Writes), nth, nth+1) })
		}
		for kept := fewActs / 2; len(step.Acts) > fewActs && kept < len(step.Acts)-1; kept *= 2 {
			if try(step, func() { step.Unchecked = len(step.Acts) - kept }) {
				break
			}
		}
	}
	return &trimmed
}
