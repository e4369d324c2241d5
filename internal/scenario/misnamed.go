package scenario

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

// nearExtension matches slips for .yaml and .json, .txt, and a name that ends in .scenario.
// It does not match backups, such as .yaml.bak and .yaml~, which are meant to be passed over.
var nearExtension = regexp.MustCompile(`(?i)\.(y[a-z]{1,3}|js[a-z]{2}.?|txt|s[a-z]+ios?)\s*$`)

// isMisnamed reports whether a file is nearly named like a scenario file, and looks like one.
// It reads only the files whose names come close, as a game has thousands of others.
func isMisnamed(disk source.Disk, path string) bool {
	if !hasNearName(path) {
		return false
	}
	info, err := disk.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	candidate, err := format.ReadCandidate(disk, path)
	return err == nil && (Recognises(candidate) || hasSteps(candidate))
}

func hasNearName(path string) bool {
	const mostTypos = 2
	name := strings.ToLower(filepath.Base(path))
	words := strings.FieldsFunc(name, func(r rune) bool { return !unicode.IsLetter(r) })
	isNearScenario := func(word string) bool {
		return strings.Contains(word, "scenario") || levenshtein.Distance(word, "scenario", nil) <= mostTypos
	}
	return nearExtension.MatchString(name) && slices.ContainsFunc(words, isNearScenario)
}

// hasSteps recognises a file for a tree that is built in Go, which needs no other key than its scenarios.
func hasSteps(c format.Candidate) bool {
	if !c.Has("scenarios") {
		return false
	}
	scenarios := c.Map.Lookup("scenarios").Value.Each()
	return slices.ContainsFunc(scenarios, func(sc *doc.Value) bool { return sc.Lookup("steps").Key != nil })
}
