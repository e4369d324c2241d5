package shape

import "slices"

// Outcomes is a set of the things that can become of a node: one bit for each status, and one for a halt.
type Outcomes uint8

// The outcomes. Coverage counts all but CanSkip.
const (
	CanSucceed Outcomes = 1 << Success
	CanFail    Outcomes = 1 << Failure
	CanRun     Outcomes = 1 << Running
	CanSkip    Outcomes = 1 << Skipped
	CanHalt    Outcomes = CanSkip << 1
)

// Interrupted is a halt by the tree itself, and not by a reset. Runs show it beside CanHalt, and no Can has it.
const Interrupted = CanHalt << 2

// AnyAnswer is all that a script or Go code can answer.
const AnyAnswer = CanSucceed | CanFail | CanRun

// Outcome is the set of just this status. It is empty for "not ticked".
func (s Status) Outcome() Outcomes {
	if s == 0 {
		return 0
	}
	return 1 << s
}

// OutcomesOf is the set of some statuses.
func OutcomesOf(statuses []Status) Outcomes {
	var set Outcomes
	for _, status := range statuses {
		set |= status.Outcome()
	}
	return set
}

// Has reports whether the sets overlap.
func (o Outcomes) Has(some Outcomes) bool { return o&some != 0 }

// Counted lists, one by one, the outcomes that coverage counts.
func (o Outcomes) Counted() []Outcomes {
	all := []Outcomes{CanSucceed, CanFail, CanRun, CanHalt}
	return slices.DeleteFunc(all, func(one Outcomes) bool { return !o.Has(one) })
}

// Words names the outcomes that coverage counts.
func (o Outcomes) Words() []string {
	words := []string{}
	for status := Success; status <= Running; status++ {
		if o.Has(status.Outcome()) {
			words = append(words, status.Word())
		}
	}
	if o.Has(CanHalt) {
		words = append(words, "halted")
	}
	return words
}
