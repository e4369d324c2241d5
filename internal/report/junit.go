package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/rehearse/rehearse/harness"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

type junitCounts struct {
	Tests    int     `xml:"tests,attr"`
	Failures int     `xml:"failures,attr"`
	Errors   int     `xml:"errors,attr"`
	Skipped  int     `xml:"skipped,attr"`
	Time     seconds `xml:"time,attr"`
}

type seconds time.Duration

func (s seconds) MarshalText() ([]byte, error) {
	return fmt.Appendf(nil, "%.3f", time.Duration(s).Seconds()), nil
}

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
	byFile map[string]*junitSuite
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Cases    []junitCase `xml:"testcase"`
	Warnings string      `xml:"system-err,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    seconds       `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each file, with a case for each scenario and each error in
// the input, and with its warnings as its standard error. A missed demand is a failed case.
func JUnit(out io.Writer, r *harness.Report, missed []MissedDemand) error {
	all := junitSuites{byFile: map[string]*junitSuite{}}
	for _, result := range r.Results {
		all.add(result.Position, scenarioCase(result))
	}
	for _, problem := range r.Errors {
		all.add(problem.Position, junitCase{
			Name:  strings.TrimSpace("load " + problem.Position.String()),
			Error: &junitMessage{Message: problem.Message, Text: problem.Text},
		})
	}
	for _, demand := range missed {
		all.add(harness.Position{}, junitCase{
			Name:    demand.Flag,
			Failure: &junitMessage{Message: demand.Message, Text: demand.Message},
		})
	}
	for _, warning := range r.Warnings {
		suite := all.suiteOf(warning.Position.File)
		suite.Warnings += "warning: " + warning.Text + "\n"
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, source.EscapeLogCommands(string(text), bracketEntity))
	return err
}

// bracketEntity is "[" in XML and in Graphviz's labels.
const bracketEntity = "&#91;"

func scenarioCase(result harness.Result) junitCase {
	c := junitCase{Name: result.Name, Time: seconds(result.Elapsed)}
	if result.Failure != nil {
		c.Failure = &junitMessage{Message: result.Failure.Message, Text: failureText(result.Failure)}
	} else if result.Outcome == harness.Skipped {
		c.Skipped = &junitMessage{Message: "it needs Go code"}
	}
	return c
}

// suiteOf returns a file's suite, and adds it if it is new.
func (all *junitSuites) suiteOf(file string) *junitSuite {
	if all.byFile[file] == nil {
		all.byFile[file] = &junitSuite{Name: cmp.Or(file, "rehearse")}
		all.Suites = append(all.Suites, all.byFile[file])
	}
	return all.byFile[file]
}

// className makes "levels.cave.guard" of levels/cave/guard.scenario.yaml, as
// Jenkins takes what follows the last dot for the class, and the rest for its package.
func className(file string) string {
	if file == "" {
		return "rehearse"
	}
	folders := strings.Split(filepath.ToSlash(filepath.Dir(file)), "/")
	folders = slices.DeleteFunc(folders, func(name string) bool { return strings.Trim(name, ".") == "" })
	class := strings.ReplaceAll(scenario.Stem(file), ".", "_")
	return strings.Join(append(folders, class), ".")
}

func (all *junitSuites) add(at harness.Position, c junitCase) {
	c.Class = className(at.File)
	c.File = at.File
	c.Line = at.Line
	suite := all.suiteOf(at.File)
	suite.Cases = append(suite.Cases, c)
	suite.count(c)
	all.count(c)
}

func (counts *junitCounts) count(c junitCase) {
	counts.Tests++
	counts.Time += c.Time
	switch {
	case c.Failure != nil:
		counts.Failures++
	case c.Error != nil:
		counts.Errors++
	case c.Skipped != nil:
		counts.Skipped++
	}
}
