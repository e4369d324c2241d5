package flight

import (
	"cmp"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// fullSegments is how many segments together hold what the options ask for. One more is being filled.
const fullSegments = 4

// ring is the memory of a recorder. It forgets a whole segment at a time, as a replay needs the state to start from.
type ring struct {
	// A segment is full once it has both the ticks and the time, or else the bytes.
	ticks, bytes int
	time         time.Duration
	current      segment
	// full has the oldest first. Only the last so many are in use.
	full [fullSegments]segment
	used int
}

// segment is some beats, and the state that they began in.
type segment struct {
	beats     []byte
	ticks     int
	firstTick time.Duration

	now   time.Duration // of the last tick before it
	start []probe.NodeState
}

func newRing(options Options) ring {
	const usualTicks, usualBytes, bytesPerTick = 1000, 4 << 20, 12
	if options.Ticks <= 0 && options.Time <= 0 {
		options.Ticks = usualTicks
	}
	r := ring{ticks: (options.Ticks-1)/fullSegments + 1, time: options.Time / fullSegments}
	r.bytes = cmp.Or(max(0, options.MaxBytes), usualBytes) / (fullSegments + 1)
	likelyBytes := max(0, min(r.ticks, r.bytes/bytesPerTick)) * bytesPerTick
	r.current.beats = make([]byte, 0, likelyBytes)
	for i := range r.full {
		r.full[i].beats = make([]byte, 0, likelyBytes)
	}
	return r
}

// isFull reports whether a tick at some time belongs in a new segment.
func (r *ring) isFull(now time.Duration) bool {
	s := &r.current
	hasTime := r.time <= 0 || now-s.firstTick > r.time
	return s.ticks > 0 && (len(s.beats) >= r.bytes || s.ticks >= r.ticks && hasTime)
}

// begin starts a segment, in the memory of the oldest.
func (r *ring) begin(now time.Duration) {
	oldest := r.full[0]
	copy(r.full[:], r.full[1:])
	r.full[fullSegments-1] = r.current
	r.used = min(r.used+1, fullSegments)
	r.current = segment{now: now, start: oldest.start[:0], beats: oldest.beats[:0]}
}

// forget starts the only segment.
func (r *ring) forget(now time.Duration) {
	r.begin(now)
	r.used = 0
}

// segments returns those in use, the oldest first.
func (r *ring) segments() []segment {
	return append(slices.Clone(r.full[fullSegments-r.used:]), r.current)
}

func (r *ring) bodies() (bodies [][]byte) {
	for _, s := range r.segments() {
		bodies = append(bodies, s.beats)
	}
	return bodies
}
