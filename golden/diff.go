package golden

import (
	"fmt"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rehearse/rehearse/internal/source"
)

const (
	maxDiffLines = 60
	maxDiffWidth = 400
)

// Diff returns a unified diff of at most 60 lines, or "" if the texts are the
// same. A byte order mark, CRLF line ends and a final newline make no
// difference, since checkouts and editors add them. Control characters are
// shown as escapes, so the diff is safe to print.
func Diff(want, got string) string {
	want, got = normalize(want), normalize(got)
	if want == got {
		return ""
	}
	text := string(diff.Diff("want", []byte(want), "got", []byte(got)))
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")[1:]
	if len(lines) > maxDiffLines {
		lines = shorten(lines)
	}
	for i, line := range lines {
		if short := fmt.Sprintf("%.*s", maxDiffWidth, line); short != line {
			lines[i] = short + "…"
		}
	}
	return source.Safe(strings.Join(lines, "\n"))
}

// shorten trims each long run of removed or added lines before it cuts the end
// off, so that both sides of the first change are shown.
func shorten(lines []string) []string {
	const maxRun = maxDiffLines / 3
	var kept []string
	for len(lines) > 0 && len(kept) < maxDiffLines {
		run := 1
		for run < len(lines) && lines[run][0] == lines[0][0] {
			run++
		}
		kept = append(kept, lines[:min(run, maxRun)]...)
		if run > maxRun {
			kept = append(kept, fmt.Sprintf("%c… %d more lines", lines[0][0], run-maxRun))
		}
		lines = lines[run:]
	}
	if more := len(lines) + len(kept) - maxDiffLines; more > 0 {
		kept = append(kept[:maxDiffLines-1], "… the diff goes on")
	}
	return kept
}

func normalize(text string) string {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	return strings.TrimSuffix(strings.ReplaceAll(text, "\r\n", "\n"), "\n") + "\n"
}
