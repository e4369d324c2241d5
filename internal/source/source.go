// Package source holds users' files as text, and the positions and messages that point into them.
package source

import (
	"fmt"
	"sort"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

// File is a file's text, with LF line ends.
type File struct {
	Name, Text string
	lines      []lineStart
	strides    []int32 // the offset of every stride-th character, so that no long line is scanned to find a column
}

const stride = 64

// lineStart is how many bytes, and how many characters, come before a line.
type lineStart struct{ offset, characters int32 }

// NewFile makes a file of text that is already decoded.
func NewFile(name, text string) *File {
	text = strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
	f := &File{Name: name, Text: text, lines: make([]lineStart, 1, strings.Count(text, "\n")+1)}
	var characters int32
	for offset, r := range text {
		if characters%stride == 0 {
			f.strides = append(f.strides, int32(offset))
		}
		characters++
		if r == '\n' {
			f.lines = append(f.lines, lineStart{int32(offset + 1), characters})
		}
	}
	return f
}

// Line returns the text of a line, counted from 1, or "" if there is none.
func (f *File) Line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	end := len(f.Text)
	if n < len(f.lines) {
		end = int(f.lines[n].offset) - len("\n")
	}
	return f.Text[f.lines[n-1].offset:end]
}

// offsetAfter returns how many bytes the file's first so many characters take.
func (f *File) offsetAfter(characters int) int {
	if characters/stride >= len(f.strides) {
		return len(f.Text)
	}
	from := int(f.strides[characters/stride])
	skipped, _ := SplitAt(f.Text[from:], characters%stride)
	return from + len(skipped)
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
	line := sort.Search(len(f.lines), func(i int) bool { return int(f.lines[i].offset) > offset })
	if line != c.last.Line || offset < c.offset {
		c.offset = int(f.lines[line-1].offset)
		c.last = Pos{f, line, 1}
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
	const reach = 100
	before, after := p.splitLine()
	if shown := lastCharacters(before, reach); len(shown) < len(before) {
		before = "…" + shown
	}
	if shown, hidden := SplitAt(after, reach); hidden != "" {
		after = shown + "…"
	}
	before = breakLogCommands(blankControls(before)) // now, as escaping it later would move the text from over the caret
	after = blankControls(after)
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

func lastCharacters(text string, characters int) string {
	from := len(text)
	for range characters {
		_, size := utf8.DecodeLastRuneInString(text[:from])
		from -= size
	}
	return text[from:]
}

func blankControls(text string) string {
	return strings.Map(func(r rune) rune {
		if IsControl(r) {
			return ' '
		}
		return r
	}, text)
}
