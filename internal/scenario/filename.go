package scenario

import (
	"path/filepath"
	"regexp"
	"strings"
)

var scenarioSuffix = regexp.MustCompile(`(?i)\.scenario\.(ya?ml|json)$`)

// IsScenarioFile reports whether a path is named like a scenario file.
func IsScenarioFile(path string) bool { return scenarioSuffix.MatchString(path) }

// Stem is a file's name without .scenario.*, or else without its extension.
func Stem(path string) string {
	stem := scenarioSuffix.ReplaceAllString(filepath.Base(path), "")
	if !IsScenarioFile(path) {
		stem = strings.TrimSuffix(stem, filepath.Ext(stem))
	}
	if strings.Trim(stem, ". ") == "" { // ".." must not lead out of the golden folder
		return "_" + stem + "_"
	}
	return stem
}
