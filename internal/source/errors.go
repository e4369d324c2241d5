package source

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Error is a message about a place in a file.
type Error struct {
	Pos     Pos
	Message string
	Rule    string // of a warning, if it has one of its own: see package lintrule
}

// Errorf makes an Error.
func Errorf(pos Pos, format string, args ...any) *Error {
	return &Error{Pos: pos, Message: fmt.Sprintf(format, args...)}
}

func (e *Error) Error() string {
	if e.Pos.File == nil {
		return e.Message
	}
	return e.Pos.String() + ": " + e.Message
}

// Errors collects all that is wrong with a file.
type Errors []*Error

// MaxErrors is how many errors are kept. Past it, more would only bury the first.
const MaxErrors = 100

// TooManyErrors is what to say of a file whose errors are [Errors.Full].
const TooManyErrors = "too many errors; mend these to see the rest"

// Addf adds an error, unless the same one is there already.
func (errs *Errors) Addf(pos Pos, format string, args ...any) { errs.Warnf("", pos, format, args...) }

// Warnf is Addf for a warning that has a rule.
func (errs *Errors) Warnf(rule string, pos Pos, format string, args ...any) {
	if errs.Full() {
		return
	}
	err := Errorf(pos, format, args...)
	err.Rule = rule
	if !slices.ContainsFunc(*errs, func(e *Error) bool { return *e == *err }) {
		*errs = append(*errs, err)
	}
}

// Unknownf adds an error about an unknown word, with a suggestion from the known ones.
func (errs *Errors) Unknownf(pos Pos, word string, known func() []string, format string, args ...any) {
	if !errs.Full() {
		errs.Addf(pos, "%s%s", fmt.Sprintf(format, args...), Suggest(word, known()))
	}
}

// Full reports whether further errors are dropped.
func (errs *Errors) Full() bool { return len(*errs) >= MaxErrors }

// Add adds an error of any type. One without a position of its own is placed at pos.
func (errs *Errors) Add(pos Pos, err error) {
	if many, ok := errors.AsType[Errors](err); ok {
		for _, one := range many {
			errs.Add(pos, one)
		}
	} else if one, ok := errors.AsType[*Error](err); ok {
		errs.Warnf(one.Rule, one.Pos, "%s", one.Message)
	} else if err != nil {
		errs.Addf(pos, "%v", err)
	}
}

// Err returns the errors in file order, or nil if there are none.
func (errs *Errors) Err() error {
	if len(*errs) == 0 {
		return nil
	}
	slices.SortStableFunc(*errs, func(a, b *Error) int { return Compare(a.Pos, b.Pos) })
	return *errs
}

// Compare orders positions by file, line and column.
func Compare(a, b Pos) int {
	return cmp.Or(
		cmp.Compare(a.Name(), b.Name()),
		cmp.Compare(a.Line, b.Line),
		cmp.Compare(a.Column, b.Column),
	)
}

func (errs Errors) Error() string {
	lines := make([]string, len(errs))
	for i, err := range errs {
		lines[i] = err.Error()
	}
	return strings.Join(lines, "\n")
}
