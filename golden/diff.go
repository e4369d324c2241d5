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
	want = normalize(want)
	got = normalize(got)
	if want == got {
		return ""
	}
	text := string(diff.Diff("want", []byte(want), "got", []byte(got)))
	_, text, _ = strings.Cut(text, "\n") // the first line only says "diff want got"
	lines := strings.Split(strings.TrimSuffix(text, "\n"), "\n")
	if len(lines) > maxDiffLines {
		lines = shorten(lines)
	}
	for i, line := range lines {
		lines[i] = clip(line)
	}
	return source.Safe(strings.Join(lines, "\n"))
}

// clip cuts a line to maxDiffWidth characters.
func clip(line string) string {
	short := fmt.Sprintf("%.*s", maxDiffWidth, line)
	if short == line {
		return line
	}
	return short + "…"
}

// shorten trims each long run of removed or added lines before it cuts the end
// off, so that both sides of the first change are shown.
func shorten(lines []string) []string {
	const maxRun = maxDiffLines / 3
	var kept []string
	for len(lines) > 0 && len(kept) < maxDiffLines {
		run := firstRunLength(lines)
		kept = append(kept, lines[:min(run, maxRun)]...)
		if run > maxRun {
			kept = append(kept, fmt.Sprintf("%c… %d more lines", signOf(lines[0]), run-maxRun))
		}
		lines = lines[run:]
	}
	if len(kept)+len(lines) > maxDiffLines {
		kept = append(kept[:maxDiffLines-1], "… the diff goes on")
	}
	return kept
}

// firstRunLength counts the lines at the start that have the same sign.
func firstRunLength(lines []string) int {
	length := 1
	for length < len(lines) && signOf(lines[length]) == signOf(lines[0]) {
		length++
	}
	return length
}

// signOf returns the character that gives the kind of a diff's line, such as '+' or '-'.
func signOf(line string) byte { return line[0] }

// normalize drops a byte order mark, turns CRLF into LF, and adds a final newline if there is none.
func normalize(text string) string {
	text, _, _ = transform.String(unicode.BOMOverride(transform.Nop), text)
	text = strings.ReplaceAll(text, "\r\n", "\n")
	return strings.TrimSuffix(text, "\n") + "\n"
}
