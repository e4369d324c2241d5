package flightfile

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/probe"
)

// Limits on a file.
const (
	MaxBeats  = 5_000_000
	MaxValues = 1_000
)

// File is one that has been read. Its nodes' numbers have not been checked against its tree.
type File struct {
	Header
	Beats []Beat
	// IsCut says that its end is missing.
	IsCut bool
}

// Beat is a tick, a reset or a halt.
type Beat struct {
	Kind    BeatKind
	Now     time.Duration // for a reset, that of the last tick
	Changes []Change
	Events  []Event // ticks that are alike share them
}

// Change is a variable's new value, as it was just before a tick.
type Change struct {
	Variable int
	Value
}

// Event is something that happened to a node.
type Event struct {
	Kind probe.EventKind
	Node int32
}

var (
	errCut = errors.New("the recording is cut short before its first tick")
	// errShort says that the bytes end within a beat.
	errShort = errors.New("a tick is cut short")
)

// Read reads a file as far as it goes.
func Read(data []byte) (*File, error) {
	const headSize = len(Magic) + 1
	switch {
	case len(data) < headSize || !bytes.HasPrefix(data, []byte(Magic)):
		return nil, errCut
	case data[len(Magic)] != version:
		const text = "the recording has version %d, and this release reads version %d"
		return nil, fmt.Errorf(text, data[len(Magic)], version)
	}
	r := reader{data: data, at: headSize}
	if err := r.readHeader(); err != nil {
		return nil, err
	}
	for !r.IsCut {
		start := r.at
		body, err := r.block()
		if err == nil && len(body) == 0 {
			break
		}
		if err == nil {
			err = r.readBeats(body)
		}
		if err != nil {
			return nil, damaged(start, err)
		}
	}
	return &r.File, nil
}

func damaged(at int, err error) error {
	return fmt.Errorf("the recording is damaged in the block at byte %d: %w", at, err)
}

type reader struct {
	File
	data []byte
	at   int

	// Of the beats.
	body   []byte
	err    error
	now    time.Duration
	events []Event
}

func (r *reader) readHeader() error {
	start := r.at
	text, err := r.block()
	if r.IsCut {
		return errCut
	}
	if err == nil {
		err = json.Unmarshal(text, &r.Header)
	}
	isUnknown := func(v Variable) bool { return v.Type != Number && v.Type != Bool && v.Type != Text }
	if err == nil && slices.ContainsFunc(r.Values, isUnknown) {
		err = errors.New("a value has an unknown type")
	}
	if err != nil {
		return damaged(start, err)
	}
	if len(r.Values) > MaxValues {
		return fmt.Errorf("the recording has more than the limit of %d values", MaxValues)
	}
	r.now = r.Now
	return nil
}

// block returns the next body, or as much of it as there is.
func (r *reader) block() ([]byte, error) {
	const lengthSize = 4
	length, err := r.checked(lengthSize)
	if err != nil || r.IsCut {
		return nil, err
	}
	return r.checked(int64(binary.LittleEndian.Uint32(length)))
}

// checked reads some bytes and their checksum. At the end of the file it returns what there is, unchecked.
func (r *reader) checked(size int64) ([]byte, error) {
	rest := r.data[r.at:]
	if int64(len(rest)) < size+crc32.Size {
		r.IsCut = true
		return rest[:min(size, int64(len(rest)))], nil
	}
	r.at += int(size) + crc32.Size
	if crc32.ChecksumIEEE(rest[:size]) != binary.LittleEndian.Uint32(rest[size:]) {
		return nil, errors.New("its checksum is wrong")
	}
	return rest[:size], nil
}

func (r *reader) readBeats(body []byte) error {
	for r.body = body; len(r.body) > 0; {
		beat := r.beat()
		switch {
		case r.IsCut && errors.Is(r.err, errShort):
			return nil
		case r.err != nil:
			return r.err
		case len(r.Beats) == MaxBeats:
			return fmt.Errorf("it has more than the limit of %d ticks", MaxBeats)
		}
		r.Beats = append(r.Beats, beat)
	}
	return nil
}

func (r *reader) beat() Beat {
	kind := BeatKind(r.bytes(1)[0])
	switch kind {
	case Reset, Halt:
		return Beat{Kind: kind, Now: r.now}
	case Tick, TickAlike:
	default:
		r.fail(fmt.Errorf("a beat has the unknown kind %d", kind))
	}
	later, size := binary.Varint(r.body)
	r.skipVarint(size)
	r.now += time.Duration(later)
	beat := Beat{Kind: Tick, Now: r.now, Changes: r.changes()}
	if kind == Tick {
		r.readEvents()
	}
	beat.Events = r.events
	return beat
}

func (r *reader) changes() (changes []Change) {
	for number := r.uvarint(); number != EndOfValues && r.err == nil; number = r.uvarint() {
		if number > uint64(len(r.Values)) {
			r.fail(errors.New("a tick has a value with no name"))
			break
		}
		change := Change{Variable: int(number) - 1}
		if r.Values[change.Variable].Type == Text {
			change.Text = string(r.bytes(r.uvarint()))
		} else if bits := r.bytes(8); r.err == nil {
			change.Number = math.Float64frombits(binary.LittleEndian.Uint64(bits))
		}
		changes = append(changes, change)
	}
	return changes
}

func (r *reader) readEvents() {
	r.events = nil
	for rest := r.bytes(r.uvarint()); len(rest) > 0; {
		word, size := binary.Uvarint(rest)
		kind := probe.EventKind(word % eventKinds)
		if size <= 0 || kind > probe.Panicked || word/eventKinds > math.MaxInt32 {
			r.fail(errors.New("a tick has an unknown event"))
			return
		}
		r.events = append(r.events, Event{Kind: kind, Node: int32(word / eventKinds)})
		rest = rest[size:]
	}
}

func (r *reader) uvarint() uint64 {
	number, size := binary.Uvarint(r.body)
	r.skipVarint(size)
	return number
}

// skipVarint takes a size as package binary gives it.
func (r *reader) skipVarint(size int) {
	switch {
	case size == 0:
		r.fail(errShort)
	case size < 0:
		r.fail(errors.New("a number is too long"))
	default:
		r.body = r.body[size:]
	}
}

// bytes returns nil if there are not so many.
func (r *reader) bytes(count uint64) []byte {
	if count > uint64(len(r.body)) {
		r.fail(errShort)
		return nil
	}
	taken := r.body[:count]
	r.body = r.body[count:]
	return taken
}

// fail keeps the first error.
func (r *reader) fail(err error) {
	if r.err == nil {
		r.err = err
	}
}
