package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

var firstChange = regexp.MustCompile(`(?m)^[-+](?:after )?ticks? (\d+)`)

// checkGolden compares or writes the golden of a run whose own expectations held.
func (s *Scenario) checkGolden(transcript *run.Transcript) (updated bool, failure *Failure) {
	path, disk := s.model.Golden, s.config.Disk
	fail := func(message, more string) *Failure {
		return &Failure{Position: s.Position, Message: message, Text: strings.TrimSpace(fmt.Sprintf("%v: %s\n\n%s", s.Position, message, more))}
	}
	got, err := transcript.Text()
	if err == nil && s.config.update && disk.FS == nil {
		if updated, err = golden.Update(path, got); err == nil {
			return updated, nil
		}
	}
	if err != nil {
		return false, fail(err.Error(), "")
	}
	how := "run with REHEARSE_UPDATE=1"
	if command := s.command(); command != "" {
		how = "run: " + command + " --update"
	} else if disk.FS != nil {
		how = "run with REHEARSE_UPDATE=1 and without WithFS, as an fs.FS cannot be written"
	}
	want, err := disk.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, fail("there is no golden at "+path, "to write it, "+how)
	case err != nil:
		return false, fail(disk.Explain(path, err).Error(), "")
	}
	diff := golden.Diff(string(want), got)
	if diff == "" {
		return false, nil
	}
	failure = fail("the run differs from its golden, "+path, source.Indent(diff, "  ")+"\n\nif the change is right, "+how)
	if tick := firstChange.FindStringSubmatch(diff); tick != nil {
		failure.Tick, _ = strconv.ParseInt(tick[1], 10, 64)
	}
	return false, failure
}

// pathKey is the same for paths that some file system takes to be one.
func pathKey(path string) string {
	return strings.ToLower(norm.NFC.String(source.Absolute(path)))
}

// sweepGoldens finds the goldens that no scenario owns, and in an update removes those that rehearse wrote.
func (c *config) sweepGoldens(files []*File, folders []string, report *Report) {
	owned, loaded := map[string][]string{}, map[string]bool{}
	var dirs []string
	for _, f := range files {
		loaded[pathKey(f.Path)] = f.Errors == nil
		dirs = append(dirs, scenario.GoldenDir(c.Disk, f.Path))
		for _, s := range f.Scenarios {
			if path := s.model.Golden; path != "" {
				owned[pathKey(path)] = append(owned[pathKey(path)], path)
			}
		}
	}
	folders = slices.Sorted(slices.Values(folders))
	for _, dir := range folders {
		// A golden folder counts only if the folder with its scenario files was searched too.
		if _, searched := slices.BinarySearch(folders, c.Disk.Join(dir, "..", "..")); searched && filepath.Base(filepath.Dir(dir)) == scenario.GoldenFolder {
			dirs = append(dirs, dir)
		}
	}
	slices.Sort(dirs)
	for _, dir := range slices.Compact(dirs) {
		entries, _ := c.Disk.ReadDir(dir) // most files have no goldens
		var unowned []string
		for _, entry := range entries {
			path := c.Disk.Join(dir, entry.Name())
			if entry.Type().IsRegular() && filepath.Ext(path) == scenario.GoldenExt && !c.isAmong(path, owned[pathKey(path)]) {
				unowned = append(unowned, path)
			}
		}
		if unowned == nil || !c.knowsOwners(dir, loaded) {
			continue
		}
		for _, path := range unowned {
			c.sweep(path, report)
		}
	}
}

// isAmong asks the file system about paths that differ only in letter case or accents, as it may take them to be one.
func (c *config) isAmong(path string, alike []string) bool {
	return slices.Contains(alike, path) || slices.ContainsFunc(alike, func(other string) bool {
		a, errA := c.Disk.Stat(path)
		b, errB := c.Disk.Stat(other)
		return errA == nil && errB == nil && os.SameFile(a, b)
	})
}

// knowsOwners reports whether every scenario file that keeps goldens in dir has been loaded.
func (c *config) knowsOwners(dir string, loaded map[string]bool) bool {
	home := c.Disk.Join(dir, "..", "..")
	entries, err := c.Disk.ReadDir(home)
	return err == nil && !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		path := c.Disk.Join(home, entry.Name())
		return scenario.IsScenarioFile(path) && pathKey(scenario.GoldenDir(c.Disk, path)) == pathKey(dir) && !loaded[pathKey(path)]
	})
}

func (c *config) sweep(path string, report *Report) {
	data, _ := c.Disk.ReadFile(path) // what cannot be read is not known to be ours
	text, err := source.Decode(path, data)
	ours := err == nil && run.IsScenarioGolden(text.Line(1))
	pos := source.Pos{File: source.NewFile(path, "")}
	switch {
	case err == nil && !ours && strings.HasPrefix(text.Line(1), run.GoldenMark): // a Rig's
		return
	case !ours:
		report.Warnings = append(report.Warnings, problemAt(pos, "no scenario owns this file; rehearse did not write it, and will not remove it"))
	case !c.update || c.Disk.FS != nil:
		report.Warnings = append(report.Warnings, problemAt(pos, "this golden is stale: no scenario owns it; --update removes it"))
	default:
		if err := os.Remove(path); err != nil {
			report.Errors = append(report.Errors, problemAt(pos, "cannot remove this stale golden: %v", err))
			break
		}
		removeIfEmpty(filepath.Dir(path))
		removeIfEmpty(filepath.Dir(filepath.Dir(path)))
		report.Removed = append(report.Removed, path)
		return
	}
	report.Stale = append(report.Stale, path)
}

// removeIfEmpty spares a link to a folder, which os.Remove would take whatever it holds.
func removeIfEmpty(dir string) {
	if info, err := os.Lstat(dir); err == nil && info.IsDir() {
		_ = os.Remove(dir)
	}
}

// refuseSharedGoldens catches files such as a.scenario.yaml and a.scenario.json, which share a folder of goldens.
func (c *config) refuseSharedGoldens(files []*File) {
	owners := map[string]*scenario.Scenario{}
	for _, f := range files {
		for _, s := range f.Scenarios {
			if twin := owners[s.model.Golden]; twin != nil && s.model.Golden != "" {
				f.Errors = append(f.Errors, problemsOf(f.Path, scenario.SharedGolden(s.model, twin))...)
			}
			owners[s.model.Golden] = s.model
		}
		if f.Errors != nil {
			f.Scenarios, f.Invariants = nil, nil
		}
	}
}
