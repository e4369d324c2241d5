package engine

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
	"time"
)

// A snapshot, version 1, is:
//
//	"RHBT", the version, the tree's fingerprint (16 bytes), the time of the last tick
//	the progress (see progress.go)
//	the trace: for each stop that answered, 1 + its index and its status; then 0
//	if the tree has a chance, randomSelector or custom node: the generator's two words
//	for each custom node, its state and its lasting memory: 0, or 1 + a length and the bytes (see memory_encode.go)
//	a CRC-32 (IEEE, little-endian) of all the above
//
// Numbers are varints. Version 2 is the same, but some memory is in its exact form.
// It is written only then, so that a release which knows only version 1 reads all that it can.
const (
	snapshotMagic = "RHBT"
	plainVersion  = 1
	exactVersion  = 2

	versionOffset     = len(snapshotMagic)
	fingerprintOffset = versionOffset + 1
	headerSize        = fingerprintOffset + len(fingerprint{})

	endOfTrace = 0
	noMemory   = 0

	// A PCG marshals as this prefix, which snapshots leave out, and then its state.
	pcgPrefix    = "pcg:"
	pcgStateSize = 16
)

// Errors of [Agent.UnmarshalBinary].
var (
	ErrDamagedSnapshot = errors.New("engine: the snapshot is damaged")
	ErrOtherTree       = errors.New("engine: the snapshot is of another tree")
)

// MarshalBinary saves the agent: running nodes, timers, cooldowns, the trace,
// the generator and custom nodes' memory. Later releases can restore it.
func (a *Agent[C]) MarshalBinary() ([]byte, error) {
	if a.flags.has(busy) {
		return nil, errors.New("engine: an agent cannot be saved inside its own tick")
	}
	treeID := a.tree.fingerprint()
	out := append([]byte(snapshotMagic), plainVersion)
	out = append(out, treeID[:]...)
	out = binary.AppendVarint(out, int64(a.now))
	out = a.appendProgress(out, a.now, forSnapshot)
	out = a.appendAnswers(out)
	if a.tree.rolls {
		state, _ := a.extra.pcg.MarshalBinary() // it cannot fail
		out = append(out, state[len(pcgPrefix):]...)
	}
	out, anyExact, err := a.appendCustomMemories(out)
	if err != nil {
		return nil, err
	}
	if anyExact {
		out[versionOffset] = exactVersion
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)), nil
}

// appendAnswers appends the trace.
func (a *Agent[C]) appendAnswers(out []byte) []byte {
	for i := range a.tree.nodes {
		n := &a.tree.nodes[i]
		if n.junction || a.lastAnswer(n) == notTicked {
			continue
		}
		out = binary.AppendUvarint(out, uint64(i)+1)
		out = append(out, byte(a.lastAnswer(n)))
	}
	return append(out, endOfTrace)
}

// appendCustomMemories also reports whether any memory is in its exact form.
func (a *Agent[C]) appendCustomMemories(out []byte) (_ []byte, anyExact bool, _ error) {
	for nth, i := range a.tree.customs {
		longer, isExact, err := appendMemory(out, a.extra.memories[nth])
		if err != nil {
			return nil, false, a.memoryError(i, "saved", err)
		}
		out = longer
		anyExact = anyExact || isExact
	}
	return out, anyExact, nil
}

// appendMemory is appendCustomMemories for one node.
func appendMemory(out []byte, memory customMemory) (_ []byte, anyExact bool, _ error) {
	for _, part := range []any{memory.state, memory.lasting} {
		if part == nil {
			out = append(out, noMemory)
			continue
		}
		saved, err := encodeMemory(part)
		if err != nil {
			return nil, false, err
		}
		anyExact = anyExact || saved.isExact()
		out = binary.AppendUvarint(out, uint64(len(saved))+1)
		out = append(out, saved...)
	}
	return out, anyExact, nil
}

