package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

func parseJSON(file *source.File, errs *source.Errors) *Value {
	if err := json.Unmarshal([]byte(file.Text), new(json.RawMessage)); err != nil {
		errs.Add(file.At(0), explainJSON(file, err))
		return nil
	}
	r := jsonReader{in: json.NewDecoder(strings.NewReader(file.Text)), cursor: source.Cursor{File: file}, errs: errs}
	r.in.UseNumber()
	value, err := r.value(1)
	errs.Add(file.At(0), err)
	return value
}

const noComments = "JSON has no comments: remove this one, or use a .yaml file, where a comment starts with #"

// findJSONComment returns an error if the file is JSON up to a // or /* comment.
func findJSONComment(file *source.File) error {
	syntax, ok := errors.AsType[*json.SyntaxError](json.Unmarshal([]byte(file.Text), new(json.RawMessage)))
	if !ok {
		return nil
	}
	at := max(0, int(syntax.Offset)-1)
	rest := file.Text[at:]
	isComment := strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*")
	if !isComment {
		return nil
	}
	return source.Errorf(file.At(at), noComments)
}

func explainJSON(file *source.File, err error) error {
	syntax, ok := errors.AsType[*json.SyntaxError](err)
	if !ok {
		return err
	}
	at := max(0, int(syntax.Offset)-1)
	before, rest, hint := strings.TrimSpace(file.Text[:at]), file.Text[at:], ""
	switch {
	case strings.Contains(syntax.Error(), "max depth"):
		return source.Errorf(file.At(at), tooNested, MaxNesting)
	case strings.HasPrefix(rest, "/"), strings.HasPrefix(rest, "#"):
		return source.Errorf(file.At(at), noComments)
	case strings.HasSuffix(before, ",") && strings.ContainsAny(rest[:1], "]}"):
		hint = "; JSON allows no comma after the last item"
	case strings.HasPrefix(rest, "'"), strings.HasPrefix(rest, "“"):
		hint = `; JSON needs straight double quotes (")`
	case strings.HasPrefix(rest, "```"):
		hint = "; remove the Markdown fence"
	case strings.HasPrefix(rest, "\u00a0"):
		hint = "; this is a no-break space, and JSON needs a plain one"
	case strings.HasPrefix(rest, "Infinity"):
		hint = `; write "Infinity" in quotes`
	}
	return source.Errorf(file.At(at), "this is not valid JSON: %v%s", err, hint)
}

type jsonReader struct {
	in     *json.Decoder
	cursor source.Cursor
	errs   *source.Errors
}

func (r *jsonReader) value(depth int) (*Value, error) {
	text := r.cursor.File.Text
	v := &Value{Pos: r.cursor.At(len(text) - len(strings.TrimLeft(text[r.in.InputOffset():], " \t\n,:")))}
	if depth > MaxNesting {
		return nil, source.Errorf(v.Pos, tooNested, MaxNesting)
	}
	token, err := r.in.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case nil:
	case json.Delim:
		if err := r.members(v, token, depth); err != nil {
			return nil, err
		}
	case string:
		v.Kind, v.Text, v.Quoted = Scalar, token, true
	default:
		v.Kind, v.Text = Scalar, fmt.Sprint(token)
	}
	return v, nil
}

func (r *jsonReader) members(v *Value, open json.Delim, depth int) error {
	var members []*Value
	for r.in.More() {
		member, err := r.value(depth + 1)
		if err != nil {
			return err
		}
		members = append(members, member)
	}
	if open == '[' {
		v.Kind, v.Items = List, members
	} else {
		v.Kind = Map
		fields := fieldSet{of: v}
		for i := 0; i < len(members); i += 2 {
			fields.add(Field{members[i], members[i+1]}, r.errs)
		}
	}
	_, err := r.in.Token()
	return err
}

// AppendJSON appends the value as JSON. Plain scalars that are numbers or booleans stay so.
func (v *Value) AppendJSON(out []byte) []byte {
	switch v.Kind {
	case Null:
		return append(out, "null"...)
	case Scalar:
		if !v.Quoted && v.Text != "" && strings.ContainsAny(v.Text[:1], "-0123456789tf") && json.Valid([]byte(v.Text)) {
			return append(out, v.Text...)
		}
		return append(out, Quote(v.Text)...)
	case List:
		out = append(out, '[')
		for i, item := range v.Items {
			out = item.AppendJSON(comma(out, i))
		}
		return append(out, ']')
	default:
		out = append(out, '{')
		for i, field := range v.Fields {
			out = field.Value.AppendJSON(append(append(comma(out, i), Quote(field.Key.Text)...), ':'))
		}
		return append(out, '}')
	}
}

func comma(out []byte, index int) []byte {
	if index > 0 {
		return append(out, ',')
	}
	return out
}

// Quote writes text as a JSON string.
func Quote(text string) string {
	quoted, _ := json.Marshal(text) // a string cannot fail
	return string(quoted)
}
