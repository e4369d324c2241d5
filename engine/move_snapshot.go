package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
)

// A movable snapshot, version 1, is:
//
//	"RHBM", the version
//	for each node, depth first: the name of its built-in type, its custom type, the name of its code and its own
//	  name, each as a length and the bytes; a hash of its values; 1 if its children are a list, or else 0;
//	  the number of its children
//	if no node rolls: the agent's spare seed, or 0 if it has none
//	a whole snapshot (see snapshot.go)
//	a CRC-32 (IEEE, little-endian) of all the above
//
// Numbers are varints.
const (
	movableMagic   = "RHBM"
	movableVersion = 1

	movableHeaderSize = len(movableMagic) + 1
)

// MarshalMovable saves the agent as [Agent.MarshalBinary] does, and with it an
// outline of its tree, so that [Agent.UnmarshalMovable] can open it on an edited tree.
func (a *Agent[C]) MarshalMovable() ([]byte, error) {
	snapshot, err := a.MarshalBinary()
	if err != nil {
		return nil, err
	}
	out := append([]byte(movableMagic), movableVersion)
	out = a.tree.outline().appendTo(out)
	if !a.tree.rolls {
		out = binary.AppendUvarint(out, uint64(a.spareSeed))
	}
	out = append(out, snapshot...)
	return binary.LittleEndian.AppendUint32(out, crc32.ChecksumIEEE(out)), nil
}

// UnmarshalMovable restores a saved agent, whose tree may have been edited since.
// It keeps what [Agent.MoveTo] would. Like [Agent.UnmarshalBinary] it calls no
// hook and no observer, and after an error the agent is untouched.
//
// What [Agent.MarshalBinary] saved has no outline. It opens here only on its own
// tree, and the error is [ErrOtherTree] on any other.
func (a *Agent[C]) UnmarshalMovable(data []byte) (MoveReport, error) {
	if err := a.checkRestorable(); err != nil {
		return MoveReport{}, err
	}
	saved, old, err := a.tree.readSavedAgent(data)
	if err != nil {
		return MoveReport{}, err
	}
	m := saved.planMove(a.tree, a.tree.matchingFrom(old))
	report := m.report(m.rememberingNodes())
	m.carryMemory()
	if !saved.tree.rolls && saved.spareSeed == 0 { // no seed was saved, so the agent keeps its own
		m.moved.takeGenerator(a)
	}
	a.adopt(m.moved)
	return report, nil
}

// readSavedAgent reads either kind of snapshot, and returns its agent with the outline of that agent's tree.
func (t *Tree[C]) readSavedAgent(data []byte) (*Agent[C], *outline, error) {
	parts, err := splitMovable(data)
	if err != nil {
		return nil, nil, err
	}
	old := parts.outline
	body, err := t.snapshotBody(parts.snapshot)
	// Trees with one fingerprint may still differ in their ports, which the outlines show.
	switch {
	case err == nil && (old == nil || old.equals(t.outline())):
		old = t.outline()
	case err == nil, old != nil && errors.Is(err, ErrOtherTree):
		old.hashSubtrees()
		t = compile[C](old.skeleton(0))
		body = parts.snapshot[headerSize : len(parts.snapshot)-crc32.Size]
	default:
		return nil, nil, err
	}
	saved, err := t.readAgent(body)
	if err != nil {
		return nil, nil, err
	}
	saved.spareSeed = parts.spareSeed
	return saved, old, nil
}

// movableParts is what a movable snapshot holds.
type movableParts struct {
	outline   *outline
	spareSeed uint32
	snapshot  []byte
}

// splitMovable takes a movable snapshot apart. Any other data it returns whole, as the snapshot.
func splitMovable(data []byte) (movableParts, error) {
	if !bytes.HasPrefix(data, []byte(movableMagic)) {
		return movableParts{snapshot: data}, nil
	}
	end := len(data) - crc32.Size
	if end < movableHeaderSize || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return movableParts{}, ErrDamagedSnapshot
	}
	if version := data[len(movableMagic)]; version != movableVersion {
		const text = "engine: the movable snapshot has version %d, and this release reads up to version %d"
		return movableParts{}, fmt.Errorf(text, version, movableVersion)
	}
	in := byteReader{data: data[movableHeaderSize:end]}
	parts := movableParts{outline: new(outline)}
	parts.outline.readNode(&in, noNode, 1)
	if !parts.outline.rolls() {
		parts.spareSeed = uint32(in.uvarintUpTo(math.MaxUint32))
	}
	if in.bad {
		return movableParts{}, ErrDamagedSnapshot
	}
	parts.snapshot = in.data
	return parts, nil
}
