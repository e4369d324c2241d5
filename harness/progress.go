package harness

import (
	"sync/atomic"

	"github.com/rehearse/rehearse/internal/sim"
)

// progressMeter adds up the ticks of runs on several goroutines. Each agent's tick counts as one.
type progressMeter struct {
	report func(done, total int64)
	total  int64
	done   atomic.Int64
}

// ticksPerReport keeps reporting cheap beside ticking.
const ticksPerReport = 16384

// watchers returns what counts the ticks of one run. That is nothing if no one asked for progress.
func (m *progressMeter) watchers() []func(*sim.World) {
	if m.report == nil {
		return nil
	}
	var unreported int64
	count := func(w *sim.World) {
		unreported += int64(len(w.Agents))
		if unreported < ticksPerReport {
			return
		}
		done := m.done.Add(unreported)
		m.report(min(done, m.total), m.total)
		unreported = 0
	}
	return []func(*sim.World){count}
}
