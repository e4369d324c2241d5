// Package btcpp reads BehaviorTree.CPP XML and ticks it by that library's rules
// (version 4.10), with Nav2's control nodes (version 1.5).
//
// Those rules differ from the engine's: a fourth answer, statuses that outlive
// completion, loops inside a tick, and timers that fire between ticks.
package btcpp

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/source"
)

// MaxElements is the most elements and attributes that a file and those it includes may have.
const MaxElements = 400_000

const maxAttributes = 500

type element struct {
	tag        string
	attributes []attribute
	children   []*element
	pos        source.Pos
}

type attribute struct {
	name, value string
	pos         source.Pos // of the value
}

// attribute returns nil if the element has none of that name.
func (e *element) attribute(name string) *attribute {
	for i := range e.attributes {
		if e.attributes[i].name == name {
			return &e.attributes[i]
		}
	}
	return nil
}

func (e *element) value(name string) string {
	if a := e.attribute(name); a != nil {
		return a.value
	}
	return ""
}

type span struct{ from, to int }

// mask blanks comments and attribute values, where BehaviorTree.CPP accepts what
// XML forbids: "--", "&&" and "<". It also blanks what the library does not read, and the colons
// of names, as it knows no name spaces. It returns where the values were. Offsets stay as they are.
func mask(text string) (masked []byte, values []span) {
	masked = []byte(text)
	blank := func(from int, end string) (to int) {
		length := strings.Index(text[from:], end)
		if length < 0 {
			return len(text)
		}
		for i := from; i < from+length; i++ {
			masked[i] = ' '
		}
		return from + length
	}
	inTag := false
	for i := 0; i < len(text) && len(values) <= MaxElements; i++ {
		switch c := text[i]; {
		case inTag && (c == '"' || c == '\''):
			values = append(values, span{i + 1, blank(i+1, text[i:i+1])})
			i = values[len(values)-1].to
		case inTag && c == ':':
			masked[i] = '_'
		case inTag:
			inTag = c != '>'
		case c == '&' || c == ']': // in a description
			masked[i] = ' '
		case c != '<':
		case strings.HasPrefix(text[i:], "<!--"):
			i = blank(i+len("<!--"), "-->")
		case strings.HasPrefix(text[i:], "<![CDATA["):
			i = blank(i+len("<![CDATA["), "]]>") + len("]]")
		case strings.HasPrefix(text[i:], "<?"): // the text is decoded already, whatever a declaration says
			i = blank(min(i+len("<?x"), len(text)), "?>")
		case strings.HasPrefix(text[i:], "<!"):
			i = blank(min(i+len("<!D"), len(text)), ">")
		default:
			inTag = true
		}
	}
	return masked, values
}

var namedEntities = map[string]string{"lt": "<", "gt": ">", "amp": "&", "quot": `"`, "apos": "'"}

// entity returns what a name between "&" and ";" stands for, or "".
func entity(name string) string {
	digits, numbered := strings.CutPrefix(name, "#")
	if !numbered {
		return namedEntities[name]
	}
	base := 10
	if rest, hex := strings.CutPrefix(digits, "x"); hex {
		digits, base = rest, 16
	}
	if code, err := strconv.ParseUint(digits, base, 21); err == nil {
		return string(rune(code))
	}
	return ""
}

// unescape reads XML's entities, and leaves any other "&" as it is.
func unescape(raw string) string {
	if !strings.Contains(raw, ";") {
		return raw
	}
	var out strings.Builder
	mark := ""
	for part := range strings.SplitSeq(raw, "&") {
		if name, rest, closed := strings.Cut(part, ";"); mark != "" && closed && entity(name) != "" {
			mark, part = entity(name), rest
		}
		out.WriteString(mark)
		out.WriteString(part)
		mark = "&"
	}
	return out.String()
}

// parseXML returns the document's top element, and adds its elements and attributes to a count.
func parseXML(file *source.File, count *int) (*element, error) {
	masked, values := mask(file.Text)
	in, cursor := xml.NewDecoder(bytes.NewReader(masked)), source.Cursor{File: file}
	document := new(element)
	open := []*element{document}
	for *count += len(values); ; {
		offset := int(in.InputOffset())
		token, err := in.Token()
		switch {
		case errors.Is(err, io.EOF) && len(document.children) == 0:
			return nil, source.Errorf(file.At(0), "the file has no XML element")
		case errors.Is(err, io.EOF):
			return document.children[0], nil
		case err != nil:
			return nil, explainXML(file.At(int(in.InputOffset())-1), err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			open = open[:len(open)-1]
		case xml.StartElement:
			e, parent := &element{tag: file.Text[offset+1:][:len(token.Name.Local)], pos: cursor.At(offset)}, open[len(open)-1]
			switch *count++; {
			case *count > MaxElements || len(token.Attr) > len(values):
				return nil, source.Errorf(e.pos, "the tree's files have more than the limit of %d elements and attributes", MaxElements)
			case len(token.Attr) > maxAttributes:
				return nil, source.Errorf(e.pos, "<%s> has more than the limit of %d attributes", source.Brief(e.tag), maxAttributes)
			case len(open) > engine.MaxDepth+2:
				return nil, source.Errorf(e.pos, "%s", tooDeep)
			case parent == document && len(document.children) > 0:
				return nil, source.Errorf(e.pos, "a second top element begins here; a file has one <root>")
			}
			e.attributes = make([]attribute, 0, len(token.Attr))
			for i, a := range token.Attr {
				before := strings.TrimRight(file.Text[:values[i].from-1], "= \t\n")
				read := attribute{before[len(before)-len(a.Name.Local):], unescape(file.Text[values[i].from:values[i].to]), cursor.At(values[i].from)}
				if e.attribute(read.name) != nil {
					return nil, source.Errorf(read.pos, "the attribute '%s' is given twice", source.Brief(read.name))
				}
				e.attributes = append(e.attributes, read)
			}
			values, parent.children, open = values[len(token.Attr):], append(parent.children, e), append(open, e)
		}
	}
}

func explainXML(pos source.Pos, err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return source.Errorf(pos, "this is not valid XML: %s", syntax.Msg)
	}
	return source.Errorf(pos, "this is not valid XML: %v", err)
}
