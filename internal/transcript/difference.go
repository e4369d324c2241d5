package transcript

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// FirstDifference returns the first tick at which two goldens differ, or 0 if the differing line names no tick.
func FirstDifference(stored, got string) int64 {
	want, have := afterSameLines(stored, got)
	one := tickOf(want)
	other := tickOf(have)
	if one == 0 || other == 0 {
		return max(one, other)
	}
	return min(one, other)
}

// AgentOfDifference returns the one of several agents that the first differing line is about, or "".
func AgentOfDifference(stored, got string, agents []string) string {
	want, have := afterSameLines(stored, got)
	// One agent's lines may end sooner in one golden, so that the next line there is the next agent's.
	first := len(agents)
	for _, lines := range [][]string{want, have} {
		if len(agents) < 2 || tickOf(lines) == 0 || tickOf(lines) != FirstDifference(stored, got) {
			continue
		}
		_, fact, _ := strings.Cut(lines[0], ": ")
		isAbout := func(agent string) bool { return strings.HasPrefix(fact, source.Printable(agent)+": ") }
		if at := slices.IndexFunc(agents, isAbout); at >= 0 {
			first = min(first, at)
		}
	}
	if first == len(agents) {
		return ""
	}
	return agents[first]
}

func afterSameLines(stored, got string) (want, have []string) {
	want = linesOf(stored)
	have = linesOf(got)
	same := 0
	for same < len(want) && same < len(have) && want[same] == have[same] {
		same++
	}
	return want[same:], have[same:]
}

// linesOf splits a golden into lines, whatever a checkout has done to its line endings.
func linesOf(text string) []string {
	file, err := source.Decode("", []byte(text))
	if err != nil {
		return nil
	}
	return strings.Split(file.Text, "\n")
}

// lineStamp matches how a fact's line begins, as in "tick 3", "ticks 4-9" and "after tick 9".
var lineStamp = regexp.MustCompile(`^(?:after )?ticks? (\d+)`)

// tickOf returns the first tick that the first of some lines is about, or 0.
func tickOf(lines []string) int64 {
	if len(lines) == 0 {
		return 0
	}
	stamp := lineStamp.FindStringSubmatch(lines[0])
	if stamp == nil {
		return 0
	}
	tick, _ := strconv.ParseInt(stamp[1], 10, 64) // a number too large for that is no tick
	return tick
}
