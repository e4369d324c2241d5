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
	for _, problem := range r.Errors {
		p.annotation("error", problem.Position, workspace, "rehearse", problem.Message)
	}
	for _, problem := range r.Warnings {
		p.annotation("warning", problem.Position, workspace, "rehearse", problem.Message)
	}
}

func (p Printer) annotation(level string, at harness.Position, workspace, title, text string) {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A").Replace
	property := func(text string) string { return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(data(text)) }
	file := at.File
	if whole, err := filepath.Abs(file); err == nil && workspace != "" && file != "" {
		if inside, err := filepath.Rel(workspace, whole); err == nil && filepath.IsLocal(inside) {
			file = inside
		}
	}
	place := ""
	if file != "" {
		place = fmt.Sprintf("file=%s,line=%d,col=%d,", property(filepath.ToSlash(file)), max(1, at.Line), max(1, at.Column))
	}
	p.printf("::%s %stitle=%s::%s\n", level, place, property(source.Line(title)), data(text))
}
