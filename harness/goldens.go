package harness

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/links"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/transcript"
)

// checkGolden compares or writes the golden of a run whose own expectations held.
func (s *Scenario) checkGolden(recorded *transcript.Transcript) (updated bool, failure *Failure) {
	path, disk := s.model.Golden, s.config.Disk
	fail := func(message, more string) *Failure {
		text := source.Safe(strings.TrimSpace(fmt.Sprintf("%v: %s\n\n%s", s.Position, message, more)))
		return &Failure{Position: s.Position, Message: message, Text: text}
	}
	got, err := recorded.Text()
	if err == nil && s.config.update && disk.FS == nil {
		updated, err = updateGolden(path, got)
		if err == nil {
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
	failure = fail("the run differs from its golden, "+path, prose.Indent(diff, "  ")+"\n\nif the change is right, "+how)
	failure.Tick = transcript.FirstDifference(string(want), got)
	return false, failure
}

// updateGolden refuses to write through a link to a file of another kind, such as a tree.
func updateGolden(path, text string) (written bool, err error) {
	target := links.Resolve(path)
	if filepath.Ext(target) != scenario.GoldenExt && !isGoldenOrEmpty(target) {
		return false, fmt.Errorf("cannot write the golden %s: it is a link to %s, which is not a golden", path, target)
	}
	return golden.Update(path, text)
}

func isGoldenOrEmpty(path string) bool {
	file, err := source.Disk{}.Read(path)
	if err != nil {
		_, err = os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	return file.Text == "" || strings.HasPrefix(file.Text, transcript.Mark)
}
