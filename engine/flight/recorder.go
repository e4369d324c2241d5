package flight

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/atomicfile"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/probe"
)

// Options say how much a recorder keeps. It keeps at least that, and up to a quarter more.
type Options struct {
	// Ticks and Time both apply, if both are given. With neither it keeps 1,000 ticks.
	Ticks int
	Time  time.Duration
	// MaxBytes wins over them, and is 4 MiB by default. A tick that is like the last takes about 6 bytes.
	MaxBytes int
}

// Recorder keeps the latest ticks of one agent. Use it on the goroutine that ticks the agent, or under the same lock.
//
// It forgets them all when the agent is restored from a snapshot or moved to another tree.
type Recorder[C any] struct {
	tape *tape[C]
}

// Attach starts to record an agent, in place of any earlier recorder. It panics inside a tick.
func Attach[C any](agent *engine.Agent[C], options Options, values ...Value[C]) *Recorder[C] {
	t := &tape[C]{agent: agent, probed: probe.Open(agent).(probe.Taped[C]), values: slices.Clone(values)}
	t.ring = newRing(options)
	t.this.events = t.fewEvents[0][:0]
	t.before.events = t.fewEvents[1][:0]
	t.probed.SetTape(t)
	t.Replaced()
	return &Recorder[C]{tape: t}
}

// Detach ends the recording, which can still be saved. It panics inside a tick.
func (r *Recorder[C]) Detach() {
	if current := r.tape.probed.SetTape(nil); current != r.tape {
		r.tape.probed.SetTape(current)
	}
}

// Save writes the recording to a file, in one step. It replaces any file of that name. See [Recorder.WriteTo].
func (r *Recorder[C]) Save(path string) error {
	var file bytes.Buffer
	if _, err := r.WriteTo(&file); err != nil {
		return err
	}
	return atomicfile.Replace(path, file.Bytes())
}

// WriteTo writes the recording, which goes on. Later releases can read it.
// Inside a tick it leaves that tick out. After a panic it has the tick that panicked.
func (r *Recorder[C]) WriteTo(w io.Writer) (int64, error) {
	header, err := r.header()
	var file []byte
	if err == nil {
		file, err = flightfile.Encode(header, r.tape.ring.bodies())
	}
	if err != nil {
		return 0, fmt.Errorf("flight: %w", err)
	}
	written, err := w.Write(file)
	return int64(written), err
}

func (r *Recorder[C]) header() (flightfile.Header, error) {
	t := r.tape
	oldest := t.ring.segments()[0]
	header := flightfile.Header{Now: oldest.now}
	for _, state := range oldest.start {
		header.Start = append(header.Start, flightfile.NodeState(state))
	}
	for _, value := range t.values {
		header.Values = append(header.Values, value.variable)
	}
	for node := range t.tree.Len() {
		info := t.tree.Node(node)
		if info.Custom {
			header.Customs = append(header.Customs, node)
		}
		if info.Custom && info.Condition {
			header.Conditions = append(header.Conditions, node)
		}
	}
	var err error
	header.Tree, err = json.Marshal(t.tree.NodeSpecs()[0])
	return header, err
}

// TraceLine is one node of the agent's last tick.
type TraceLine struct {
	engine.TraceLine
	// Since is the time of the tick in which it started, if it is running. For a node that was
	// running before the recording began, it is the time of the agent's last tick before that.
	Since time.Duration
}

// AppendTrace appends the agent's trace to dst, and says since when each node has been running.
// The times are of no use after [Recorder.Detach].
func (r *Recorder[C]) AppendTrace(dst []TraceLine) []TraceLine {
	t := r.tape
	t.trace = t.agent.AppendTrace(t.trace[:0])
	for node, line := range t.trace {
		dst = append(dst, TraceLine{TraceLine: line})
		if line.Running && node < len(t.since) {
			dst[len(dst)-1].Since = t.since[node]
		}
	}
	return dst
}
