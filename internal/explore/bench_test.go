package explore_test

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// mostOverhead is the bytes that a state may take beside its key.
const mostOverhead = 64

func (w largeWorld) search(g Gomega) *explore.Result {
	loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{"tree.xml": {Data: []byte(w.xml)}}}}
	file, err := loader.LoadText("a.scenario.yaml", w.text)
	g.Expect(err).NotTo(HaveOccurred())
	options := explore.Options{Runs: 1, Memory: plenty, Workers: runtime.GOMAXPROCS(0)}
	result := explore.File(context.Background(), file, options)
	g.Expect(verdicts(result)).To(Equal(w.verdicts))
	return result
}

func overheadOf(m explore.Footprint) float64 { return float64(m.Bytes-m.KeyBytes) / float64(m.States) }

func TestLargeWorlds(t *testing.T) {
	page, err := os.ReadFile("../../docs/performance.md")
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	for _, w := range largeWorlds() {
		t.Run(w.name, func(t *testing.T) {
			g := NewWithT(t)
			result := w.search(g)
			for _, f := range result.Findings {
				g.Expect(f.Proved || f.Example.Shortest).To(BeTrue())
			}
			if result.Footprint.States > 1000 {
				g.Expect(overheadOf(result.Footprint)).To(BeNumerically("<=", mostOverhead))
			}
			g.Expect(string(page)).To(MatchRegexp(fmt.Sprintf(`\| %s \|.*\| %d \|`, w.name, result.States)))
		})
	}
}

func BenchmarkLargeWorlds(b *testing.B) {
	for _, w := range largeWorlds() {
		b.Run(w.name, func(b *testing.B) {
			var result *explore.Result
			for b.Loop() {
				result = w.search(NewWithT(b))
			}
			most := result.Footprint
			b.ReportMetric(float64(result.States), "states")
			b.ReportMetric(float64(most.KeyBytes)/float64(most.States), "key-B/state")
			b.ReportMetric(overheadOf(most), "other-B/state")
		})
	}
}
