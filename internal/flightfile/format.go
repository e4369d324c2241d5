// Package flightfile is the file that a flight recorder writes. It needs only the standard library.
//
// Version 1 is "RHFR", the version as one byte, and then blocks:
//
//	block = the length of its body (4 bytes), a CRC-32 of that length, the body, a CRC-32 of the body
//
// Those numbers are little-endian, and the checksums are IEEE's. The first body is the [Header], as JSON.
// Each later one is some whole beats:
//
//	beat   = reset | halt | tick, time, values, events | like the last tick, time, values
//	time   = how much later it is than the last tick, as a signed varint
//	values = for each that has changed: 1 + its index, and the value; then 0
//	value  = the 8 bytes of a float64, which is 0 or 1 for a bool; or a text's length and bytes
//	events = their length in bytes, and for each: 16 times its node + its [probe.EventKind]
//
// All other numbers are unsigned varints. The first word of a beat is its [BeatKind]. An empty block ends the file.
package flightfile

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// Magic begins every file.
const Magic = "RHFR"

const version = 1

// Header is all that a file has beside its beats.
type Header struct {
	// Tree is the tree as data, with one spec for each node.
	Tree json.RawMessage `json:"tree"`
	// Conditions lists the custom leaves that are conditions.
	Conditions []int `json:"conditions,omitempty"`
	// Customs lists the nodes that follow a rule of the user's own.
	Customs []int      `json:"customs,omitempty"`
	Values  []Variable `json:"values,omitempty"`
	// Now is the time of the last tick before the first beat, and Start what the nodes remembered then.
	Now   time.Duration `json:"now"`
	Start []NodeState   `json:"start,omitempty"`
}

// NodeState is a [probe.NodeState] whose Since is always known.
type NodeState struct {
	Node      int           `json:"node"`
	Runs      bool          `json:"runs,omitempty"`
	Since     time.Duration `json:"since,omitempty"`
	HasTimer  bool          `json:"timer,omitempty"`
	Passes    int64         `json:"passes,omitempty"`
	Finished  uint8         `json:"finished,omitempty"`
	Cools     bool          `json:"cools,omitempty"`
	CoolsFrom time.Duration `json:"cools_from,omitempty"`
}

// Variable is a value that the user has named.
type Variable struct {
	Name string `json:"name"`
	Type Type   `json:"type"`
}

// Type is that of a variable.
type Type string

// The types.
const (
	Number Type = "number"
	Bool   Type = "bool"
	Text   Type = "text"
)

// Value is a text, or else a number or a bool.
type Value struct {
	Text   string
	Number float64
}

// Equals is true of two NaNs.
func (v Value) Equals(other Value) bool {
	return math.Float64bits(v.Number) == math.Float64bits(other.Number) && v.Text == other.Text
}

// BeatKind says what the agent was told to do.
type BeatKind byte

// The kinds.
const (
	Tick BeatKind = iota + 1
	// TickAlike is a tick with the events of the last. A reader gives it as a Tick.
	TickAlike
	Reset
	Halt
)

// EndOfValues follows the values of a tick.
const EndOfValues = 0

// eventKinds is how many kinds of event there is room for.
const eventKinds = 16

// AppendTickStart appends what comes before the values of a tick.
func AppendTickStart(dst []byte, kind BeatKind, later time.Duration) []byte {
	return binary.AppendVarint(append(dst, byte(kind)), int64(later))
}

// AppendValue appends the new value of a variable.
func AppendValue(dst []byte, index int, of Type, value Value) []byte {
	dst = binary.AppendUvarint(dst, uint64(index)+1)
	if of == Text {
		return append(binary.AppendUvarint(dst, uint64(len(value.Text))), value.Text...)
	}
	return binary.LittleEndian.AppendUint64(dst, math.Float64bits(value.Number))
}

// AppendEvent appends one event to those of a tick.
func AppendEvent(dst []byte, kind probe.EventKind, node int) []byte {
	return binary.AppendUvarint(dst, uint64(node)*eventKinds+uint64(kind))
}

// AppendEvents appends all the events of a tick to its beat.
func AppendEvents(dst, events []byte) []byte {
	return append(binary.AppendUvarint(dst, uint64(len(events))), events...)
}

// Encode returns a whole file. Each body is some beats.
func Encode(header Header, bodies [][]byte) ([]byte, error) {
	text, err := json.Marshal(header)
	if err != nil {
		return nil, err
	}
	file := appendBlock(append([]byte(Magic), version), text)
	for _, body := range bodies {
		if len(body) > 0 {
			file = appendBlock(file, body)
		}
	}
	return appendBlock(file, nil), nil
}

func appendBlock(dst, body []byte) []byte {
	length := binary.LittleEndian.AppendUint32(nil, uint32(len(body)))
	return appendChecked(appendChecked(dst, length), body)
}

func appendChecked(dst, data []byte) []byte {
	return binary.LittleEndian.AppendUint32(append(dst, data...), crc32.ChecksumIEEE(data))
}
