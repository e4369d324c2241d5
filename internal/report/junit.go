package report

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/rehearse/rehearse/harness"
)

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
	Skipped  int `xml:"skipped,attr"`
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
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	File    string        `xml:"file,attr,omitempty"`
	Line    int           `xml:"line,attr,omitempty"`
	Time    string        `xml:"time,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit writes a suite for each file, with a case for each scenario and each error in the input.
func JUnit(out io.Writer, r *harness.Report) error {
	all := junitSuites{byFile: map[string]*junitSuite{}}
	for _, result := range r.Results {
		c := junitCase{Name: result.Name, Time: fmt.Sprintf("%.3f", result.Elapsed.Seconds())}
		if result.Failure != nil {
			c.Failure = &junitMessage{result.Failure.Message, failureText(result.Failure)}
		} else if result.Outcome == harness.Skipped {
			c.Skipped = &junitMessage{Message: "it needs Go code"}
		}
		all.add(result.Position, c)
	}
	for _, problem := range r.Errors {
		all.add(problem.Position, junitCase{Name: strings.TrimSpace("load " + problem.Position.String()), Time: "0", Error: &junitMessage{problem.Message, problem.Text}})
	}
	text, err := xml.MarshalIndent(all, "", "  ")
	if err == nil {
		_, err = fmt.Fprintf(out, "%s%s\n", xml.Header, text)
	}
	return err
}

func (all *junitSuites) add(at harness.Position, c junitCase) {
	c.Class, c.File, c.Line = cmp.Or(at.File, "rehearse"), at.File, at.Line
	suite := all.byFile[at.File]
	if suite == nil {
		suite = &junitSuite{Name: c.Class}
		all.Suites, all.byFile[at.File] = append(all.Suites, suite), suite
	}
	suite.Cases = append(suite.Cases, c)
	for _, counts := range []*junitCounts{&all.junitCounts, &suite.junitCounts} {
		counts.Tests++
		switch {
		case c.Failure != nil:
			counts.Failures++
		case c.Error != nil:
			counts.Errors++
		case c.Skipped != nil:
			counts.Skipped++
		}
	}
}
