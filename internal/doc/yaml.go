package doc

import (
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rehearse/rehearse/internal/source"
)

// version12 matches a %YAML 1.2 directive, with the comments, markers and other directives before it.
var version12 = regexp.MustCompile(`\A((?:(?:%.*|(?:---|\.\.\.)?[ \t]*(?:#.*)?)\n)*%YAML[ \t]+1\.)2\b`)

// withVersion11 changes the directive to the only one that the parser takes. The
// parser reads the text alike under either, and no position moves.
func withVersion11(text string) string {
	if !strings.Contains(text, "%YAML") {
		return text
	}
	return version12.ReplaceAllString(text, "${1}1")
}

func parseYAML(file *source.File, errs *source.Errors) *Value {
	in := yaml.NewDecoder(strings.NewReader(withVersion11(file.Text)))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := in.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		switch {
		case err != nil:
			errs.Add(file.At(0), explainYAML(file, err))
			return nil
		case len(document.Content) == 0 || document.Content[0].Tag == "!!null":
		case root != nil:
			errs.Addf(source.Pos{File: file, Line: document.Line, Column: 1}, "a second YAML document begins here; a file holds one")
			return nil
		default:
			root = document.Content[0]
		}
	}
	if root == nil {
		errs.Addf(file.At(0), "the file is empty")
		return nil
	}
	r := yamlReader{file: file, errs: errs, anchors: map[*yaml.Node]*sized{}}
	if read := r.value(root, 1); !r.stopped {
		return read.Value
	}
	return nil
}

func explainYAML(file *source.File, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	pos := source.Pos{File: file, Line: max(1, load.Mark.Line), Column: max(1, load.Mark.Column)}
	if load.Stage == yaml.ReaderStage && load.Mark.Line == 0 {
		pos = file.At(load.Mark.Index)
	}
	line, hint := file.Line(pos.Line), ""
	switch indent := line[:len(line)-len(strings.TrimLeft(line, " \t\u00a0"))]; {
	case strings.Contains(load.Message, "max depth"):
		return source.Errorf(pos, tooNested, MaxNesting)
	case strings.Contains(indent, "\t"):
		hint = "; this line is indented with a tab, and YAML needs spaces"
	case strings.Contains(indent, "\u00a0"):
		hint = "; this line is indented with no-break spaces, and YAML needs plain ones"
	case strings.Contains(line+file.Line(pos.Line-1), ":\u00a0"):
		hint = "; a colon here or just above has a no-break space after it, and YAML needs a plain one"
	case strings.HasPrefix(line, "```"):
		hint = "; remove the Markdown fence"
	case strings.Contains(load.Message, "incompatible YAML"):
		hint = "; the versions that can be read are 1.1 and 1.2"
	case slashComment.MatchString(line) || slashComment.MatchString(file.Line(pos.Line-1)):
		hint = "; " + slashHint
	case strings.Contains(line, " !") && strings.Contains(load.Message+load.ContextMsg, "tag"):
		hint = "; " + bangHint
	case strings.Contains(line, "$.child"):
		hint = "; inside {...} and [...], put a node's path in quotes"
	case strings.ContainsAny(line, `?("'`) || strings.Contains(line, " in ["):
		hint = "; if this is an expression, put the whole of it in single quotes"
	case load.ContextMark.Line > 0 && load.ContextMark.Line != pos.Line:
		hint = "; check the indentation, and the brackets and quotes from " + source.Pos{File: file, Line: load.ContextMark.Line, Column: load.ContextMark.Column}.String()
	}
	return source.Errorf(pos, "this is not valid YAML: %s%s", load.Message, hint)
}

var (
	slashComment = regexp.MustCompile(`(^|\s)/[/*]`)
	// YAML reads such a comment as the start of the key that follows it.
	commentInKey = regexp.MustCompile(`^/[/*].*"`)
)

const slashHint = "// and /* do not start a comment: JSON has no comments, and a comment in YAML starts with #"

const bangHint = "YAML reads a leading '!' as a tag: write 'not' in its place, or put the expression in quotes"

