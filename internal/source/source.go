// Package source holds users' files as text, and the positions and messages that point into them.
package source

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// File is a file's text, with LF line ends.
type File struct {
	Name, Text string
	starts     []int32 // of lines
}

// NewFile makes a file of text that is already decoded.
func NewFile(name, text string) *File {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	f := &File{Name: name, Text: text, starts: make([]int32, 1, strings.Count(text, "\n")+1)}
	for i := range len(f.Text) {
		if f.Text[i] == '\n' {
			f.starts = append(f.starts, int32(i+1))
		}
	}
	return f
}

// Line returns the text of a line, counted from 1, or "" if there is none.
func (f *File) Line(n int) string {
	if n < 1 || n > len(f.starts) {
		return ""
	}
	line, _, _ := strings.Cut(f.Text[f.starts[n-1]:], "\n")
	return line
}

// At returns the position of a byte offset.
func (f *File) At(offset int) Pos { return (&Cursor{File: f}).At(offset) }

// Cursor finds the positions of rising offsets in linear time, even in a file of one long line.
type Cursor struct {
	File   *File
	offset int
	last   Pos
}

// At returns the position of a byte offset.
func (c *Cursor) At(offset int) Pos {
	f := c.File
	offset = max(0, min(offset, len(f.Text)))
	if line, _ := slices.BinarySearch(f.starts, int32(offset+1)); line != c.last.Line || offset < c.offset {
		c.offset, c.last = int(f.starts[line-1]), Pos{f, line, 1}
	}
	c.last.Column += utf8.RuneCountInString(f.Text[c.offset:offset])
	c.offset = offset
	return c.last
}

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

// Excerpt shows the position's line with a caret and a note under it.
func (p Pos) Excerpt(note string) string {
	if p.File == nil || p.Line == 0 {
		return note
	}
	const reach = 100
	before, after := SplitAt(p.File.Line(p.Line), p.Column-1)
	if hidden := utf8.RuneCountInString(before) - reach; hidden > 0 {
		_, before = SplitAt(before, hidden)
		before = "…" + before
	}
	if shown, hidden := SplitAt(after, reach); hidden != "" {
		after = shown + "…"
	}
	before, after = blankControls(before), blankControls(after)
	number := fmt.Sprint(p.Line)
	margin := strings.Repeat(" ", len(number)) + " | " + strings.Repeat(" ", uniseg.StringWidth(before))
	caret := strings.TrimRight(margin+"^ "+strings.ReplaceAll(note, "\n", "\n"+margin+"  "), " ")
	return number + " | " + before + after + "\n" + caret
}

// SplitAt cuts text after a number of characters.
func SplitAt(text string, characters int) (before, after string) {
	for offset := range text {
		if characters--; characters < 0 {
			return text[:offset], text[offset:]
		}
	}
	return text, ""
}

func blankControls(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
