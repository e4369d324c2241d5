package doc

import (
	"encoding/json"
	"strings"
)

// AppendJSON appends the value as JSON. Plain scalars that are numbers or booleans stay so.
func (v *Value) AppendJSON(out []byte) []byte {
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case Scalar:
		if !v.Quoted && isJSONNumberOrBool(v.Text) {
			return append(out, v.Text...)
		}
		return append(out, Quote(v.Text)...)
	case List:
		out = append(out, '[')
		for i, item := range v.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.AppendJSON(out)
		}
		return append(out, ']')
	default:
		out = append(out, '{')
		for i, field := range v.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = append(out, Quote(field.Key.Text)...)
			out = append(out, ':')
			out = field.Value.AppendJSON(out)
		}
		return append(out, '}')
	}
}

func isJSONNumberOrBool(text string) bool {
	const firstCharacters = "-0123456789tf" // of a number, true and false
	return text != "" && strings.ContainsAny(text[:1], firstCharacters) && json.Valid([]byte(text))
}

// Quote writes text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
