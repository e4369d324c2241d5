package engine

import (
	"bytes"
	"crypto/sha256"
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
//	if the tree has a chance or custom node: the generator's two words
//	for each custom node, its state and its lasting memory: 0, or 1 + a length and the bytes (see memory_encode.go)
//	a CRC-32 (IEEE, little-endian) of all the above
//
// Numbers are varints. Version 2 is the same, but some memory is in its exact form.
// It is written only then, so that a release which knows only version 1 reads all that it can.
const (
	snapshotMagic = "RHBT"
	plainVersion  = 1
	exactVersion  = 2
	pcgPrefix     = "pcg:"
)

// Errors of [Agent.UnmarshalBinary].
var (
	ErrDamagedSnapshot = errors.New("engine: the snapshot is damaged")
	ErrOtherTree       = errors.New("engine: the snapshot is of another tree")
)

// Clone returns an independent copy of the agent, without its observer and
// interceptor. It fails inside a tick, and for custom memory that holds
// pointers and cannot be saved (see [State]).
func (a *Agent[C]) Clone() (*Agent[C], error) {
	if a.flags&busy != 0 {
		return nil, errors.New("engine: an agent cannot be cloned inside its own tick")
	}
	clone := a.tree.NewAgent()
	copy(clone.mem, a.mem)
	clone.now, clone.stamp = a.now, a.stamp
	if a.tree.random {
		clone.extra.pcg = a.extra.pcg
	}
	for nth, i := range a.tree.customs {
		state, stateErr := cloneMemory(a.extra.memories[nth].state)
		lasting, lastingErr := cloneMemory(a.extra.memories[nth].lasting)
		if err := errors.Join(stateErr, lastingErr); err != nil {
			return nil, a.memoryError(i, "cloned", err)
		}
		clone.extra.memories[nth] = customMemory{state, lasting}
	}
	return clone, nil
}

func (a *Agent[C]) memoryError(i int32, verb string, err error) error {
	return fmt.Errorf("engine: the memory of %s (%s) cannot be %s: %w", a.tree.Path(int(i)), a.tree.nodes[i].def.label(), verb, err)
}

// MarshalBinary saves the agent: running nodes, timers, cooldowns, the trace,
// the generator and custom nodes' memory. Later releases can restore it.
func (a *Agent[C]) MarshalBinary() ([]byte, error) {
	if a.flags&busy != 0 {
		return nil, errors.New("engine: an agent cannot be saved inside its own tick")
	}
	id := a.tree.fingerprint()
	out := append(append([]byte(snapshotMagic), plainVersion), id[:]...)
	out = a.appendProgress(binary.AppendVarint(out, int64(a.now)), a.now, false)
	for i := range a.tree.nodes {
		if n := &a.tree.nodes[i]; !n.junction && a.answer(n) != 0 {
			out = append(binary.AppendUvarint(out, uint64(i)+1), byte(a.answer(n)))
		}
	}
	out = append(out, 0)
	if a.tree.random {
		state, _ := a.extra.pcg.MarshalBinary() // it cannot fail
		out = append(out, state[len(pcgPrefix):]...)
	}
	for nth, i := range a.tree.customs {
		for _, memory := range []any{a.extra.memories[nth].state, a.extra.memories[nth].lasting} {
			if memory == nil {
				out = append(out, 0)
				continue
			}
			saved, err := encodeMemory(memory)
			if err != nil {
				return nil, a.memoryError(i, "saved", err)
			}
			if saved.isExact() {
				out[len(snapshotMagic)] = exactVersion
			}
			out = append(binary.AppendUvarint(out, uint64(len(saved))+1), saved...)
		}
	}
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)), nil
}

// UnmarshalBinary restores a saved agent of the same tree, calling no hook.
// Timers hold the times they were given, so the game's clock must be restored
// too. After an error the agent is untouched.
func (a *Agent[C]) UnmarshalBinary(data []byte) error {
	switch {
	case a.tree == nil:
		return errors.New("engine: restore into an agent made by Tree.NewAgent")
	case a.flags&busy != 0:
		return errors.New("engine: an agent cannot be restored inside its own tick")
	}
	body, err := a.tree.openSnapshot(data)
	if err != nil {
		return err
	}
	loaded, in := a.tree.NewAgent(), reader{data: body}
	if loaded.readSnapshot(&in); !in.complete() {
		return ErrDamagedSnapshot
	}
	a.mem, a.now, a.stamp = loaded.mem, loaded.now, loaded.stamp
	if a.tree.random {
		a.extra.pcg, a.extra.memories = loaded.extra.pcg, loaded.extra.memories
	}
	a.reopen()
	return nil
}

// openSnapshot checks the envelope and returns what is inside.
func (t *Tree[C]) openSnapshot(data []byte) ([]byte, error) {
	const header = len(snapshotMagic) + 1 + len(fingerprint{})
	end := len(data) - crc32.Size
	if end < header || !bytes.HasPrefix(data, []byte(snapshotMagic)) ||
		crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, ErrDamagedSnapshot
	}
	if version := data[len(snapshotMagic)]; version != plainVersion && version != exactVersion {
		const text = "engine: the snapshot has version %d, and this release reads up to version %d"
		return nil, fmt.Errorf(text, version, exactVersion)
	}
	if fingerprint(data[len(snapshotMagic)+1:]) != t.fingerprint() {
		return nil, ErrOtherTree
	}
	return data[header:end], nil
}

func (a *Agent[C]) readSnapshot(in *reader) {
	a.now = time.Duration(in.int())
	a.readProgress(in)
	for next := in.upTo(uint64(a.tree.Len())); next != 0; next = in.upTo(uint64(a.tree.Len())) {
		n, status := &a.tree.nodes[next-1], Status(in.upTo(uint64(Running)))
		if !in.need(!n.junction && status.valid() && (status == Running || !a.stopRuns(n))) {
			return
		}
		mark := a.stamp | uint32(status)
		if !a.stopRuns(n) {
			mark |= markHalted
		}
		a.mem[n.mark] = mark
	}
	if !a.tree.random {
		return
	}
	in.need(a.extra.pcg.UnmarshalBinary(append([]byte(pcgPrefix), in.bytes(16)...)) == nil)
	for nth, i := range a.tree.customs {
		memory := &a.extra.memories[nth]
		for _, part := range []*any{&memory.state, &memory.lasting} {
			if size := in.upTo(math.MaxInt32); size > 0 {
				*part = savedMemory(slices.Clone(in.bytes(size - 1)))
			}
		}
		in.need(memory.state == nil || a.stopRuns(&a.tree.nodes[i]))
	}
}

// fingerprint identifies a tree by its types, names and values. It is part of
// the snapshot format, so what it covers must never change.
type fingerprint [16]byte

func (t *Tree[C]) computeFingerprint() fingerprint {
	hash := sha256.New()
	for i := range t.nodes {
		d := t.nodes[i].def
		times, cleanup := d.times, ""
		if times == Forever {
			times = -1 // the same on 32-bit machines
		}
		if d.cleanup != nil {
			cleanup = d.cleanup.name
		}
		count := len(d.children)
		_, _ = fmt.Fprintf(hash, "%x,%x,%x,%d,%d,%d,%d,%d,%x,%t;", d.typeName(), d.name, cleanup, count,
			int64(d.duration), times, min(d.succeed, count), min(d.fail, count), math.Float64bits(d.p), d.haltFirst)
	}
	return fingerprint(hash.Sum(nil))
}
