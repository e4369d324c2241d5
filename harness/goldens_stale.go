package harness

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/atomicfile"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// sweepGoldens finds the goldens that no scenario owns, and in an update removes those that rehearse wrote.
func (c *config) sweepGoldens(files []*File, folders []string, report *Report) {
	dirs := c.goldenDirs(files, folders)
	for _, dir := range dirs {
		if c.update && c.Disk.FS == nil && atomicfile.RemoveLeftovers(dir) {
			removeEmptyGoldenDir(dir)
		}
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
			c.sweep(path, report)
		}
	}
}

// goldenDirs lists the golden folders of the files, and those that the search met.
func (c *config) goldenDirs(files []*File, folders []string) (dirs []string) {
	for _, f := range files {
		dirs = append(dirs, scenario.GoldenDir(c.Disk, f.Path))
	}
	folders = slices.Sorted(slices.Values(folders))
	for _, dir := range folders {
		// A golden folder counts only if the folder with its scenario files was searched too.
		_, searched := slices.BinarySearch(folders, c.Disk.Join(dir, "..", ".."))
		if searched && filepath.Base(filepath.Dir(dir)) == scenario.GoldenFolder {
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

// sweep reports or removes a golden that no scenario owns.
func (c *config) sweep(path string, report *Report) {
	data, err := c.Disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) { // another run has removed it
		return
	}
	firstLine := "" // what cannot be read is not known to be ours
	if text, err := source.Decode(path, data); err == nil {
		firstLine = text.Line(1)
	}
	ours := transcript.IsOfScenario(firstLine)
	pos := source.Pos{File: source.NewFile(path, "")}
	switch {
	case !ours && strings.HasPrefix(firstLine, transcript.Mark): // a Rig's
		return
	case !ours:
		report.Warnings = append(report.Warnings,
			problemAt(pos, "no scenario owns this file; rehearse did not write it, and will not remove it"))
	case !c.update || c.Disk.FS != nil:
		report.Warnings = append(report.Warnings,
			problemAt(pos, "this golden is stale: no scenario owns it; --update removes it"))
	default:
		err := removeGolden(path)
		if err == nil {
			report.Removed = append(report.Removed, path)
			return
		}
		report.Errors = append(report.Errors, problemAt(pos, "cannot remove this stale golden: %v", err))
	}
	report.Stale = append(report.Stale, path)
}

func removeGolden(path string) error {
	if err := atomicfile.CheckWritable(path); err != nil {
		return err
	}
	err := os.Remove(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	removeEmptyGoldenDir(filepath.Dir(path))
	return nil
}

// removeEmptyGoldenDir removes golden/<stem> and then golden, each if it is empty.
func removeEmptyGoldenDir(dir string) {
	for _, dir := range []string{dir, filepath.Dir(dir)} {
		// os.Remove would take a link to a folder, whatever that holds.
		if info, err := os.Lstat(dir); err == nil && info.IsDir() {
			_ = os.Remove(dir)
		}
	}
}
