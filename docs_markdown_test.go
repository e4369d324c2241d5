package rehearse_test

import (
	"fmt"
	"regexp"
	"strings"
)

// markdown is a page, split into its fenced blocks and the rest.
type markdown struct {
	blocks []block
	prose  string
}

// block is a fenced block of code. The fence "```yaml file=a.yaml" has a language, a marker and its argument.
type block struct {
	line     int // of the opening fence, from 1
	language string
	marker   string
	argument string
	code     string
}

var (
	openingFence = regexp.MustCompile("^( *)(```+|~~~+)([^`]*)$")
	// nestedCode matches a fence that opens on the line of a quote or a list item, and code in HTML.
	nestedCode = regexp.MustCompile("^[ \t>*+.)0-9-]*(```|~~~|<pre)")
)

// parseMarkdown splits a page. It refuses code that is not in a plain fence, since nothing would check that code.
func parseMarkdown(text string) (markdown, error) {
	var page markdown
	var prose strings.Builder
	lines := strings.Split(text, "\n")
	for i := 0; i < len(lines); i++ {
		switch {
		case openingFence.MatchString(lines[i]):
			b, closing, err := parseBlock(lines, i)
			if err != nil {
				return markdown{}, atLine(i+1, err)
			}
			page.blocks = append(page.blocks, b)
			i = closing
		case nestedCode.MatchString(lines[i]), startsIndentedCode(lines, i):
			return markdown{}, fmt.Errorf("line %d: put code in a fence, on lines of its own", i+1)
		default:
			prose.WriteString(lines[i] + "\n")
		}
	}
	page.prose = prose.String()
	return page, nil
}

func startsIndentedCode(lines []string, i int) bool {
	indented := strings.HasPrefix(lines[i], "    ") || strings.HasPrefix(lines[i], "\t")
	startsParagraph := i == 0 || lines[i-1] == ""
	return indented && startsParagraph
}

// parseBlock reads the block that opens at lines[opening]. It also returns the index of the closing fence.
func parseBlock(lines []string, opening int) (block, int, error) {
	match := openingFence.FindStringSubmatch(lines[opening])
	indent := match[1]
	fence := match[2]
	language, marked, _ := strings.Cut(strings.TrimSpace(match[3]), " ")
	marker, argument, _ := strings.Cut(marked, "=")

	b := block{line: opening + 1, language: language, marker: marker, argument: argument}
	for i := opening + 1; i < len(lines); i++ {
		if strings.TrimSpace(lines[i]) == fence {
			return b, i, nil
		}
		b.code += strings.TrimPrefix(lines[i], indent) + "\n"
	}
	return block{}, 0, fmt.Errorf("the fence %s is never closed", fence)
}

// atLine puts a line of the page before an error. It returns nil for nil.
func atLine(line int, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("line %d: %w", line, err)
}
