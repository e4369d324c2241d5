package doc

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

func parseJSON(file *source.File, errs *source.Errors) *Value {
	if err := checkJSONSyntax(file); err != nil {
		errs.Add(file.At(0), explainJSON(file, err))
		return nil
	}
	r := jsonReader{
		in:     json.NewDecoder(strings.NewReader(file.Text)),
		cursor: source.Cursor{File: file},
		errs:   errs,
	}
	r.in.UseNumber()
	value, err := r.value(1)
	errs.Add(file.At(0), err)
	return value
}

func checkJSONSyntax(file *source.File) error {
	return json.Unmarshal([]byte(file.Text), new(json.RawMessage))
}

// offendingByte is the offset of the byte that a syntax error is about. The error's own offset is just past it.
func offendingByte(err *json.SyntaxError) int { return max(0, int(err.Offset)-1) }

const noComments = "JSON has no comments: remove this one, or use a .yaml file, where a comment starts with #"

// findJSONComment returns an error if the file is JSON up to a // or /* comment.
func findJSONComment(file *source.File) error {
	syntax, ok := errors.AsType[*json.SyntaxError](checkJSONSyntax(file))
	if !ok {
		return nil
	}
	at := offendingByte(syntax)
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
	at := offendingByte(syntax)
	before := strings.TrimSpace(file.Text[:at])
	rest := file.Text[at:]
	hint := ""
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

// jsonReader reads a file that is known to be valid JSON.
type jsonReader struct {
	in     *json.Decoder
	cursor source.Cursor
	errs   *source.Errors
}

// nextPos is where the next token begins. The decoder's offset is where the last one ended.
func (r *jsonReader) nextPos() source.Pos {
	text := r.cursor.File.Text
	fromToken := strings.TrimLeft(text[r.in.InputOffset():], " \t\n,:")
	return r.cursor.At(len(text) - len(fromToken))
}

func (r *jsonReader) value(depth int) (*Value, error) {
	v := &Value{Pos: r.nextPos()}
	if depth > MaxNesting {
		return nil, source.Errorf(v.Pos, tooNested, MaxNesting)
	}
	token, err := r.in.Token()
	if err != nil {
		return nil, err
	}
	switch token := token.(type) {
	case nil: // null
	case json.Delim:
		if err := r.members(v, token, depth); err != nil {
			return nil, err
		}
	case string:
		v.Kind = Scalar
		v.Text = token
		v.Quoted = true
	default: // a number or a bool
		v.Kind = Scalar
		v.Text = fmt.Sprint(token)
	}
	return v, nil
}

// members reads a list's items, or a map's keys and values in turn, into v.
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
		v.Kind = List
		v.Items = members
	} else {
		v.Kind = Map
		fields := fieldSet{into: v}
		for i := 0; i < len(members); i += 2 {
			fields.add(Field{Key: members[i], Value: members[i+1]}, r.errs)
		}
	}
	_, err := r.in.Token() // the closing bracket
	return err
}
