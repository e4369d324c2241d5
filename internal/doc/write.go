package doc

import (
	"regexp"
	"strconv"
	"strings"
)

// Word makes a scalar that is written as it is, such as a number, a duration or a keyword.
func Word(text string) *Value { return &Value{Kind: Scalar, Text: text} }

// String makes a scalar that stays this text when it is read back.
func String(text string) *Value { return &Value{Kind: Scalar, Text: text, Quoted: true} }

// NewList makes a list.
func NewList(items ...*Value) *Value { return &Value{Kind: List, Items: items} }

// NewMap makes an empty map.
func NewMap() *Value { return &Value{Kind: Map} }

// Put adds an entry to a map, and returns the map.
func (v *Value) Put(key string, value *Value) *Value {
	v.Fields = append(v.Fields, Field{String(key), value})
	return v
}

var (
	// These need no quotes in any context, if they are not reserved.
	harmless = regexp.MustCompile(`^[\pL_$]([\pL\pN_$./ <>=+*()-]*[\pL\pN_$.)])?$`)
	reserved = regexp.MustCompile(`(?i)^(true|false|null|yes|no|on|off|y|n)$`)
	bareWord = regexp.MustCompile(`^[-+.]?[\pL\pN][\pL\pN.+-]*$`)
)

// Flow writes the value as YAML on one line.
func (v *Value) Flow() string {
	var parts []string
	switch v.Kind {
	case Null:
		return "null"
	case Scalar:
		return v.scalar()
	case List:
		for _, item := range v.Items {
			parts = append(parts, item.Flow())
		}
		return "[" + strings.Join(parts, ", ") + "]"
	default:
		for _, field := range v.Fields {
			parts = append(parts, field.Key.scalar()+": "+field.Value.Flow())
		}
		return "{" + strings.Join(parts, ", ") + "}"
	}
}

func (v *Value) scalar() string {
	switch text := strings.ToValidUTF8(v.Text, "\uFFFD"); {
	case !v.Quoted && (bareWord.MatchString(text) || v.LooksNumeric() || v.LooksGrouped()),
		harmless.MatchString(text) && !reserved.MatchString(text) && strings.Count(text, "(") == strings.Count(text, ")"):
		return text
	case strings.Contains(text, `"`) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return strconv.Quote(text) // Go's escapes are all YAML's too
	}
}

// YAML writes a map as a document. What fits on a line is written on one.
func (v *Value) YAML() string {
	if len(v.Items)+len(v.Fields) == 0 {
		return v.Flow() + "\n"
	}
	var out strings.Builder
	v.block(&out, "", "")
	return out.String()
}

// block writes a list's or a map's members a line each. The first has a margin of its own.
func (v *Value) block(out *strings.Builder, first, margin string) {
	const width = 88
	for _, field := range v.Fields {
		head := first + field.Key.scalar() + ":"
		if field.Value.fits(width - len(head)) {
			out.WriteString(head + " " + field.Value.Flow() + "\n")
		} else {
			out.WriteString(head + "\n")
			field.Value.block(out, margin+"  ", margin+"  ")
		}
		first = margin
	}
	for _, item := range v.Items {
		if item.fits(width - len(margin)) {
			out.WriteString(first + "- " + item.Flow() + "\n")
		} else {
			item.block(out, first+"- ", margin+"  ")
		}
		first = margin
	}
}

func (v *Value) fits(room int) bool { return len(v.Items)+len(v.Fields) == 0 || v.roomLeft(room) >= 0 }

func (v *Value) roomLeft(room int) int {
	room -= len(v.Text) + 2
	for i := 0; i < len(v.Items) && room >= 0; i++ {
		room = v.Items[i].roomLeft(room)
	}
	for i := 0; i < len(v.Fields) && room >= 0; i++ {
		room = v.Fields[i].Value.roomLeft(room - len(v.Fields[i].Key.Text) - 2)
	}
	return room
}
