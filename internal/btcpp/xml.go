package btcpp

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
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
	raw         span       // the value's bytes in its file; empty if no XML file has it
}

// at is the position of a byte of the value.
func (a attribute) at(offset int) source.Pos {
	if a.raw == (span{}) {
		return a.pos
	}
	raw := a.pos.File.Text[a.raw.from:a.raw.to]
	return a.pos.File.At(a.raw.from + rawOffset(raw, offset))
}

// attributeNamed returns nil if there is none of that name.
func attributeNamed(attributes []attribute, name string) *attribute {
	for i := range attributes {
		if attributes[i].name == name {
			return &attributes[i]
		}
	}
	return nil
}

func (e *element) attribute(name string) *attribute { return attributeNamed(e.attributes, name) }

// value is an attribute's value, or "".
func (e *element) value(name string) string {
	if a := e.attribute(name); a != nil {
		return a.value
	}
	return ""
}

// walk visits an element and all below it.
func (e *element) walk(visit func(*element)) {
	visit(e)
	for _, child := range e.children {
		child.walk(visit)
	}
}

// xmlParser builds elements from the tokens of a masked text, and takes their names and values from the real one.
type xmlParser struct {
	file   *source.File
	cursor source.Cursor
	values []span     // of the attributes that are still to come
	open   []*element // the document, and then each element that has not ended
	count  *int
}

// parseXML returns the document's top element, and adds its elements and attributes to a count.
func parseXML(file *source.File, count *int) (*element, error) {
	masked, values := mask(file.Text)
	*count += len(values)
	document := new(element)
	p := xmlParser{file: file, cursor: source.Cursor{File: file}, values: values, count: count}
	p.open = append(p.open, document)
	err := p.parse(xml.NewDecoder(bytes.NewReader(masked)))
	switch {
	case err != nil:
		return nil, err
	case len(document.children) == 0:
		return nil, source.Errorf(file.At(0), "the file has no XML element")
	}
	return document.children[0], nil
}

func (p *xmlParser) parse(in *xml.Decoder) error {
	for {
		offset := int(in.InputOffset())
		token, err := in.Token()
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return explainXML(p.file.At(int(in.InputOffset())-1), err)
		}
		switch token := token.(type) {
		case xml.EndElement:
			p.open = p.open[:len(p.open)-1]
		case xml.StartElement:
			if err := p.start(token, offset); err != nil {
				return err
			}
		}
	}
}

func (p *xmlParser) start(token xml.StartElement, offset int) error {
	tagStart := offset + len("<")
	e := &element{tag: p.file.Text[tagStart : tagStart+len(token.Name.Local)], pos: p.cursor.At(offset)}
	*p.count++
	if err := p.checkLimits(e, len(token.Attr)); err != nil {
		return err
	}
	e.attributes = make([]attribute, 0, len(token.Attr))
	for _, masked := range token.Attr {
		a := p.nextAttribute(len(masked.Name.Local))
		if e.attribute(a.name) != nil {
			return source.Errorf(a.pos, "the attribute '%s' is given twice", source.Brief(a.name))
		}
		e.attributes = append(e.attributes, a)
	}
	parent := p.open[len(p.open)-1]
	parent.children = append(parent.children, e)
	p.open = append(p.open, e)
	return nil
}

func (p *xmlParser) checkLimits(e *element, attributes int) error {
	const levelsAboveTree = 2 // <root> and <BehaviorTree>
	switch document := p.open[0]; {
	case *p.count > MaxElements || attributes > len(p.values):
		return source.Errorf(e.pos,
			"the tree's files have more than the limit of %d elements and attributes", MaxElements)
	case attributes > maxAttributes:
		return source.Errorf(e.pos, "<%s> has more than the limit of %d attributes", source.Brief(e.tag), maxAttributes)
	case len(p.open) > engine.MaxDepth+levelsAboveTree:
		return source.Errorf(e.pos, "%s", tooDeep)
	case len(p.open) == 1 && len(document.children) > 0:
		return source.Errorf(e.pos, "a second top element begins here; a file has one <root>")
	}
	return nil
}

func (p *xmlParser) nextAttribute(nameLength int) attribute {
	raw := p.values[0]
	p.values = p.values[1:]
	openingQuote := raw.from - 1
	upToName := strings.TrimRight(p.file.Text[:openingQuote], "= \t\n")
	return attribute{
		name:  upToName[len(upToName)-nameLength:],
		value: unescape(p.file.Text[raw.from:raw.to]),
		pos:   p.cursor.At(raw.from),
		raw:   raw,
	}
}

func explainXML(pos source.Pos, err error) error {
	if syntax, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return source.Errorf(pos, "this is not valid XML: %s", syntax.Msg)
	}
	return source.Errorf(pos, "this is not valid XML: %v", err)
}
