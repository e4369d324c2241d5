package engine

import (
	"crypto/sha256"
	"fmt"
	"io"
	"math"
)

// fingerprint identifies a tree by its types, names and values. It is part of
// the snapshot format, so an existing tree's must never change: write a new
// value only for the nodes that have it.
type fingerprint [16]byte

func (t *Tree[C]) computeFingerprint() fingerprint {
	hash := sha256.New()
	for i := range t.nodes {
		t.nodes[i].def.writeFingerprint(hash)
	}
	return fingerprint(hash.Sum(nil))
}

func (d *def) writeFingerprint(hash io.Writer) {
	times := d.times
	if times == Forever {
		times = -1 // the same on 32-bit machines
	}
	cleanup := ""
	if d.cleanup != nil {
		cleanup = d.cleanup.name
	}
	children := len(d.children)
	_, _ = fmt.Fprintf(hash, "%x,%x,%x,%d,%d,%d,%d,%d,%x,%t;",
		d.typeName(),
		d.name,
		cleanup,
		children,
		int64(d.duration),
		times,
		min(d.succeed, children),
		min(d.fail, children),
		math.Float64bits(d.p),
		d.haltFirst,
	)
	if d.kind > kindCustom { // a custom type may have the same name
		_, _ = fmt.Fprint(hash, "built in;")
	}
	if d.from != "" && d.from != FromEnd {
		_, _ = fmt.Fprintf(hash, "from %s;", d.from)
	}
	for _, weight := range d.weights {
		_, _ = fmt.Fprintf(hash, "weight %x;", math.Float64bits(weight))
	}
}
