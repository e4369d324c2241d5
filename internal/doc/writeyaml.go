package doc

import (
	"regexp"
	"strconv"
	"strings"
)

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

// scalar writes a scalar, in quotes if it needs them.
func (v *Value) scalar() string {
	text := strings.ToValidUTF8(v.Text, "\uFFFD")
	isWord := !v.Quoted && (bareWord.MatchString(text) || v.LooksNumeric() || v.LooksGrouped())
	switch {
	case isWord || staysText(text):
		return text
	case strings.Contains(text, `"`) && isPrintable(text):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	default:
		return strconv.Quote(text) // Go's escapes are all YAML's too
	}
}

// staysText reports whether some text, with no quotes, is read back as the same string in any context.
func staysText(text string) bool {
	isBalanced := strings.Count(text, "(") == strings.Count(text, ")") // see yamlReader.checkCommas
	return harmless.MatchString(text) && !reserved.MatchString(text) && isBalanced
}

func isPrintable(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) })
}

// YAML writes a map as a document. What fits on a line is written on one.
func (v *Value) YAML() string {
	if !v.hasMembers() {
		return v.Flow() + "\n"
	}
	var out strings.Builder
	v.block(&out, "", "")
	return out.String()
}

// block writes a list's or a map's members a line each. FirstMargin goes before the first line,
// which may have the "- " of an enclosing list, and margin before the others.
func (v *Value) block(out *strings.Builder, firstMargin, margin string) {
	const width = 88
	for _, field := range v.Fields {
		head := firstMargin + field.Key.scalar() + ":"
		if field.Value.fits(width - len(head)) {
			out.WriteString(head + " " + field.Value.Flow() + "\n")
		} else {
			out.WriteString(head + "\n")
			field.Value.block(out, margin+"  ", margin+"  ")
		}
		firstMargin = margin
	}
	for _, item := range v.Items {
		if item.fits(width - len(margin)) {
			out.WriteString(firstMargin + "- " + item.Flow() + "\n")
		} else {
			item.block(out, firstMargin+"- ", margin+"  ")
		}
		firstMargin = margin
	}
}

func (v *Value) hasMembers() bool { return len(v.Items) > 0 || len(v.Fields) > 0 }

// fits reports whether to write a value on one line that has room for some more bytes. A scalar cannot be split.
func (v *Value) fits(room int) bool { return !v.hasMembers() || v.roomLeft(room) >= 0 }

// roomLeft takes an estimate of the value's width on one line from room. It stops counting once that is negative.
func (v *Value) roomLeft(room int) int {
	const punctuation = len(", ") // or ": ", or a pair of brackets
	room -= len(v.Text) + punctuation
	for i := 0; i < len(v.Items) && room >= 0; i++ {
		room = v.Items[i].roomLeft(room)
	}
	for i := 0; i < len(v.Fields) && room >= 0; i++ {
		field := v.Fields[i]
		room -= len(field.Key.Text) + punctuation
		room = field.Value.roomLeft(room)
	}
	return room
}
