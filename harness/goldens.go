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

// checkGolden compares or writes the golden of a run that met its expectations.
func (s *Scenario) checkGolden(recorded *transcript.Transcript) (updated bool, failure *Failure) {
	got, err := recorded.Text()
	if err != nil {
		return false, s.goldenFailure(err.Error(), "")
	}
	if !s.config.writesGoldens() {
		return false, s.compareGolden(got)
	}
	updated, err = updateGolden(s.model.Golden, got)
	if err != nil {
		return false, s.goldenFailure(err.Error(), "")
	}
	return updated, nil
}

// compareGolden returns nil if the golden has this text.
func (s *Scenario) compareGolden(got string) *Failure {
	path := s.model.Golden
	want, err := s.config.Disk.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return s.goldenFailure("there is no golden at "+path, "to write it, "+s.howToUpdate())
	}
	if err != nil {
		return s.goldenFailure(s.config.Disk.Explain(path, err).Error(), "")
	}
	diff := golden.Diff(string(want), got)
	if diff == "" {
		return nil
	}
	detail := prose.Indent(diff, "  ") + "\n\nif the change is right, " + s.howToUpdate()
	failure := s.goldenFailure("the run differs from its golden, "+path, detail)
	failure.Tick = transcript.FirstDifference(string(want), got)
	failure.Agent = transcript.AgentOfDifference(string(want), got, s.model.File.Agents)
	return failure
}

func (s *Scenario) howToUpdate() string {
	if command := s.rerunCommand(); command != "" {
		return "run: " + command + " --update"
	}
	if !s.config.onDisk() {
		return "run with REHEARSE_UPDATE=1 and without WithFS, as an fs.FS cannot be written"
	}
	return "run with REHEARSE_UPDATE=1"
}

func (s *Scenario) goldenFailure(message, detail string) *Failure {
	text := fmt.Sprintf("%v: %s\n\n%s", s.Position, message, detail)
	return &Failure{
		Position: s.Position,
		Message:  message,
		Text:     source.Safe(strings.TrimSpace(text)),
	}
}

// updateGolden refuses to write through a link to a file of another kind, such as a tree.
func updateGolden(path, text string) (written bool, err error) {
	target := links.Resolve(path)
	if filepath.Ext(target) != scenario.GoldenExt && !isGoldenOrEmpty(target) {
		return false, fmt.Errorf("cannot write the golden %s: it is a link to %s, which is not a golden", path, target)
	}
	return golden.Update(path, text)
}

// isGoldenOrEmpty counts a missing file as empty.
func isGoldenOrEmpty(path string) bool {
	file, err := source.Disk{}.Read(path)
	if err != nil {
		_, err = os.Stat(path)
		return errors.Is(err, fs.ErrNotExist)
	}
	return file.Text == "" || transcript.IsGolden(file.Text)
}
