package main

import (
	"maps"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// filterFlags pick the scenarios to run.
type filterFlags struct {
	run   patternFlag
	tags  []string
	shard shardFlag
}

func (f *filterFlags) filtered() bool { return f.run.patterns != nil || len(f.tags) > 0 }

// selection applies the filters in one run, and remembers what they were offered.
type selection struct {
	*filterFlags
	names   []string
	offered map[string]bool // tags
	// Before sharding: how many scenarios the filters accept, and how many of those can be run.
	matched, runnable int
}

func (s *selection) keep(sc *harness.Scenario) bool {
	s.names = append(s.names, sc.Name)
	tagged := len(s.tags) == 0
	for _, tag := range sc.Tags {
		s.offered[tag] = true
		tagged = tagged || slices.Contains(s.tags, tag)
	}
	if !tagged || !s.run.matches(sc.Name) {
		return false
	}
	s.matched++
	if !sc.NeedsGo {
		s.runnable++
	}
	return s.shard.of == 0 || scenario.Shard(sc.Position.File, sc.Name, s.shard.of) == s.shard.part
}

// judge adds to a report the filters that match nothing, and the error of a run that tested nothing.
// A shard may have nothing to run, as long as some shard has.
func (s *selection) judge(r *harness.Report) {
	r.Warnings = append(r.Warnings, s.run.unmatched(s.names)...)
	for _, tag := range s.tags {
		if !s.offered[tag] {
			hint := source.Suggest(tag, slices.Sorted(maps.Keys(s.offered)))
			r.Warnings = append(r.Warnings, problemf("no scenario has the tag '%s'%s", tag, hint))
		}
	}
	switch {
	case len(r.Errors) > 0 || s.runnable > 0 || r.Count(harness.Skipped) < len(r.Results):
	case s.matched > 0 || len(r.Results) > 0:
		r.Errors = append(r.Errors, problemf("nothing was tested: every scenario needs Go code, so only go test can run it"))
	case s.filtered():
		r.Errors = append(r.Errors, problemf("no scenario matches the filter"))
	default:
		const text = "no scenario found: these files have none under 'scenarios'; 'rehearse explore' checks their invariants"
		r.Errors = append(r.Errors, problemf(text))
	}
}