var standardTags = []string{"", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge", "!!timestamp"}

// sized is a value with its size, bytes of text and height once aliases are expanded.
type sized struct {
	*Value
	size, bytes, height int
}

// yamlReader shares an anchor's value among its aliases, and counts what they would expand to.
type yamlReader struct {
	file    *source.File
	errs    *source.Errors
	anchors map[*yaml.Node]*sized // nil while the anchor is being read
	aliased sized                 // all aliases together
	stopped bool
}

func (r *yamlReader) stop(pos source.Pos, format string, args ...any) {
	if !r.stopped {
		r.errs.Addf(pos, format, args...)
	}
	r.stopped = true
}

func (r *yamlReader) value(n *yaml.Node, depth int) sized {
	v := sized{&Value{Pos: source.Pos{File: r.file, Line: n.Line, Column: n.Column}}, 1, len(n.Value), 1}
	if depth > MaxNesting {
		r.stop(v.Pos, tooNested, MaxNesting)
	}
	switch {
	case r.stopped:
		return v
	case n.Kind == yaml.AliasNode:
		return r.alias(n, v, depth)
	case !slices.Contains(standardTags, n.Tag):
		r.stop(v.Pos, "%s", bangHint)
	}
	members := make([]*Value, len(n.Content))
	for i, child := range n.Content {
		member := r.value(child, depth+1)
		members[i], v.height = member.Value, max(v.height, member.height+1)
		v.size, v.bytes = v.size+member.size, v.bytes+member.bytes
	}
	if n.Style&yaml.FlowStyle != 0 {
		r.checkCommas(members)
	}
	switch {
	case n.Kind == yaml.SequenceNode:
		v.Kind, v.Items = List, members
	case n.Kind == yaml.MappingNode:
		r.fields(v.Value, members)
	case n.Tag == "!!null":
		v.Text = n.Value
	default:
		v.Kind, v.Text, v.Quoted = Scalar, n.Value, n.Style&^yaml.TaggedStyle != 0 || n.Style != 0 && n.Tag == "!!str"
	}
	if n.Anchor != "" {
		r.anchors[n] = &v
	}
	return v
}

func (r *yamlReader) alias(n *yaml.Node, here sized, depth int) sized {
	target := r.anchors[n.Alias]
	if target == nil {
		r.stop(here.Pos, "the alias *%s is inside its own anchor", n.Value)
		return here
	}
	if r.aliased.size += target.size; r.aliased.size > MaxAliasValues {
		r.stop(here.Pos, "aliases expand to more than the limit of %d values", MaxAliasValues)
	}
	if r.aliased.bytes += target.bytes; r.aliased.bytes > MaxAliasText {
		r.stop(here.Pos, "aliases expand to more than the limit of %d MiB of text", MaxAliasText>>20)
	}
	if depth+target.height > MaxNesting+1 {
		r.stop(here.Pos, tooNested, MaxNesting)
	}
	return *target
}

// checkCommas finds an expression such as max(0, x) that a comma has split in two.
func (r *yamlReader) checkCommas(members []*Value) {
	var open *Value
	for _, v := range members {
		switch balance := strings.Count(v.Text, "(") - strings.Count(v.Text, ")"); {
		case v.Quoted:
		case balance > 0 && open == nil:
			open = v
		case balance < 0 && open != nil:
			r.stop(open.Pos, "inside {...} and [...] a comma ends a value, which leaves %s unbalanced: put the whole expression in quotes", open.Describe())
		}
	}
}

// fields applies merge keys: a map's own keys win, and then the earlier of the merged maps.
func (r *yamlReader) fields(v *Value, members []*Value) {
	v.Kind = Map
	set := fieldSet{of: v}
	var merged []*Value
	for i := 0; i+1 < len(members) && !r.stopped; i += 2 {
		switch key := members[i]; {
		case key.Kind == List || key.Kind == Map:
			r.stop(key.Pos, "a key must be a name, not %s", key.Describe())
		case !key.Quoted && commentInKey.MatchString(key.Text):
			r.stop(key.Pos, "%s", slashHint)
		case key.Text == "<<" && !key.Quoted:
			merged = append(merged, members[i+1].Each()...)
		default:
			set.add(Field{key, members[i+1]}, r.errs)
		}
	}
	for _, from := range merged {
		if from.Kind != Map {
			r.stop(from.Pos, "'<<' merges maps, not %s", from.Describe())
		}
		for _, field := range from.Fields {
			if set.first[field.Key.Text] == nil {
				set.add(field, r.errs)
			}
		}
	}
}
