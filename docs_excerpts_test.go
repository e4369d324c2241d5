package rehearse_test

import (
	"errors"
	"fmt"
	"go/doc"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// shortestExcerpt is the fewest characters, apart from spaces, that an excerpt may have. Fewer may match by chance.
const shortestExcerpt = 20

// checkFileExcerpt checks a block marked from=PATH, where PATH is a file of the project.
func checkFileExcerpt(b block) error {
	path := b.argument
	if err := checkFileName(path, b.language); err != nil {
		return err
	}
	if isDocsTest, _ := filepath.Match("docs*_test.go", filepath.Clean(path)); isDocsTest {
		return errors.New("the docs test has nonsense in it on purpose, so it cannot be quoted")
	}
	source, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return checkExcerpt(b.code, string(source), path)
}

// checkExampleOutput checks a block marked output=DIR.NAME, where NAME is a Go example in DIR/example_test.go.
// It reads the example's "Output:" comment, which that package's tests compare with the real output.
func checkExampleOutput(b block) error {
	if b.language != "text" {
		return errors.New("the output of a Go example must be a text block")
	}
	dir, name, _ := strings.Cut(b.argument, ".")
	path := filepath.Join(dir, "example_test.go")
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
	if err != nil {
		return err
	}
	for _, example := range doc.Examples(file) {
		if "Example"+example.Name == name {
			return checkExcerpt(b.code, example.Output, "the output of "+name)
		}
	}
	return fmt.Errorf("%s has no example %q", path, name)
}

// checkExcerpt checks that an excerpt is whole lines from just one place in source. They may be indented
// differently as a whole, but not among themselves.
func checkExcerpt(excerpt, source, sourceName string) error {
	withoutSpaces := strings.Join(strings.Fields(excerpt), "")
	if len(withoutSpaces) < shortestExcerpt {
		return errors.New("the excerpt is too short to check")
	}
	want := unindent(strings.Split(strings.TrimSuffix(excerpt, "\n"), "\n"))
	lines := strings.Split(source, "\n")
	places := 0
	for start := 0; start+len(want) <= len(lines); start++ {
		if slices.Equal(unindent(lines[start:start+len(want)]), want) {
			places++
		}
	}
	if places != 1 {
		return fmt.Errorf("the excerpt is at %d places in %s, and must be at one", places, sourceName)
	}
	return nil
}

// unindent removes the indentation that all lines with text have in common.
func unindent(lines []string) []string {
	var margins []int
	for _, line := range lines {
		text := strings.TrimLeft(line, " \t")
		if text != "" {
			margins = append(margins, len(line)-len(text))
		}
	}
	if len(margins) == 0 {
		return lines
	}
	margin := slices.Min(margins)
	unindented := make([]string, len(lines))
	for i, line := range lines {
		unindented[i] = line[min(margin, len(line)):]
	}
	return unindented
}
