package btcpp

import (
	"strconv"
	"strings"
)

// The library's parser accepts what XML forbids, and real files rely on that. This file makes such a text fit for Go's.

type span struct{ from, to int }

// masker blanks parts of a text. Offsets stay as they are.
type masker struct {
	text   string
	masked []byte
	values []span // where the attributes' values were
}

// mask blanks comments and attribute values, which may have "--", "&&" and "<". It also blanks
// what the library does not read, and the colons of names, as it knows no name spaces.
func mask(text string) (masked []byte, values []span) {
	m := masker{text: text, masked: []byte(text)}
	for i := 0; i < len(text) && len(m.values) <= MaxElements; i++ {
		switch text[i] {
		case '&', ']': // in a description
			m.masked[i] = ' '
		case '<':
			i = m.markup(i)
		}
	}
	return m.masked, m.values
}

// markup masks what begins with the "<" at an offset, and returns the offset of the last byte that it has dealt with.
func (m *masker) markup(at int) int {
	switch rest := m.text[at:]; {
	case strings.HasPrefix(rest, "<!--"):
		return m.blank(at+len("<!--"), "-->")
	case strings.HasPrefix(rest, "<![CDATA["):
		return m.blank(at+len("<![CDATA["), "]]>") + len("]]")
	case strings.HasPrefix(rest, "<?"): // the text is decoded already, whatever a declaration says
		return m.blank(min(at+len("<?x"), len(m.text)), "?>")
	case strings.HasPrefix(rest, "<!"):
		return m.blank(min(at+len("<!D"), len(m.text)), ">")
	}
	return m.tag(at)
}

func (m *masker) tag(at int) int {
	for ; at < len(m.text) && m.text[at] != '>' && len(m.values) <= MaxElements; at++ {
		switch c := m.text[at]; c {
		case '"', '\'':
			from := at + 1
			at = m.blank(from, string(c))
			m.values = append(m.values, span{from, at})
		case ':':
			m.masked[at] = '_'
		}
	}
	return at
}

// blank blanks from an offset up to the next end, and returns where that is. Without one it blanks nothing.
func (m *masker) blank(from int, end string) (to int) {
	length := strings.Index(m.text[from:], end)
	if length < 0 {
		return len(m.text)
	}
	for i := from; i < from+length; i++ {
		m.masked[i] = ' '
	}
	return from + length
}

var namedEntities = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`, "apos": "'"}

// leadingEntity returns what the entity at the start of a text stands for, and its length. That is 0 if there is none.
func leadingEntity(text string) (meaning string, length int) {
	const longest = 32
	if text[0] != '&' {
		return "", 0
	}
	name, _, closed := strings.Cut(text[1:min(len(text), longest)], ";")
	meaning = namedEntities[name]
	if digits, numbered := strings.CutPrefix(name, "#"); numbered {
		meaning = numberedEntity(digits)
	}
	if !closed || meaning == "" {
		return "", 0
	}
	return meaning, len("&;") + len(name)
}

func numberedEntity(digits string) string {
	const bitsOfRune = 21
	base := 10
	if rest, isHex := strings.CutPrefix(digits, "x"); isHex {
		digits = rest
		base = 16
	}
	code, err := strconv.ParseUint(digits, base, bitsOfRune)
	if err != nil {
		return ""
	}
	return string(rune(code))
}

// unescape reads XML's entities, and leaves any other "&" as it is.
func unescape(raw string) string {
	if !strings.Contains(raw, "&") {
		return raw
	}
	var out strings.Builder
	for raw != "" {
		piece, length := leadingPiece(raw)
		out.WriteString(piece)
		raw = raw[length:]
	}
	return out.String()
}

// leadingPiece is the meaning and the length of an entity, or of any other one byte.
func leadingPiece(raw string) (meaning string, length int) {
	if meaning, length := leadingEntity(raw); length > 0 {
		return meaning, length
	}
	return raw[:1], 1
}

// rawOffset finds, in a text with entities, the place of an offset in what it stands for.
func rawOffset(raw string, offset int) int {
	at := 0
	for offset > 0 && at < len(raw) {
		piece, length := leadingPiece(raw[at:])
		offset -= len(piece)
		at += length
	}
	return at
}
