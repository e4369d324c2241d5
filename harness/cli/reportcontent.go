package cli

import (
	"bytes"
	"encoding/xml"
	"io"
	"os"
	"regexp"
	"strings"
)

// reportHeadSize is how much of a file is read to tell whether it is a report.
const reportHeadSize = 1 << 20

// viewerHead matches the start of every page that rehearse has written.
var viewerHead = regexp.MustCompile(`\A<!doctype html>\s*<html[^>]*>\s*<head>\s*(<meta [^>]*>\s*)*` +
	`<meta http-equiv="Content-Security-Policy" content="default-src 'none';[^>]*>\s*(<meta [^>]*>\s*)*` +
	`<title>rehearse \w+</title>`)

// checkIsReport judges an ordinary file by how it starts, so a report may be of any size, or cut short.
func checkIsReport(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	head, err := io.ReadAll(io.LimitReader(file, reportHeadSize))
	if err != nil {
		return err
	}
	if !viewerHead.Match(head) && !isOwnJUnit(head) {
		return errNotReport
	}
	return nil
}

// isOwnJUnit tells rehearse's JUnit from other programs' by the attributes that rehearse always writes.
// Further attributes make no difference.
func isOwnJUnit(head []byte) bool {
	if !bytes.HasPrefix(head, []byte(strings.TrimSpace(xml.Header))) {
		return false
	}
	first := firstElements(head)
	root := first["testsuites"]
	suite := first["testsuite"]
	testCase := first["testcase"]
	namesAnotherProgram := root.has("name") && root["name"] != "rehearse"
	if !root.hasCounts() || namesAnotherProgram {
		return false
	}
	if testCase == nil {
		// The report of an empty shard has no case, and has a suite only to carry warnings.
		return root["tests"] == "0" && (suite == nil || first["system-err"] != nil)
	}
	namesItsSource := testCase.has("file") || suite["name"] == "rehearse" || testCase["classname"] == "rehearse"
	return suite.hasCounts() && testCase.has("name", "classname", "time") && namesItsSource
}

// firstElements returns the first element of each name, up to the first testcase.
// It returns nil for a document with a comment, which only a person would add, or whose root is not testsuites.
func firstElements(document []byte) map[string]attributes {
	first := map[string]attributes{}
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for first["testcase"] == nil {
		token, err := decoder.Token()
		if err != nil {
			break
		}
		switch token := token.(type) {
		case xml.Comment:
			return nil
		case xml.StartElement:
			name := token.Name.Local
			if len(first) == 0 && name != "testsuites" {
				return nil
			}
			if first[name] == nil {
				first[name] = attributesOf(token)
			}
		}
	}
	return first
}

// attributes is the attributes of an XML element, by name. It is nil for a missing element.
type attributes map[string]string

func attributesOf(element xml.StartElement) attributes {
	all := attributes{}
	for _, attribute := range element.Attr {
		all[attribute.Name.Local] = attribute.Value
	}
	return all
}

func (a attributes) has(names ...string) bool {
	for _, name := range names {
		if _, present := a[name]; !present {
			return false
		}
	}
	return true
}

func (a attributes) hasCounts() bool { return a.has("tests", "failures", "errors", "skipped") }
