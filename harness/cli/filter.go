package cli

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

func (f *filterFlags) hasNameOrTag() bool { return f.run.patterns != nil || len(f.tags) > 0 }

func (f *filterFlags) matchesTags(tags []string) bool {
	isWanted := func(tag string) bool { return slices.Contains(f.tags, tag) }
	return len(f.tags) == 0 || slices.ContainsFunc(tags, isWanted)
}

func (f *filterFlags) isInShard(sc *harness.Scenario) bool {
	return f.shard.of == 0 || scenario.Shard(sc.Position.File, sc.Name, f.shard.of) == f.shard.part
}

// selection applies the filters in one run, and remembers the scenarios that it was asked about.
type selection struct {
	*filterFlags
	seenNames []string
	seenTags  map[string]bool
	matched   int // how many scenarios match by name and tag, in any shard
	runnable  int // how many of those need no Go code
}

func newSelection(flags *filterFlags) *selection {
	return &selection{filterFlags: flags, seenTags: map[string]bool{}}
}

func (s *selection) keep(sc *harness.Scenario) bool {
	s.seenNames = append(s.seenNames, sc.Name)
	for _, tag := range sc.Tags {
		s.seenTags[tag] = true
	}
	if !s.matchesTags(sc.Tags) || !s.run.matches(sc.Name) {
		return false
	}
	s.matched++
	if !sc.NeedsGo {
		s.runnable++
	}
	return s.isInShard(sc)
}

// unmatched warns of each --run and --tag that matches no scenario.
func (s *selection) unmatched() harness.Problems {
	warnings := s.run.unmatched(s.seenNames)
	for _, tag := range s.tags {
		if !s.seenTags[tag] {
			hint := source.Suggest(tag, slices.Sorted(maps.Keys(s.seenTags)))
			warnings = append(warnings, problemf("no scenario has the tag '%s'%s", tag, hint))
		}
	}
	return warnings
}

// whyNothingRan returns "" if a scenario ran, here or in another shard, or if the report has an error already.
func (s *selection) whyNothingRan(r *harness.Report) string {
	ranHere := r.Count(harness.Skipped) < len(r.Results)
	switch {
	case ranHere || s.runnable > 0 || len(r.Errors) > 0:
		return ""
	case s.matched > 0 || len(r.Results) > 0:
		return "nothing was tested: every scenario needs Go code, so only go test can run it"
	case s.hasNameOrTag():
		return "no scenario matches the filter"
	}
	return "no scenario found: these files have none under 'scenarios'; 'rehearse explore' checks their invariants"
}
