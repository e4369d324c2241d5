package report

import (
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

const nolintHint = `to silence a rule on a node, give it "nolint": ["rule-name"], or in XML _nolint="rule-name"`

// Lint prints each finding with why it matters and its fix.
func (p Printer) Lint(findings []lint.Finding, files int) {
	errors := 0
	for _, f := range findings {
		label := p.paint(yellow, "warning:")
		if f.Error {
			label = p.paint(red, "error:")
			errors++
		}
		problem := explain.Problem(f.Pos, f.Message+" ["+f.Rule+"]")
		p.printf("%s %s\n  why: %s\n  fix: %s\n\n", label, problem, f.Why, f.Fix)
	}
	warnings := len(findings) - errors
	counts := prose.Count(errors, "error") + ", " + prose.Count(warnings, "warning")
	p.printf("%s in %s\n", counts, prose.Count(files, "file"))
	if len(findings) > 0 {
		p.printf("%s\n", p.paint(faint, nolintHint))
	}
}

// Unchecked prints why lint could not check some files.
func (p Printer) Unchecked(reasons source.Errors) {
	for _, reason := range reasons {
		p.printf("%s %v\n", p.paint(yellow, "not checked:"), reason)
	}
}
