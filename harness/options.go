package harness

import (
	"io/fs"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/parallel"
	"github.com/rehearse/rehearse/internal/scenario"
)

// Option changes how scenario files are loaded and run.
type Option func(*config)

// config is what the options have set.
type config struct {
	scenario.Loader
	update   bool
	cover    bool
	filter   func(*Scenario) bool
	progress func(done, total int64)
}

func configure(options []Option) *config {
	c := &config{update: golden.Updating()}
	for _, option := range options {
		option(c)
	}
	return c
}

// workers is 1 for bound code, which may not expect to run on several goroutines.
func (c *config) workers() int {
	if c.Code != nil {
		return 1
	}
	return parallel.Cores()
}

// onDisk reports whether files come from the real file system, and not from an fs.FS.
func (c *config) onDisk() bool { return c.Disk.FS == nil }

// writesGoldens is false for an fs.FS, which cannot be written.
func (c *config) writesGoldens() bool { return c.update && c.onDisk() }

// WithFS reads scenario files, trees and goldens from fsys. Goldens cannot be written there.
func WithFS(fsys fs.FS) Option { return func(c *config) { c.Disk.FS = fsys } }

// WithUpdate says whether goldens are written, whatever REHEARSE_UPDATE is.
func WithUpdate(update bool) Option { return func(c *config) { c.update = update } }

// WithCoverage has runs note the outcomes of every node. [Test] logs them, and [Cover] merges them.
func WithCoverage() Option { return func(c *config) { c.cover = true } }

// WithFilter keeps only the scenarios that keep accepts. A filtered run neither
// reports nor removes stale goldens. Its coverage is still out of all the files' trees.
func WithFilter(keep func(*Scenario) bool) Option { return func(c *config) { c.filter = keep } }

// WithProgress has [Run] report how many ticks are done. It may call from several goroutines.
func WithProgress(report func(done, total int64)) Option {
	return func(c *config) { c.progress = report }
}
