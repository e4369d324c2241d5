package lintrule

import (
	"regexp"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Comment is one that silences rules, as in "# nolint: unchecked-guard, repeated-action -- a reason".
type Comment struct {
	Pos   source.Pos
	Rules []string
	// From and To are the first and the last place that it is about.
	From, To source.Pos
}

const directive = `\s*nolint\s*:\s*([\w-]*\w(?:\s*,\s*[\w-]*\w)*)`

var (
	inXML      = regexp.MustCompile(`^<!--` + directive)
	xmlMarkup  = regexp.MustCompile(`(?s)<!--.*?-->|<[^!?](?:[^>"']|"[^"]*"|'[^']*')*>`)
	inLine     = regexp.MustCompile(`(?:^|\s)(?:#|//|/\*)` + directive)
	saysNoCode = regexp.MustCompile(`^\s*(?:#|//|/\*.*\*/\s*$|$)`)
)

// Comments finds those of a file, in order. One that follows something on its line is about that,
// and any other about what comes next. In XML that is a tag, and in other files a line.
func Comments(file *source.File) []Comment {
	switch {
	case !strings.Contains(file.Text, "nolint"):
		return nil
	case file.IsXML():
		return commentsOnTags(file)
	default:
		return commentsOnLines(file)
	}
}

func rulesIn(list string) []string { return strings.Fields(strings.ReplaceAll(list, ",", " ")) }

func commentsOnTags(file *source.File) (comments []Comment) {
	cursor := source.Cursor{File: file}
	var from, to source.Pos // of the last tag
	placed := 0             // the comments after these wait for the next tag
	for _, span := range xmlMarkup.FindAllStringIndex(file.Text, -1) {
		markup := file.Text[span[0]:span[1]]
		start := cursor.At(span[0])
		if match := inXML.FindStringSubmatch(markup); match != nil {
			comments = append(comments, Comment{Pos: start, Rules: rulesIn(match[1]), From: from, To: to})
			if to.Line == start.Line && endsLine(file.Text[span[1]:]) {
				placed = len(comments)
			}
		}
		if !strings.HasPrefix(markup, "<!--") {
			from = start
			to = cursor.At(span[1] - 1)
			placed = place(comments, placed, from, to)
		}
	}
	return comments
}

func endsLine(rest string) bool {
	rest = strings.TrimLeft(rest, " \t")
	return rest == "" || rest[0] == '\n'
}

func commentsOnLines(file *source.File) (comments []Comment) {
	placed := 0
	number := 0
	for line := range strings.SplitSeq(file.Text, "\n") {
		number++
		from := source.Pos{File: file, Line: number, Column: 1}
		if match := inLine.FindStringSubmatch(line); match != nil {
			comments = append(comments, Comment{Pos: from, Rules: rulesIn(match[1])})
		}
		if placed < len(comments) && !saysNoCode.MatchString(line) {
			placed = place(comments, placed, from, source.Pos{File: file, Line: number, Column: len(line)})
		}
	}
	return comments
}

// place makes the comments from some index on be about one stretch of text. It returns how many there are.
func place(comments []Comment, first int, from, to source.Pos) int {
	for i := first; i < len(comments); i++ {
		comments[i].From = from
		comments[i].To = to
	}
	return len(comments)
}

// Covers reports whether the comment is about a place in its file.
func (c Comment) Covers(pos source.Pos) bool {
	return source.Compare(c.From, pos) <= 0 && source.Compare(pos, c.To) <= 0
}
