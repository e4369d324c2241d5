package report

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/source"
)

// Annotate prints a run's failures, errors and warnings as GitHub Actions
// commands. Paths are made relative to the checkout at workspace.
func (p Printer) Annotate(r *harness.Report, workspace string) {
	for _, result := range r.Results {
		if f := result.Failure; f != nil {
			p.annotation("error", f.Position, workspace, result.Name, failureText(f))
		}
	}
	p.AnnotateProblems("error", r.Errors, workspace)
	p.AnnotateProblems("warning", r.Warnings, workspace)
}

// AnnotateProblems prints problems as GitHub Actions commands of one level, "error" or "warning".
func (p Printer) AnnotateProblems(level string, problems harness.Problems, workspace string) {
	for _, problem := range problems {
		p.annotation(level, problem.Position, workspace, "rehearse", problem.Message)
	}
}

var (
	dataEscapes     = strings.NewReplacer("%", "%25", "\n", "%0A")
	propertyEscapes = strings.NewReplacer(":", "%3A", ",", "%2C")
)

func commandData(text string) string { return dataEscapes.Replace(source.Safe(text)) }

func commandProperty(text string) string { return propertyEscapes.Replace(commandData(text)) }

// annotation does not use printf, which would escape the command itself.
func (p Printer) annotation(level string, at harness.Position, workspace, title, text string) {
	properties := ""
	if at.File != "" {
		file := commandProperty(filepath.ToSlash(pathInWorkspace(at.File, workspace)))
		properties = fmt.Sprintf("file=%s,line=%d,col=%d,", file, max(1, at.Line), max(1, at.Column))
	}
	properties += "title=" + commandProperty(source.Printable(title))
	p.write(fmt.Sprintf("::%s %s::%s\n", level, properties, commandData(text)))
}

// pathInWorkspace returns a file's path from the workspace, or the path as it is if the file is not inside.
func pathInWorkspace(file, workspace string) string {
	if workspace == "" {
		return file
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return file
	}
	relative, err := filepath.Rel(workspace, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return file
	}
	return relative
}