// UnmarshalBinary restores a saved agent of the same tree, calling no hook.
// Timers keep the times they were given, so the game's clock must be restored
// too. After an error the agent is untouched.
//
// It also reads what [Agent.MarshalMovable] saved. For an edited tree, use [Agent.UnmarshalMovable].
func (a *Agent[C]) UnmarshalBinary(data []byte) error {
	if err := a.checkRestorable(); err != nil {
		return err
	}
	parts, err := splitMovable(data)
	if err != nil {
		return err
	}
	body, err := a.tree.snapshotBody(parts.snapshot)
	if err != nil {
		return err
	}
	loaded, err := a.tree.readAgent(body)
	if err != nil {
		return err
	}
	loaded.spareSeed = cmp.Or(parts.spareSeed, a.spareSeed)
	a.adopt(loaded)
	return nil
}

func (a *Agent[C]) checkRestorable() error {
	switch {
	case a.tree == nil:
		return errors.New("engine: restore into an agent made by Tree.NewAgent")
	case a.flags.has(busy):
		return errors.New("engine: an agent cannot be restored inside its own tick")
	default:
		return nil
	}
}

// readAgent makes an agent of a snapshot's body.
func (t *Tree[C]) readAgent(body []byte) (*Agent[C], error) {
	loaded := t.NewAgent()
	in := byteReader{data: body}
	loaded.readSnapshotBody(&in)
	if !in.complete() {
		return nil, ErrDamagedSnapshot
	}
	return loaded, nil
}

// snapshotBody checks a snapshot's header and checksum, and returns what lies between them.
func (t *Tree[C]) snapshotBody(data []byte) ([]byte, error) {
	end := len(data) - crc32.Size
	if end < headerSize || !bytes.HasPrefix(data, []byte(snapshotMagic)) {
		return nil, ErrDamagedSnapshot
	}
	if crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, ErrDamagedSnapshot
	}
	if version := data[versionOffset]; version != plainVersion && version != exactVersion {
		const text = "engine: the snapshot has version %d, and this release reads up to version %d"
		return nil, fmt.Errorf(text, version, exactVersion)
	}
	if fingerprint(data[fingerprintOffset:headerSize]) != t.fingerprint() {
		return nil, ErrOtherTree
	}
	return data[headerSize:end], nil
}

// readSnapshotBody fills in a new agent.
func (a *Agent[C]) readSnapshotBody(in *byteReader) {
	a.now = time.Duration(in.varint())
	a.readProgress(in)
	a.readAnswers(in)
	if a.tree.rolls {
		state := append([]byte(pcgPrefix), in.bytes(pcgStateSize)...)
		err := a.extra.pcg.UnmarshalBinary(state)
		in.require(err == nil)
	}
	for nth, i := range a.tree.customs {
		memory := &a.extra.memories[nth]
		memory.state = readMemoryPart(in)
		memory.lasting = readMemoryPart(in)
		in.require(memory.state == nil || a.stopRuns(&a.tree.nodes[i]))
	}
}

// readAnswers reads the trace into the marks. The progress has marked the running stops already.
func (a *Agent[C]) readAnswers(in *byteReader) {
	for {
		indexPlusOne := in.uvarintUpTo(uint64(a.tree.Len()))
		if indexPlusOne == endOfTrace {
			return
		}
		n := &a.tree.nodes[indexPlusOne-1]
		status := Status(in.uvarintUpTo(uint64(Running)))
		in.require(!n.junction && status.valid())
		if in.bad {
			return
		}
		mark := a.stamp | uint32(status)
		if a.stopRuns(n) {
			in.require(status == Running)
		} else {
			mark |= markHalted
		}
		a.mem[n.mark] = mark
	}
}

// readMemoryPart returns a part of a customMemory: nil or a savedMemory.
func readMemoryPart(in *byteReader) any {
	sizePlusOne := in.uvarintUpTo(math.MaxInt32)
	if sizePlusOne == noMemory {
		return nil
	}
	return savedMemory(slices.Clone(in.bytes(sizePlusOne - 1)))
}
