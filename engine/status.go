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

// String returns "success", "failure" or "running", and "·" for the zero Status.
func (s Status) String() string {
	switch s {
	case 0:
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

func (s Status) valid() bool { return s-Success <= Running-Success }

func statusOf(ok bool) Status {
	if ok {
		return Success
	}
	return Failure
}
