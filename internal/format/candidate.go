package format

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Candidate is a file in a folder, read far enough to tell what it is meant to be.
type Candidate struct {
	Path string
	// Map is the file's content, if that is a JSON or YAML map.
	Map *doc.Value
	// Start is the beginning of its text, for a file that does not parse. It has only the ASCII,
	// which is also what remains of UTF-16 and UTF-32 without their zero bytes.
	Start string
}

// LooseJSONExtensions are those of JSON with comments. A YAML parser may accept such
// a file and misread it, as it takes a comment for part of a key.
var LooseJSONExtensions = []string{".jsonc", ".json5"}

// ReadCandidate reads an ordinary file. It leaves Start empty if Map can be trusted.
func ReadCandidate(disk source.Disk, path string) (Candidate, error) {
	const enough = 1 << 20 // bytes
	c := Candidate{Path: path}
	start, err := disk.ReadStart(path, enough)
	if err != nil {
		return c, err
	}
	c.Start = string(slices.DeleteFunc(start, func(b byte) bool { return b == 0 || b > '~' }))
	if c.IsMarkup() {
		return c, nil
	}
	c.Map = parseMap(disk, path)
	if c.Map != nil && !source.HasExtension(path, LooseJSONExtensions...) {
		c.Start = ""
	}
	return c, nil
}

func parseMap(disk source.Disk, path string) *doc.Value {
	file, err := disk.Read(path)
	if err != nil {
		return nil
	}
	root := doc.Parse(file, new(source.Errors))
	if root == nil || root.Kind != doc.Map {
		return nil
	}
	return root
}

// IsMarkup reports whether the text begins with a tag.
func (c Candidate) IsMarkup() bool { return strings.HasPrefix(strings.TrimSpace(c.Start), "<") }

// Has reports whether Map has a key, in any spelling.
func (c Candidate) Has(key string) bool { return c.Map != nil && c.Map.Lookup(key).Key != nil }

var (
	// preamble is what may come before the first key: comments, a Markdown fence, a directive and "---".
	preamble = regexp.MustCompile("^(?:\\s|(?:#|//|%|```|---).*|/\\*(?s:.*?)\\*/|\\{)*")
	firstKey = regexp.MustCompile(`^["']?([$\w-]+)`)
	anyKey   = regexp.MustCompile(`([\w-]+)["']?\s*:`)
)

// FirstKey returns what seems to be the first key in Start, folded.
func (c Candidate) FirstKey() string {
	if words := c.Words(firstKey); words != nil {
		return words[0]
	}
	return ""
}

// Keys returns what seem to be the keys in Start, at any depth, folded.
func (c Candidate) Keys() []string { return c.Words(anyKey) }

// Words returns a pattern's first group, folded, wherever it matches in a Start that may be a broken map.
func (c Candidate) Words(pattern *regexp.Regexp) (words []string) {
	if c.IsMarkup() {
		return nil
	}
	text := c.Start[len(preamble.FindString(c.Start)):]
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		words = append(words, source.Fold(match[1]))
	}
	return words
}
