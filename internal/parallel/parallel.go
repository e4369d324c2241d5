// Package parallel spreads independent work over the cores, and keeps its order.
//
// [Map] does the work. A [Memo] lets the workers share a result that several of them need.
package parallel

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// Cores is how many workers keep the machine busy.
func Cores() int { return runtime.GOMAXPROCS(0) }

// Each is Map for work that has no result.
func Each[In any](workers int, items []In, work func(In)) {
	Map(workers, items, func(item In) struct{} {
		work(item)
		return struct{}{}
	})
}

// Map returns work's result for each item, in the order of the items. At most that many workers run at once.
func Map[In, Out any](workers int, items []In, work func(In) Out) []Out {
	results := make([]Out, len(items))
	var group errgroup.Group
	group.SetLimit(workers)
	for i, item := range items {
		group.Go(func() error {
			results[i] = work(item)
			return nil
		})
	}
	_ = group.Wait() // no worker returns an error
	return results
}
