// Package replay turns a recorded run into a scenario file and its tree, for 'rehearse replay'.
//
// It works in three steps:
//
//  1. It writes the log's tree as a file that the plain command can load. A node of the user's own gets a stand-in.
//  2. It follows the log: it ticks that tree, answers each leaf as the log did, and holds all else to the log.
//     That gives the beats of the run, or the place where the tree's rules and the log part. If a stand-in may
//     be to blame, it begins again with another.
//  3. It writes the beats as a short scenario, and plays that to see that it gives the same run.
//
// The first two are in flight*.go for a flight recorder's file, and in robot*.go for a .btlog.
package replay

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/rehearse/rehearse/internal/btlog"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/history"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// MaxSize is the largest log that is read, in bytes.
const MaxSize = 256 << 20

// Options say what to make of a log.
type Options struct {
	// Name is the stem of the files' names.
	Name string
	// From and To pick a stretch, by the log's clock. A negative one counts from the end.
	From, To *time.Duration
	// Dt is the time between a robot's ticks, or 0 to infer it.
	Dt time.Duration
}

// Replay is what was made of a log.
type Replay struct {
	Files []File // the tree, the scenario file, and any golden
	// Scenario plays the run, up to any Parting. It is nil if that leaves nothing to play.
	Scenario *scenario.Scenario
	Tree     *shape.Tree
	// First and Last are the times of the scenario's stretch.
	First, Last time.Duration
	// Notes says what was inferred or left out, a sentence at a time.
	Notes   []string
	Parting *Parting
}

// File is one to write. Its path has slashes, and is relative to the folder of them all.
type File struct{ Path, Text string }

// Parting is where the tree's rules cannot give what the log has.
type Parting struct {
	Pos     source.Pos
	Time    time.Duration
	Message string
	// Frames is the log around it, as it was recorded, and Frame the index of the one that it is in.
	Frames []history.Frame
	Frame  int

	nodes []int // those that may be to blame, the likeliest two first
}

// Read makes a replay of the bytes of a log.
func Read(data []byte, options Options) (*Replay, error) {
	var followed *run
	var err error
	switch {
	case len(data) > MaxSize:
		err = fmt.Errorf("it is larger than the limit of %d MiB", MaxSize>>20)
	case len(data) == 0:
		err = errors.New("it is empty")
	case beginsLike(data, flightfile.Magic):
		followed, err = followFlight(data, options)
	case beginsLike(data, btlog.Magic):
		followed, err = followRobot(data, options)
	default:
		err = errors.New("it is neither a flight recorder's file nor a .btlog of BehaviorTree.CPP 4")
	}
	if err != nil {
		return nil, err
	}
	if followed.parting == nil && len(followed.beats) == followed.leadIn {
		if options.From != nil || options.To != nil {
			return nil, errNoTickInStretch
		}
		return nil, errNoTick
	}
	return followed.write()
}

var (
	errNoTick          = errors.New("it has no whole tick")
	errNoTickInStretch = errors.New("it has no whole tick from --from to --to")
)

// beginsLike is also true of a file that is cut short within the text.
func beginsLike(data []byte, magic string) bool {
	return bytes.HasPrefix(data, []byte(magic)) || bytes.HasPrefix([]byte(magic), data)
}

// stretch is a span of a log's clock, with both its ends.
type stretch struct{ from, to time.Duration }

// stretchOf takes the times of a log's first and last ticks.
func (o Options) stretchOf(first, last time.Duration) (stretch, error) {
	timeOf := func(given *time.Duration) time.Duration {
		if *given < 0 {
			return last + *given
		}
		return *given
	}
	s := stretch{from: timeOf(cmp.Or(o.From, &first)), to: timeOf(cmp.Or(o.To, &last))}
	if s.from > min(s.to, last) || s.to < first {
		return s, fmt.Errorf("--from and --to leave nothing of it: it goes from %v to %v", first, last)
	}
	return s, nil
}
