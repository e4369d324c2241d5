package cli

import (
	"errors"
	"fmt"
	"os"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/explain"
	"github.com/rehearse/rehearse/internal/source"
)

// printError shows bad input with the lines that it is about.
func (p *program) printError(err error) {
	printer(p.stderr).Errors(problemsOf(err))
}

func problemsOf(err error) harness.Problems {
	if problems, ok := errors.AsType[harness.Problems](err); ok {
		return problems
	}
	errs, ok := errors.AsType[source.Errors](err)
	if !ok {
		errs.Add(source.Pos{}, err)
	}
	return withLines(errs)
}

func (p *program) printWarnings(warnings source.Errors) {
	printer(os.Stderr).Warnings(withLines(warnings))
}

// withLines makes problems that have only a text: the message, and the line that it is about.
func withLines(errs source.Errors) (problems harness.Problems) {
	for _, e := range errs {
		problems = append(problems, harness.Problem{Text: explain.Warning(e)})
	}
	return problems
}

// problemf makes a problem that is about no file.
func problemf(format string, args ...any) harness.Problem {
	message := fmt.Sprintf(format, args...)
	return harness.Problem{Message: message, Text: source.Safe(message)}
}
