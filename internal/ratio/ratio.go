// Package ratio reports how two things compare in a benchmark, on a machine whose speed varies.
package ratio

import (
	"cmp"
	"slices"
	"testing"
)

// Report measures both in turn, in nanoseconds a tick, for as long as the benchmark goes on.
// It reports the pair whose ratio is the median, so that the ratio agrees with the two times.
func Report(b *testing.B, first, second string, measure func() (float64, float64)) {
	type pair struct{ first, second float64 }
	var pairs []pair
	for b.Loop() {
		var p pair
		p.first, p.second = measure()
		pairs = append(pairs, p)
	}
	slices.SortFunc(pairs, func(p, q pair) int { return cmp.Compare(p.first/p.second, q.first/q.second) })
	median := pairs[len(pairs)/2]
	b.ReportMetric(median.first, first+"-ns/tick")
	b.ReportMetric(median.second, second+"-ns/tick")
	b.ReportMetric(median.first/median.second, "ratio")
}
