package report

import (
	"io"
	"slices"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/lint"
	"github.com/rehearse/rehearse/internal/lintrule"
	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

// Linted is the result of lint.
type Linted struct {
	Findings  []lint.Finding
	Files     int
	ShowHints bool
	Unchecked source.Errors
	// LoadErrors is for JSON, as text has them on standard error.
	LoadErrors source.Errors
}

func (l Linted) count(level lintrule.Level) (count int) {
	for _, f := range l.Findings {
		if f.Level == level {
			count++
		}
	}
	return count
}

func (l Linted) shown() []lint.Finding {
	isHidden := func(f lint.Finding) bool { return f.Level == lintrule.Hint && !l.ShowHints }
	return slices.DeleteFunc(slices.Clone(l.Findings), isHidden)
}

// Lint prints each finding with why it matters and its fix. Where one message keeps coming, it gives only the places.
func (p Printer) Lint(l Linted) {
	const mostInFull = 3
	shown := l.shown()
	places := map[string][]source.Pos{} // by message and rule
	for _, f := range shown {
		places[titleOf(f)] = append(places[titleOf(f)], f.Pos)
	}
	told := map[string]int{}
	for _, f := range shown {
		title := titleOf(f)
		told[title]++
		if told[title] < mostInFull {
			p.lintFinding(f, nil)
		} else if told[title] == mostInFull {
			p.lintFinding(f, places[title][mostInFull:])
		}
	}
	counts := prose.Count(l.count(lintrule.Error), "error") + ", " + prose.Count(l.count(lintrule.Warning), "warning")
	p.printf("%s in %s%s\n", counts, prose.Count(l.Files, "file"), hintCount(l))
	if len(shown) > 0 {
		p.printf("%s\n", p.paint(faint, howToSilence(shown[0].Pos)))
	}
}

func titleOf(f lint.Finding) string { return f.Message + " [" + f.Rule + "]" }

func (p Printer) lintFinding(f lint.Finding, others []source.Pos) {
	label := p.paint(yellow, "warning:")
	switch f.Level {
	case lintrule.Error:
		label = p.paint(red, "error:")
	case lintrule.Hint:
		label = p.paint(faint, "hint:")
	case lintrule.Warning:
	}
	p.printf("%s %s\n  why: %s\n  fix: %s\n", label, explain.Problem(f.Pos, titleOf(f)), f.Why, f.Fix)
	for _, pos := range others {
		p.printf("  also: %s\n", pos)
	}
	p.printf("\n")
}

func hintCount(l Linted) string {
	switch hints := l.count(lintrule.Hint); {
	case hints == 0:
		return ""
	case l.ShowHints:
		return ", and " + prose.Count(hints, "hint")
	default:
		return "; --hints shows " + prose.Count(hints, "hint")
	}
}

// howToSilence advises nothing that the tree's own loader could refuse.
func howToSilence(pos source.Pos) string {
	onNode := `give the node "nolint": ["rule-name"]`
	if pos.File != nil && pos.File.IsXML() {
		onNode = "put <!-- nolint: rule-name --> above the node"
	}
	return "to silence a rule, " + onNode + ", or list the rule under 'nolint' in a scenario file"
}

// Unchecked prints why lint could not check some files.
func (p Printer) Unchecked(reasons source.Errors) {
	for _, reason := range reasons {
		p.printf("%s %v\n", p.paint(yellow, "not checked:"), reason)
	}
}

// AnnotateLint prints findings, and the errors of files that did not load, as GitHub Actions commands.
func (p Printer) AnnotateLint(l Linted, workspace string) {
	for _, f := range l.shown() {
		level := f.Level.String()
		if f.Level == lintrule.Hint {
			level = "notice"
		}
		text := f.Message + "\nwhy: " + f.Why + "\nfix: " + f.Fix
		p.annotation(level, positionOf(f.Pos), workspace, f.Rule, text)
	}
	for _, err := range l.LoadErrors {
		p.annotation("error", positionOf(err.Pos), workspace, "rehearse", err.Message)
	}
}

func positionOf(pos source.Pos) harness.Position {
	return harness.Position{File: pos.Name(), Line: pos.Line, Column: pos.Column}
}

type lintJSON struct {
	Version    int           `json:"version"`
	Files      int           `json:"files"`
	Errors     int           `json:"errors"`
	Warnings   int           `json:"warnings"`
	Hints      int           `json:"hints"`
	Findings   []findingJSON `json:"findings"`
	Unchecked  []messageJSON `json:"unchecked"`
	LoadErrors []messageJSON `json:"load_errors"`
}

type messageJSON struct {
	Position harness.Position `json:"position"`
	Message  string           `json:"message"`
}

type findingJSON struct {
	Rule  string `json:"rule"`
	Level string `json:"level"`
	messageJSON
	Why string `json:"why"`
	Fix string `json:"fix"`
}

// LintJSON writes the result as one object.
func LintJSON(out io.Writer, l Linted) error {
	object := lintJSON{
		Version:    jsonVersion,
		Files:      l.Files,
		Errors:     l.count(lintrule.Error),
		Warnings:   l.count(lintrule.Warning),
		Hints:      l.count(lintrule.Hint),
		Findings:   []findingJSON{},
		Unchecked:  messagesJSON(l.Unchecked),
		LoadErrors: messagesJSON(l.LoadErrors),
	}
	for _, f := range l.shown() {
		message := messageJSON{positionOf(f.Pos), f.Message}
		object.Findings = append(object.Findings, findingJSON{f.Rule, f.Level.String(), message, f.Why, f.Fix})
	}
	return writeJSON(out, object)
}

func messagesJSON(errs source.Errors) []messageJSON {
	messages := []messageJSON{}
	for _, err := range errs {
		messages = append(messages, messageJSON{positionOf(err.Pos), err.Message})
	}
	return messages
}
