package harness

import (
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// sweepGoldens finds the goldens that no scenario owns, and in an update removes those that rehearse wrote.
func (c *config) sweepGoldens(files []*File, folders []string, report *Report) {
	dirs := c.goldenDirs(files, folders)
	if c.writesGoldens() {
		removeLeftovers(dirs)
	}
	suspects := c.unnamedGoldens(files, dirs)
	if len(suspects) == 0 {
		return
	}
	owners := c.findOwners(files, folders, suspects)
	swept := map[string]bool{} // links can give one golden several paths
	for _, path := range suspects {
		target := c.resolve(path)
		if !swept[target] && !owners.mayOwn(path) {
			swept[target] = true
			c.sweepUnowned(path, report)
		}
	}
}

// goldenDirs lists the golden folders of the files, and those among the folders that were searched.
func (c *config) goldenDirs(files []*File, folders []string) (dirs []string) {
	for _, f := range files {
		dirs = append(dirs, scenario.GoldenDir(c.Disk, f.Path))
	}
	folders = slices.Sorted(slices.Values(folders))
	for _, dir := range folders {
		// A golden folder counts only if the folder with its scenario files was searched too.
		_, scenariosSearched := slices.BinarySearch(folders, c.Disk.Join(dir, "..", ".."))
		isGoldenDir := filepath.Base(filepath.Dir(dir)) == scenario.GoldenFolder
		if isGoldenDir && scenariosSearched {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

// unnamedGoldens lists the goldens in dirs whose paths no scenario of the files has.
func (c *config) unnamedGoldens(files []*File, dirs []string) (paths []string) {
	named := map[string]bool{}
	for _, user := range goldenUsers(files...) {
		named[user.Golden] = true
	}
	for _, dir := range dirs {
		entries, _ := c.Disk.ReadDir(dir) // most files have no goldens
		for _, entry := range entries {
			path := c.Disk.Join(dir, entry.Name())
			if entry.Type().IsRegular() && filepath.Ext(path) == scenario.GoldenExt && !named[path] {
				paths = append(paths, path)
			}
		}
	}
	return paths
}

// sweepUnowned reports or removes a file that looks like a golden, and that no scenario owns.
func (c *config) sweepUnowned(path string, report *Report) {
	data, err := c.Disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) { // another run has removed it
		return
	}
	firstLine := "" // a file that cannot be read counts as one that rehearse did not write
	if text, err := source.Decode(path, data); err == nil {
		firstLine = text.Line(1)
	}
	switch {
	case transcript.IsOfScenario(firstLine):
		c.sweepStale(path, report)
	case transcript.IsGolden(firstLine):
		// It is the transcript of a Rig, so a Go test owns it.
	default:
		const text = "no scenario owns this file; rehearse did not write it, and will not remove it"
		report.Warnings = append(report.Warnings, problemAt(wholeFile(path), text))
		report.Stale = append(report.Stale, path)
	}
}

// sweepStale removes a golden that rehearse wrote if this is an update, and otherwise warns of it.
func (c *config) sweepStale(path string, report *Report) {
	if !c.writesGoldens() {
		const text = "this golden is stale: no scenario owns it; --update removes it"
		report.Warnings = append(report.Warnings, problemAt(wholeFile(path), text))
		report.Stale = append(report.Stale, path)
		return
	}
	if err := removeGolden(path); err != nil {
		report.Errors = append(report.Errors, problemAt(wholeFile(path), "cannot remove this stale golden: %v", err))
		report.Stale = append(report.Stale, path)
		return
	}
	report.Removed = append(report.Removed, path)
}
