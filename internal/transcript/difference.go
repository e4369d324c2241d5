package transcript

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// FirstDifference returns the first tick at which two goldens differ, or 0 if the differing line names no tick.
func FirstDifference(stored, got string) int64 {
	want := linesOf(stored)
	have := linesOf(got)
	same := 0
	for same < len(want) && same < len(have) && want[same] == have[same] {
		same++
	}
	one := tickOf(want[same:])
	other := tickOf(have[same:])
	if one == 0 || other == 0 {
		return max(one, other)
	}
	return min(one, other)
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
