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
	root, err := decodeOneDocument(file)
	if err != nil {
		errs.Add(file.At(0), err)
		return nil
	}
	r := yamlReader{file: file, errs: errs, anchors: map[*yaml.Node]*sizedValue{}}
	read := r.value(root, 1)
	if r.stopped {
		return nil
	}
	return read.Value
}

// decodeOneDocument returns the root of a file's only document. Empty documents do not count.
func decodeOneDocument(file *source.File) (*yaml.Node, error) {
	in := yaml.NewDecoder(strings.NewReader(withVersion11(file.Text)))
	var root *yaml.Node
	for {
		var document yaml.Node
		err := in.Decode(&document)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return nil, explainYAML(file, err)
		}
		if len(document.Content) == 0 || document.Content[0].Tag == "!!null" {
			continue
		}
		if root != nil {
			pos := source.Pos{File: file, Line: document.Line, Column: 1}
			return nil, source.Errorf(pos, "a second YAML document begins here; a file holds one")
		}
		root = document.Content[0]
	}
	if root == nil {
		return nil, source.Errorf(file.At(0), "the file is empty")
	}
	return root, nil
}

var standardTags = []string{
	"", "!!str", "!!int", "!!float", "!!bool", "!!null", "!!seq", "!!map", "!!merge", "!!timestamp",
}

// sizedValue is a value with the size that it has once its aliases are expanded.
type sizedValue struct {
	*Value
	values int // itself and all below it
	bytes  int // of text
	height int // 1 for a scalar
}

// yamlReader shares an anchor's value among its aliases, and counts what they would expand to.
type yamlReader struct {
	file    *source.File
	errs    *source.Errors
	anchors map[*yaml.Node]*sizedValue // nil while the anchor is being read
	stopped bool

	aliasedValues, aliasedBytes int // of all aliases together
}

// stop reports a mistake after which the file cannot be read. Only the first is reported.
func (r *yamlReader) stop(pos source.Pos, format string, args ...any) {
	if !r.stopped {
		r.errs.Addf(pos, format, args...)
	}
	r.stopped = true
}

func (r *yamlReader) value(n *yaml.Node, depth int) sizedValue {
	v := sizedValue{
		Value:  &Value{Pos: source.Pos{File: r.file, Line: n.Line, Column: n.Column}},
		values: 1,
		bytes:  len(n.Value),
		height: 1,
	}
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
		members[i] = member.Value
		v.values += member.values
		v.bytes += member.bytes
		v.height = max(v.height, member.height+1)
	}
	if n.Style&yaml.FlowStyle != 0 {
		r.checkCommas(members)
	}

	switch {
	case n.Kind == yaml.SequenceNode:
		v.Kind = List
		v.Items = members
	case n.Kind == yaml.MappingNode:
		r.fillMap(v.Value, members)
	case n.Tag == "!!null":
		v.Text = n.Value
	default:
		v.Kind = Scalar
		v.Text = n.Value
		v.Quoted = isMarkedAsText(n)
	}
	if n.Anchor != "" {
		r.anchors[n] = &v
	}
	return v
}

// isMarkedAsText reports whether a scalar is in quotes, is a block of text, or has !!str written before it.
func isMarkedAsText(n *yaml.Node) bool {
	switch n.Style {
	case 0: // plain
		return false
	case yaml.TaggedStyle: // plain, after a tag
		return n.Tag == "!!str"
	default:
		return true
	}
}

// alias returns the value of an alias's anchor. Here is an empty value at the alias's own position.
func (r *yamlReader) alias(n *yaml.Node, here sizedValue, depth int) sizedValue {
	target := r.anchors[n.Alias]
	if target == nil {
		r.stop(here.Pos, "the alias *%s is inside its own anchor", n.Value)
		return here
	}
	r.aliasedValues += target.values
	r.aliasedBytes += target.bytes
	deepest := depth + target.height - 1
	const mebibyte = 1 << 20
	switch {
	case r.aliasedValues > MaxAliasValues:
		r.stop(here.Pos, "aliases expand to more than the limit of %d values", MaxAliasValues)
	case r.aliasedBytes > MaxAliasText:
		r.stop(here.Pos, "aliases expand to more than the limit of %d MiB of text", MaxAliasText/mebibyte)
	case deepest > MaxNesting:
		r.stop(here.Pos, tooNested, MaxNesting)
	}
	return *target
}

// checkCommas finds an expression such as max(0, x) that a comma has split in two.
func (r *yamlReader) checkCommas(members []*Value) {
	var unclosed *Value
	for _, v := range members {
		if v.Quoted {
			continue
		}
		balance := strings.Count(v.Text, "(") - strings.Count(v.Text, ")")
		switch {
		case balance > 0 && unclosed == nil:
			unclosed = v
		case balance < 0 && unclosed != nil:
			const text = "inside {...} and [...] a comma ends a value, which leaves %s unbalanced: " +
				"put the whole expression in quotes"
			r.stop(unclosed.Pos, text, unclosed.Describe())
		}
	}
}

// fillMap makes v a map of members, which are keys and values in turn.
func (r *yamlReader) fillMap(v *Value, members []*Value) {
	v.Kind = Map
	set := fieldSet{into: v}
	var toMerge []*Value
	for i := 0; i+1 < len(members) && !r.stopped; i += 2 {
		key, value := members[i], members[i+1]
		switch {
		case key.Kind == List || key.Kind == Map:
			r.stop(key.Pos, "a key must be a name, not %s", key.Describe())
		case !key.Quoted && commentInKey.MatchString(key.Text):
			r.stop(key.Pos, "%s", slashHint)
		case !key.Quoted && key.Text == "<<":
			toMerge = append(toMerge, value.Each()...)
		default:
			set.add(Field{Key: key, Value: value}, r.errs)
		}
	}
	for _, from := range toMerge {
		r.merge(&set, from)
	}
}

// merge adds the entries of a map under '<<' whose keys the set does not have yet.
// So a map's own keys win, and then those of the earlier merged map.
func (r *yamlReader) merge(set *fieldSet, from *Value) {
	if from.Kind != Map {
		r.stop(from.Pos, "'<<' merges maps, not %s", from.Describe())
	}
	for _, field := range from.Fields {
		if set.keys[field.Key.Text] == nil {
			set.add(field, r.errs)
		}
	}
}
