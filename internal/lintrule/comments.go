package lintrule

import (
	"regexp"
	"slices"
	"sort"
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
	inXML     = regexp.MustCompile(`^<!--` + directive)
	xmlMarkup = regexp.MustCompile(`(?s)<!--.*?-->|<[^!?](?:[^>"']|"[^"]*"|'[^']*')*>`)
	inLine    = regexp.MustCompile(`(?:^|\s)#` + directive)
	// leadsOn matches a line of YAML that holds no value: at most a key, dashes and a comment.
	leadsOn = regexp.MustCompile(`^[\s-]*(?:[^\s#][^#]*:)?\s*(?:#.*)?$`)
)

// Comments finds those of a file, in order. One that ends a line is about that line, and any other about
// what comes next. In XML that is a tag. In YAML it is a line, and also the next if the value only begins there.
func Comments(file *source.File) []Comment {
	switch {
	case file == nil || !strings.Contains(file.Text, "nolint"):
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
	var from, to source.Pos // of the tags that share the last tag's line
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
			if start.Line != to.Line {
				from = start
			}
			to = cursor.At(span[1] - 1)
			placed = place(comments, placed, start, to)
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
		start := source.Pos{File: file, Line: number, Column: 1}
		if match := inLine.FindStringSubmatch(line); match != nil {
			comments = append(comments, Comment{Pos: start, Rules: rulesIn(match[1])})
		}
		if placed < len(comments) && !leadsOn.MatchString(line) {
			end := source.Pos{File: file, Line: number, Column: len(line)}
			placed = place(comments, placed, comments[placed].Pos, end)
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

// Coverage has, for each rule, the stretches of a file that comments silence it in. They are in order, and apart.
type Coverage map[string][]stretch

type stretch struct{ from, to source.Pos }

// CoverageOf merges the comments of one file.
func CoverageOf(comments []Comment) Coverage {
	coverage := Coverage{}
	byStart := func(a, b Comment) int { return source.Compare(a.From, b.From) }
	for _, c := range slices.SortedFunc(slices.Values(comments), byStart) {
		for _, rule := range c.Rules {
			stretches := coverage[rule]
			switch last := len(stretches) - 1; {
			case last < 0 || source.Compare(stretches[last].to, c.From) < 0:
				coverage[rule] = append(stretches, stretch{c.From, c.To})
			case source.Compare(stretches[last].to, c.To) < 0:
				stretches[last].to = c.To
			}
		}
	}
	return coverage
}

// Covers reports whether a rule is silenced at a place in the file.
func (c Coverage) Covers(rule string, pos source.Pos) bool {
	stretches := c[rule]
	at := sort.Search(len(stretches), func(i int) bool { return source.Compare(pos, stretches[i].to) <= 0 })
	return at < len(stretches) && source.Compare(stretches[at].from, pos) <= 0
}

// TagStarts lists where each tag and comment of an XML file begins, in order. Other files have none.
func TagStarts(file *source.File) (starts []source.Pos) {
	if !file.IsXML() {
		return nil
	}
	cursor := source.Cursor{File: file}
	for _, span := range xmlMarkup.FindAllStringIndex(file.Text, -1) {
		starts = append(starts, cursor.At(span[0]))
	}
	return starts
}
