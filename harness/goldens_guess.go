package harness

import (
	"errors"
	"io/fs"
	"regexp"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// goldenKey matches the key "golden" in YAML or JSON, in any letter case and with any dashes or underscores.
var goldenKey = regexp.MustCompile(`(?i)g[-_]*o[-_]*l[-_]*d[-_]*e[-_]*n[-_]*["']?\s*:`)

// mayHaveGoldens guesses, without loading a file, whether it has scenarios with goldens. In doubt it says yes.
//
// Any file can be run by giving its name, so one that is not named as a scenario file is judged by its text.
// Most often that is the tree, such as guard.json beside guard.scenario.yaml.
func (c *config) mayHaveGoldens(path string) bool {
	if scenario.IsScenarioFile(path) {
		return true
	}
	info, err := c.Disk.Stat(path)
	if err != nil {
		return true
	}
	if !info.Mode().IsRegular() || info.Size() > source.MaxFileSize {
		return false
	}
	data, err := c.Disk.ReadFile(path)
	if err != nil {
		return !errors.Is(err, fs.ErrNotExist)
	}
	file, err := source.Decode(path, data)
	if err != nil {
		return goldenKey.Match(data)
	}
	if goldenKey.MatchString(file.Text) {
		return true
	}
	// A broken YAML or JSON file may be a scenario file in the middle of an edit.
	return source.HasExtension(path, doc.Extensions...) && hasSyntaxError(file)
}

func hasSyntaxError(file *source.File) bool {
	var errs source.Errors
	doc.Parse(file, &errs)
	return len(errs) > 0
}
