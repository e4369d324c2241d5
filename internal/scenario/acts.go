package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// WantedAct is an item of an 'actions' check.
type WantedAct struct {
	// Call has nil Ports if any will do. Otherwise it has all of them, each as [shape.PortText] writes it.
	Call shape.PortFilter
	Word string // a status, or Halted
}

func (w WantedAct) String() string {
	if w.Call.Ports == nil {
		return w.Call.Name + " " + w.Word
	}
	return w.Call.String() + " " + w.Word
}

// AnyActs stands for any acts before the others. It can only be the first item of an 'actions' check.
const AnyActs = "..."

// repeated matches an item that ends in a count.
var repeated = regexp.MustCompile(`(?s)^(.*) x([1-9]\d*)$`)

// cutCount splits an item such as "miss x30". The count is 1 if it has none.
func cutCount(item string) (text string, count int) {
	match := repeated.FindStringSubmatch(item)
	if match == nil {
		return item, 1
	}
	count, _ = strconv.Atoi(match[2]) // the greatest int, if it is too long for one
	return match[1], count
}

func (r *stepReader) actsCheck(check Check, v *doc.Value) []Check {
	const mostActs = 1_000_000
	for nth, item := range v.Each() {
		written := *item
		text, count := cutCount(r.Name(item, "an action and what it did, such as 'chase running', with no colon"))
		written.Text = text
		switch {
		case written.Text == "":
		case written.Text == AnyActs && nth == 0 && len(v.Each()) > 1:
			check.AfterAny = true
		case written.Text == AnyActs:
			r.errs.Addf(item.Pos, "'%s' can only come first, and needs an item after it", AnyActs)
		case count > mostActs-r.wantedActs:
			r.errs.Addf(item.Pos, "the file's 'actions' have more than the limit of %d items", mostActs)
		default:
			r.wantedActs += count
			check.Acts = append(check.Acts, slices.Repeat([]WantedAct{r.wantedAct(&written)}, count)...)
		}
	}
	return []Check{check}
}

func (r *stepReader) wantedAct(v *doc.Value) WantedAct {
	space := strings.LastIndexByte(v.Text, ' ')
	if space < 0 {
		r.errs.Addf(v.Pos, "want an action and what it did, such as 'chase halted'; got %s", v.Describe())
		return WantedAct{}
	}
	act := WantedAct{Call: r.actCall(v.Text[:space]), Word: Halted}
	if word := v.Text[space+1:]; source.Fold(word) != Halted {
		act.Word = r.status(word, v, Halted).Word()
	}
	if name := act.Call.Name; !r.callNames()[name] && !r.mayLack[name] {
		known := func() []string { return slices.Sorted(maps.Keys(r.callNames())) }
		r.errs.Unknownf(v.Pos, name, known, "no action or cleanup '%s'", source.Printable(name))
	}
	return act
}

// actCall reads a name, which may have ports. A leaf that is really named so wins.
func (l *loader) actCall(text string) shape.PortFilter {
	if l.callNames()[text] {
		return shape.PortFilter{Name: text}
	}
	if name, hasNone := strings.CutSuffix(text, "()"); hasNone {
		return shape.PortFilter{Name: name, Ports: map[string]string{}}
	}
	call, hasPorts := shape.ParsePortFilter(text)
	if !hasPorts {
		return shape.PortFilter{Name: text}
	}
	for name, value := range call.Ports {
		call.Ports[name] = shape.PortText(shape.ByLook(value))
	}
	return call
}

// callNames is the set of the names of all actions and cleanups.
func (l *loader) callNames() map[string]bool {
	if l.calledNames != nil {
		return l.calledNames
	}
	l.calledNames = map[string]bool{}
	for _, role := range l.roles {
		for i := range role.Tree.Nodes {
			if n := &role.Tree.Nodes[i]; n.Acts() {
				l.calledNames[n.CallName()] = true
			}
		}
	}
	return l.calledNames
}

// readMayLack reads the names that a file may use though its trees lack them.
func (l *loader) readMayLack(v *doc.Value) {
	l.mayLack = map[string]bool{}
	for _, item := range v.List() {
		l.mayLack[l.Name(item, "a name")] = true
	}
}

// isLacking reports whether a name is under 'may_lack', and means no node that a step could answer for.
func (l *loader) isLacking(name string) bool {
	means := func(tree *shape.Tree) bool {
		nodes, _ := ForceTargets(tree, name)
		return len(nodes) > 0
	}
	return l.mayLack[name] && !l.file.AnyTree(means)
}
