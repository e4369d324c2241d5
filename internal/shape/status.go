package shape

import (
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/source"
)

// Status is the engine's status, with BehaviorTree.CPP's fourth answer. Zero means "not ticked".
type Status uint8

// The answers.
const (
	Success = Status(engine.Success)
	Failure = Status(engine.Failure)
	Running = Status(engine.Running)
	Skipped = Running + 1
)

var statusWords = [...]string{"", "success", "failure", "running", "skipped"}

// Word is the status as files write it: "" for not ticked.
func (s Status) Word() string { return statusWords[s] }

func (s Status) String() string {
	if s == 0 {
		return engine.Status(0).String()
	}
	return s.Word()
}

// Finished reports whether the status is success or failure.
func (s Status) Finished() bool { return s == Success || s == Failure }

// Opposite swaps success and failure.
func (s Status) Opposite() Status {
	if s.Finished() {
		return Success + Failure - s
	}
	return s
}

// StatusOf is success if ok, and failure if not.
func StatusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}

// ParseStatus reads a status in any letter case. It returns 0 for any other word.
func ParseStatus(word string) Status {
	word = source.Fold(strings.TrimSpace(word))
	for status, known := range statusWords {
		if word == known {
			return Status(status)
		}
	}
	return 0
}

// Outcomes is a set of the things that can become of a node.
type Outcomes uint8

// The outcomes. Coverage counts all but CanSkip.
const (
	CanSucceed Outcomes = 1 << Success
	CanFail    Outcomes = 1 << Failure
	CanRun     Outcomes = 1 << Running
	CanSkip    Outcomes = 1 << Skipped
	CanHalt    Outcomes = CanSkip << 1
)

// AnyAnswer is all that a script or Go code can answer.
const AnyAnswer = CanSucceed | CanFail | CanRun

// Outcome is the set of just this status.
func (s Status) Outcome() Outcomes { return 1 << s &^ 1 }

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
