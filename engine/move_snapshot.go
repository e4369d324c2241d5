package engine

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
)

// A movable snapshot, version 1, is:
//
//	"RHBM", the version
//	for each node, depth first: the name of its built-in type, its custom type, the name of its code and its own
//	  name, each as a length and the bytes; a hash of its values; 1 if its children are a list, or else 0;
//	  the number of its children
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
	if !saved.tree.rolls && a.tree.rolls {
		saved.ensureExtra().pcg = a.extra.pcg // none was saved, so the agent keeps its seed
	}
	m := saved.planMove(a.tree, a.tree.matchingFrom(old))
	report := m.report(m.rememberingNodes())
	m.carryMemory()
	a.adopt(m.moved)
	return report, nil
}

// readSavedAgent reads either kind of snapshot, and returns its agent with the outline of that agent's tree.
func (t *Tree[C]) readSavedAgent(data []byte) (*Agent[C], *outline, error) {
	old, snapshot, err := splitMovable(data)
	if err != nil {
		return nil, nil, err
	}
	body, err := t.snapshotBody(snapshot)
	// Trees with one fingerprint may still differ in their ports, which the outlines show.
	switch {
	case err == nil && (old == nil || old.equals(t.outline())):
		old = t.outline()
	case err == nil, old != nil && errors.Is(err, ErrOtherTree):
		old.hashSubtrees()
		t = compile[C](old.skeleton(0))
		body = snapshot[headerSize : len(snapshot)-crc32.Size]
	default:
		return nil, nil, err
	}
	saved, err := t.readAgent(body)
	return saved, old, err
}

// splitMovable returns the two parts of a movable snapshot. Any other data it returns whole, with no outline.
func splitMovable(data []byte) (_ *outline, snapshot []byte, _ error) {
	if !bytes.HasPrefix(data, []byte(movableMagic)) {
		return nil, data, nil
	}
	end := len(data) - crc32.Size
	if end < movableHeaderSize || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return nil, nil, ErrDamagedSnapshot
	}
	if version := data[len(movableMagic)]; version != movableVersion {
		const text = "engine: the movable snapshot has version %d, and this release reads up to version %d"
		return nil, nil, fmt.Errorf(text, version, movableVersion)
	}
	in := byteReader{data: data[movableHeaderSize:end]}
	old := new(outline)
	old.readNode(&in, noNode, 1)
	if in.bad {
		return nil, nil, ErrDamagedSnapshot
	}
	return old, in.data, nil
}
