package cli

import (
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/harness"
)

// patternFlag is regular expressions, of which any one must match. With none, everything matches.
type patternFlag struct{ patterns []*regexp.Regexp }

func (f *patternFlag) Type() string   { return "REGEXP" }
func (f *patternFlag) String() string { return "" }

// GetSlice is how pflag lists the values of a flag that can be repeated.
func (f *patternFlag) GetSlice() (texts []string) {
	for _, pattern := range f.patterns {
		texts = append(texts, pattern.String())
	}
	return texts
}

func (f *patternFlag) Set(text string) error {
	pattern, err := regexp.Compile(text)
	if err != nil {
		return err
	}
	f.patterns = append(f.patterns, pattern)
	return nil
}

func (f *patternFlag) matches(name string) bool {
	matchesName := func(pattern *regexp.Regexp) bool { return pattern.MatchString(name) }
	return f.patterns == nil || slices.ContainsFunc(f.patterns, matchesName)
}

// unmatched warns of each pattern that matches none of some scenarios' names.
func (f *patternFlag) unmatched(names []string) (warnings harness.Problems) {
	for _, pattern := range f.patterns {
		if !slices.ContainsFunc(names, pattern.MatchString) {
			warnings = append(warnings, problemf("no scenario's name matches --run '%v'", pattern))
		}
	}
	return warnings
}

// shardFlag is part I of N, counted from 1. Unset, both are 0.
type shardFlag struct{ part, of int }

func (f *shardFlag) Type() string   { return "I/N" }
func (f *shardFlag) String() string { return "" }

func (f *shardFlag) Set(text string) error {
	part, of, _ := strings.Cut(text, "/")
	var partErr, ofErr error
	f.part, partErr = strconv.Atoi(part)
	f.of, ofErr = strconv.Atoi(of)
	if partErr != nil || ofErr != nil || f.part < 1 || f.part > f.of {
		return errors.New("want I/N with I from 1 to N, such as 2/4")
	}
	return nil
}

// percentFlag is a number from 0 to 100.
type percentFlag struct {
	value float64
	set   bool
}

func (f *percentFlag) Type() string   { return "PERCENT" }
func (f *percentFlag) String() string { return "" }

func (f *percentFlag) Set(text string) error {
	value, err := strconv.ParseFloat(strings.TrimSuffix(text, "%"), 64)
	inRange := 0 <= value && value <= 100 // false for NaN
	if err != nil || !inRange {
		return errors.New("want a number from 0 to 100")
	}
	f.value = value
	f.set = true
	return nil
}
