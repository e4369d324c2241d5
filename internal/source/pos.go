package source

import (
	"fmt"
	"strings"

	"github.com/rivo/uniseg"
)

// Pos is a place in a file. Lines and columns count characters from 1; line 0 means the whole file.
type Pos struct {
	File         *File
	Line, Column int
}

// Name returns the file's name, or "" for the zero Pos.
func (p Pos) Name() string {
	if p.File == nil {
		return ""
	}
	return p.File.Name
}

func (p Pos) String() string {
	if p.Line == 0 {
		return p.Name()
	}
	return fmt.Sprintf("%s:%d:%d", p.Name(), p.Line, p.Column)
}

// splitLine cuts the position's line at its column, in a time that does not depend on the line's length.
func (p Pos) splitLine() (before, after string) {
	line := p.File.Line(p.Line)
	if line == "" {
		return "", ""
	}
	start := p.File.lines[p.Line-1]
	offset := p.File.offsetAfter(int(start.characters) + max(0, p.Column-1))
	cut := min(offset-int(start.offset), len(line))
	return line[:cut], line[cut:]
}

// Excerpt shows the position's line with a caret and a note under it.
func (p Pos) Excerpt(note string) string {
	if p.File == nil || p.Line == 0 {
		return note
	}
	const maxEachSide = 100 // characters
	before, after := p.splitLine()
	if shown := lastCharacters(before, maxEachSide); len(shown) < len(before) {
		before = "…" + shown
	}
	if shown, hidden := SplitAt(after, maxEachSide); hidden != "" {
		after = shown + "…"
	}
	// Escape the text before measuring it. If Safe did so later, the caret would be out of place.
	before = breakLogCommands(blankControls(before))
	after = blankControls(after)

	number := fmt.Sprint(p.Line)
	margin := strings.Repeat(" ", len(number)) + " | " + strings.Repeat(" ", uniseg.StringWidth(before))
	alignedNote := strings.ReplaceAll(note, "\n", "\n"+margin+"  ")
	caret := strings.TrimRight(margin+"^ "+alignedNote, " ")
	return number + " | " + before + after + "\n" + caret
}

// blankControls replaces each control character with a space.
func blankControls(text string) string {
	return strings.Map(func(r rune) rune {
		if IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
