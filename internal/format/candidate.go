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
	// Start is the beginning of the text of a file that does not parse. Zero bytes and bytes
	// outside ASCII are left out, so that UTF-16 and UTF-32 read like UTF-8.
	Start string
}

// LooseJSONExtensions are those of JSON with comments. A YAML parser may accept such
// a file and misread it, as it takes a comment for part of a key.
var LooseJSONExtensions = []string{".jsonc", ".json5"}

// ReadCandidate reads an ordinary file. It leaves Start empty if Map can be trusted.
func ReadCandidate(disk source.Disk, path string) (Candidate, error) {
	const startBytes = 1024 * 1024
	c := Candidate{Path: path}
	start, err := disk.ReadStart(path, startBytes)
	if err != nil {
		return c, err
	}
	c.Start = string(slices.DeleteFunc(start, isZeroOrNotASCII))
	if c.IsMarkup() {
		return c, nil
	}
	c.Map = parseMap(disk, path)
	if c.Map != nil && !source.HasExtension(path, LooseJSONExtensions...) {
		c.Start = ""
	}
	return c, nil
}

func isZeroOrNotASCII(b byte) bool { return b == 0 || b > '~' }

// parseMap returns nil unless the file holds a JSON or YAML map.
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
	// preamble is what may come before the first key: comments, a Markdown fence, a directive, "---" and "{".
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

// Words returns the first group, folded, of each match of a pattern in Start after its preamble.
// It returns nil for markup.
func (c Candidate) Words(pattern *regexp.Regexp) []string {
	if c.IsMarkup() {
		return nil
	}
	text := strings.TrimPrefix(c.Start, preamble.FindString(c.Start))
	var words []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		words = append(words, source.Fold(match[1]))
	}
	return words
}
