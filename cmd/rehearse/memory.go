package main

import (
	"os"
	"runtime/debug"
)

// limitMemory has the collector work harder once the heap is large, where it would otherwise let it double.
// The limit is soft, and leaves room for some more bytes. GOMEMLIMIT overrides it.
func limitMemory(more int64) {
	const largestWorld = 2 << 30
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(largestWorld + more)
	}
}
