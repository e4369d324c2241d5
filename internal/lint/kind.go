package lint

import (
	"slices"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// fileKind is what a file seems meant to be, whether or not it loads.
type fileKind int

const (
	otherFile fileKind = iota
	treeFile
	scenarioFile
)

var treeExtensions = scenario.TreeExtensions()

func mayHoldTree(name string) bool { return source.HasExtension(name, treeExtensions...) }

// kindOfFile goes by a file's name, and then by its content.
func kindOfFile(disk source.Disk, path string) (fileKind, error) {
	if scenario.IsScenarioFile(path) {
		return scenarioFile, nil
	}
	info, err := disk.Stat(path)
	if err != nil || !info.Mode().IsRegular() {
		return otherFile, err
	}
	candidate, err := format.ReadCandidate(disk, path)
	switch {
	case err != nil:
		return otherFile, err
	case scenario.Recognises(candidate):
		return scenarioFile, nil
	case slices.ContainsFunc(scenario.Formats(), func(f *format.Format) bool { return f.Recognises(candidate) }):
		return treeFile, nil
	}
	return otherFile, nil
}
