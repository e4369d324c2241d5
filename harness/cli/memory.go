package cli

import (
	"os"
	"runtime/debug"
)

const (
	mebibyte = 1 << 20
	gibibyte = 1 << 30
)

// limitMemory has the garbage collector work harder once the heap is large, instead of letting it double.
// The limit is soft. It is the size of the largest world plus some extra bytes, unless GOMEMLIMIT is set.
func (p *program) limitMemory(extra int64) {
	const largestWorld = 2 * gibibyte
	if p.ownsProcess && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(largestWorld + extra)
	}
}
