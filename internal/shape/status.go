package shape

import (
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/source"
)

// Status is the engine's status, plus BehaviorTree.CPP's skipped. Zero means "not ticked".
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
	switch s {
	case Success:
		return Failure
	case Failure:
		return Success
	default:
		return s
	}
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
