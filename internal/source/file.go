package source

import (
	"sort"
	"strings"
	"unicode/utf8"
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
	text = strings.ReplaceAll(text, "\r\n", "\n")
	text = strings.ReplaceAll(text, "\r", "\n")
	lineCount := strings.Count(text, "\n") + 1
	f := &File{
		Name:  name,
		Text:  text,
		lines: make([]lineStart, 1, lineCount), // the first line starts at zero
	}
	var characters int32
	for offset, r := range text {
		if characters%stride == 0 {
			f.strides = append(f.strides, int32(offset))
		}
		characters++
		if r == '\n' {
			f.lines = append(f.lines, lineStart{offset: int32(offset + 1), characters: characters})
		}
	}
	return f
}

// IsXML reports whether the text begins with a tag.
func (f *File) IsXML() bool { return strings.HasPrefix(strings.TrimSpace(f.Text), "<") }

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
func (f *File) At(offset int) Pos {
	cursor := Cursor{File: f}
	return cursor.At(offset)
}

// Cursor finds the positions of rising offsets in linear time, even in a file of one long line.
type Cursor struct {
	File   *File
	offset int // the last one asked for
	last   Pos // its position
}

// At returns the position of a byte offset.
func (c *Cursor) At(offset int) Pos {
	f := c.File
	offset = max(0, min(offset, len(f.Text)))
	// Lines count from 1, so the offset's line is the number of lines that start at or before it.
	line := sort.Search(len(f.lines), func(i int) bool { return int(f.lines[i].offset) > offset })
	if line != c.last.Line || offset < c.offset {
		c.offset = int(f.lines[line-1].offset)
		c.last = Pos{File: f, Line: line, Column: 1}
	}
	c.last.Column += utf8.RuneCountInString(f.Text[c.offset:offset])
	c.offset = offset
	return c.last
}
