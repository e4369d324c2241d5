package harness

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/source"
)

// Position is a place in a file. Line and Column count from 1, and are 0 for the file as a whole.
type Position struct {
	File   string `json:"file"`
	Line   int    `json:"line"`
	Column int    `json:"column"`
}

// String gives "file:line:column".
func (p Position) String() string {
	if p.Line == 0 {
		return p.File
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

func positionOf(pos source.Pos) Position {
	return Position{File: pos.Name(), Line: pos.Line, Column: pos.Column}
}

// wholeFile is the position of a file that has not been read.
func wholeFile(path string) source.Pos { return source.Pos{File: source.NewFile(path, "")} }

// Problem is an error in a file, or a warning about one.
type Problem struct {
	Position Position `json:"position"`
	Message  string   `json:"message"`
	// Text is the position and the message, with the line that they are about.
	// Control characters are escaped in it, so it is safe to print.
	Text string `json:"text"`
	// Rule is the name by which a warning can be silenced, or "".
	Rule string `json:"rule,omitempty"`
}

// Problems is all that is wrong with some files.
type Problems []Problem

// Error joins the texts of the problems with newlines.
func (ps Problems) Error() string {
	texts := make([]string, len(ps))
	for i, p := range ps {
		texts[i] = p.Text
	}
	return strings.Join(texts, "\n")
}

func problemAt(pos source.Pos, format string, args ...any) Problem {
	message := fmt.Sprintf(format, args...)
	return Problem{
		Position: positionOf(pos),
		Message:  message,
		Text:     explain.Problem(pos, message),
	}
}

func problemOf(err *source.Error) Problem {
	problem := problemAt(err.Pos, "%s", err.Message)
	problem.Rule = err.Rule
	problem.Text = explain.Warning(err)
	return problem
}

// problemsOf converts an error. One with no position of its own is about the given file.
func problemsOf(file string, err error) Problems {
	var errs source.Errors
	errs.Add(source.Pos{}, err)
	var problems Problems
	for _, e := range errs {
		p := problemOf(e)
		if p.Position.File == "" {
			p.Position.File = file
		}
		problems = append(problems, p)
	}
	if errs.Full() {
		problems = append(problems, Problem{
			Position: Position{File: file},
			Message:  "too many errors",
			Text:     source.Safe(file + ": " + source.TooManyErrors),
		})
	}
	return problems
}

// distinct leaves out repeats, which arise when several files use one tree. It never returns nil.
func distinct(problems Problems) Problems {
	kept := Problems{}
	seen := map[Problem]bool{}
	for _, problem := range problems {
		if !seen[problem] {
			seen[problem] = true
			kept = append(kept, problem)
		}
	}
	return kept
}
