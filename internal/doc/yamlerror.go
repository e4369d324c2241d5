package doc

import (
	"errors"
	"regexp"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/rehearse/rehearse/internal/source"
)

// explainYAML gives a parser's error a position, and advice if the mistake is a usual one.
func explainYAML(file *source.File, err error) error {
	load, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return err
	}
	pos := source.Pos{File: file, Line: max(1, load.Mark.Line), Column: max(1, load.Mark.Column)}
	if load.Stage == yaml.ReaderStage && load.Mark.Line == 0 { // an error in the encoding has only an offset
		pos = file.At(load.Mark.Index)
	}
	if strings.Contains(load.Message, "max depth") {
		return source.Errorf(pos, tooNested, MaxNesting)
	}
	if hint := yamlHint(load, pos); hint != "" {
		return source.Errorf(pos, "this is not valid YAML: %s; %s", load.Message, hint)
	}
	return source.Errorf(pos, "this is not valid YAML: %s", load.Message)
}

// yamlHint guesses the cause of an error from the line that it is on, and the one above. It may be "".
func yamlHint(load *yaml.LoadError, pos source.Pos) string {
	const noBreakSpace = "\u00a0"
	line := pos.File.Line(pos.Line)
	above := pos.File.Line(pos.Line - 1)
	indent := strings.TrimSuffix(line, strings.TrimLeft(line, " \t"+noBreakSpace))
	switch {
	case strings.Contains(indent, "\t"):
		return "this line is indented with a tab, and YAML needs spaces"
	case strings.Contains(indent, noBreakSpace):
		return "this line is indented with no-break spaces, and YAML needs plain ones"
	case strings.Contains(line+above, ":"+noBreakSpace):
		return "a colon here or just above has a no-break space after it, and YAML needs a plain one"
	case strings.HasPrefix(line, "```"):
		return "remove the Markdown fence"
	case strings.Contains(load.Message, "incompatible YAML"):
		return "the versions that can be read are 1.1 and 1.2"
	case slashComment.MatchString(line) || slashComment.MatchString(above):
		return slashHint
	case strings.Contains(line, " !") && strings.Contains(load.Message+load.ContextMsg, "tag"):
		return bangHint
	case strings.Contains(line, "$.child"):
		return "inside {...} and [...], put a node's path in quotes"
	case strings.ContainsAny(line, `?("'`) || strings.Contains(line, " in ["):
		return "if this is an expression, put the whole of it in single quotes"
	case load.ContextMark.Line > 0 && load.ContextMark.Line != pos.Line:
		start := source.Pos{File: pos.File, Line: load.ContextMark.Line, Column: load.ContextMark.Column}
		return "check the indentation, and the brackets and quotes from " + start.String()
	}
	return ""
}

var (
	slashComment = regexp.MustCompile(`(^|\s)/[/*]`)
	// YAML reads such a comment as the start of the key that follows it.
	commentInKey = regexp.MustCompile(`^/[/*].*"`)
)

const slashHint = "// and /* do not start a comment: JSON has no comments, and a comment in YAML starts with #"

const bangHint = "YAML reads a leading '!' as a tag: write 'not' in its place, or put the expression in quotes"
