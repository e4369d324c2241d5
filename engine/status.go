package engine

import "strconv"

// Status is a node's answer to a tick. The zero Status means "not ticked".
type Status uint8

// The answers a node can give.
const (
	Success Status = iota + 1
	Failure
	Running
)

const notTicked Status = 0

// String returns "success", "failure" or "running", and "·" for the zero Status.
func (s Status) String() string {
	switch s {
	case notTicked:
		return "·"
	case Success:
		return "success"
	case Failure:
		return "failure"
	case Running:
		return "running"
	}
	return "Status(" + strconv.Itoa(int(s)) + ")"
}

// valid reports whether s is an answer that a node can give.
func (s Status) valid() bool { return Success <= s && s <= Running }

func statusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}
