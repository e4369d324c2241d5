package btcpp

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// guesses is what was assumed in loading a bare tree. A scenario file states each of them under 'btcpp'.
type guesses struct {
	dialect
	namesRelease  bool
	releaseIsTold bool   // by the tree or by the user
	main          string // the main tree's ID, if the file does not say
	mainIsGuessed bool   // other trees could as well be
	files         []string
	includes      format.Includes
	actsAs        map[string]string // by ID: the known node that each of the user's own is taken for
	conditions    []string
	enums         []string
	choices       []string // in words, for init
}

func (g *guesses) choose(format string, args ...any) {
	g.choices = append(g.choices, fmt.Sprintf(format, args...))
}

// vocabulary is the names that a tree's files use.
type vocabulary struct {
	ids, attributes map[string]bool
	parents         map[string]bool // the IDs of elements that have children
}

func (l *library) vocabulary() vocabulary {
	v := vocabulary{ids: map[string]bool{}, attributes: map[string]bool{}, parents: map[string]bool{}}
	for _, d := range l.order {
		d.element.walk(func(e *element) {
			id := e.tag
			if isExplicit(id) {
				id = e.value("ID")
			}
			v.ids[id] = true
			v.parents[id] = v.parents[id] || len(e.children) > 0
			for _, a := range e.attributes {
				v.attributes[a.name] = v.attributes[a.name] || a.value != ""
			}
		})
	}
	return v
}

// firstOf returns the first of some names that is in a set, or "".
func firstOf(set map[string]bool, names ...string) string {
	for _, name := range names {
		if set[name] {
			return name
		}
	}
	return ""
}

// version4Name returns a name that only version 4 has, or "". A leaf such as Sleep may be the user's own.
func (v vocabulary) version4Name() string {
	old := catalogs[newDialect(Version3, "")]
	latest := catalogs[newDialect(Version4, "")]
	for _, id := range latest.names() {
		if old[id] == nil && (v.parents[id] || v.ids[id] && strings.HasPrefix(id, "Script") && v.attributes["code"]) {
			return id
		}
	}
	attributes := append(hookNames[:], autoremapFlag, "success_count", "failure_count", "wrap_around")
	return firstOf(v.attributes, attributes...)
}

// guessDialect settles the dialect of a bare tree.
func (l *library) guessDialect(file *document) {
	words := l.vocabulary()
	version := Version4
	why := `the file says BTCPP_format="4"`
	if name := words.version4Name(); file.isVersion3() && name != "" {
		why = "the file uses " + name
		const text = `the file lacks BTCPP_format="4", but it is read as version 4, as it uses %s`
		l.Warnings.Addf(file.root.pos, text, name)
	} else if file.isVersion3() {
		version = Version3
		why = `the file lacks BTCPP_format="4"`
	}
	release, from := l.guessRelease(version, words)
	l.guesses.releaseIsTold = l.Nav2 != "" || words.tellsRelease()
	l.dialect = newDialect(version, release)
	if l.version != version {
		why = "that release has it"
	}
	l.guesses.dialect = l.dialect
	l.guesses.choose("It follows %s, as %s.", l.libraryName(), why)
	if release != "" {
		l.guesses.namesRelease = true
		l.guesses.choose("It follows Nav2 on %s, %s.", release, from)
	}
}

// rosDistros has the release whose rules each ROS 2 distribution follows.
var rosDistros = map[string]Release{
	"humble":  Humble,
	"iron":    Humble,
	"jazzy":   Jazzy,
	"kilted":  Kilted,
	"lyrical": Lyrical,
	"rolling": Lyrical,
}

// guessRelease returns a release of Nav2 and where it comes from, or "" if nothing speaks of one.
func (l *library) guessRelease(version Version, words vocabulary) (release Release, from string) {
	if l.Nav2 != "" {
		return l.Nav2, "as --nav2 says"
	}
	lyricalName := words.lyricalName()
	if distro := rosDistros[l.RosDistro]; distro != "" {
		if distro.version() == version && (lyricalName == "" || distro == Lyrical) {
			return distro, "as ROS_DISTRO is " + l.RosDistro
		}
		l.guesses.choose("ROS_DISTRO is %s, but the tree does not suit that release of Nav2.", l.RosDistro)
	}
	if l.RosDistro != "" && rosDistros[l.RosDistro] == "" && words.usesNav2() {
		l.guesses.choose("ROS_DISTRO is %s, whose release of Nav2 is not known.", source.Brief(l.RosDistro))
	}
	const override = "; 'init --nav2' chooses another"
	switch release, name := words.telltale(lyricalName); {
	case !words.usesNav2():
		return "", ""
	case version == Version3:
		return Humble, "which is the one with version 3"
	case name != "":
		return release, "as the tree uses " + name + override
	}
	return Lyrical, "as nothing in the tree tells the release" + override
}

// lyricalName returns a name that keeps earlier releases from loading a tree, or "".
func (v vocabulary) lyricalName() string {
	if v.attributes["wrap_around"] {
		return "wrap_around"
	}
	return firstOf(v.ids, "NonblockingSequence", "PersistentSequence", "PauseResumeController")
}

// tellsRelease reports whether a tree has a name that only Lyrical has, or one that it has dropped.
func (v vocabulary) tellsRelease() bool {
	_, name := v.telltale(v.lyricalName())
	return name != "" && name != habitOfJazzy
}

// habitOfJazzy is only a hint of the release, as later ones load such a tree too.
const habitOfJazzy = "error_code_id without error_msg"

// telltale returns a name that points to one release of Nav2 with version 4, or "".
func (v vocabulary) telltale(lyricalName string) (Release, string) {
	lyricalLeaf := firstOf(v.ids, "ValidatePath", "CheckStopStatus", "IsGoalNearby", "IsWithinPathTrackingBounds")
	switch {
	case lyricalName != "":
		return Lyrical, lyricalName
	case lyricalLeaf != "":
		return Lyrical, lyricalLeaf
	case v.ids["IsStopped"]:
		return Kilted, "IsStopped"
	case v.ids["IsPathValid"] && v.attributes["error_msg"]:
		return Kilted, "IsPathValid and error_msg"
	case v.ids["IsPathValid"]:
		return Jazzy, "IsPathValid"
	case v.attributes["error_code_id"] && !v.attributes["error_msg"]:
		return Jazzy, habitOfJazzy
	}
	return "", ""
}

func (v vocabulary) usesNav2() bool {
	for id := range v.ids {
		if t := catalogs[newDialect(Version4, "")][id]; t != nil && t.isNav2 || nav2Conditions[id] != nil {
			return true
		}
	}
	return false
}

// The guesses for a node whose name tells nothing.
const (
	plainControl   = "Sequence"
	plainDecorator = "GoalUpdater"
)

// inWords names a guessed type after "acts as".
func inWords(guess string) string {
	switch {
	case guess == plainDecorator:
		return "a GoalUpdater, which passes its child's answer on"
	case strings.ContainsAny(guess[:1], "AEIOUa"):
		return "an " + guess
	}
	return "a " + guess
}

var guardName = regexp.MustCompile(`^(If|While|Only|Unless)[A-Z_]|Guard|Condition`)

// likeliestType guesses the rule of an element with children: a known node with a name like its own, if that fits it.
func (l *library) likeliestType(u *use, declared string) *nodeType {
	const shortestStem = 6
	id := source.Fold(u.id)
	var best *nodeType
	for _, name := range l.catalog.names() {
		known := source.Fold(name)
		isAlike := strings.Contains(id, known) || len(id) >= shortestStem && strings.HasPrefix(known, id)
		if isAlike && l.fits(l.catalog[name], u) && (best == nil || len(name) > len(best.name)) {
			best = l.catalog[name]
		}
	}
	switch {
	case best != nil:
		return best
	case strings.Contains(id, "selector") && len(u.element.children) > 1:
		return l.catalog["Fallback"]
	case len(u.element.children) > 1 || declared == "Control":
		return l.catalog[plainControl]
	case guardName.MatchString(u.id):
		return guardType
	}
	return l.catalog[plainDecorator]
}

// fits reports whether an element has the children and the ports that a type needs.
func (l *library) fits(t *nodeType, u *use) bool {
	children := len(u.element.children)
	if t.role == leaf || t.role == decorator && children != 1 {
		return false
	}
	probe := node{nodeType: t}
	for _, spec := range t.ports {
		p := l.portFrom(spec, u.attribute(spec.name))
		if p.wrong != nil || spec.content != input {
			return false
		}
		probe.ports = append(probe.ports, p)
	}
	return probe.brokenWith(children) == ""
}

var (
	conditionName = regexp.MustCompile(
		`^(?:(?:[Ii]s|[Aa]re|[Hh]as|[Cc]an|[Ss]hould|[Ww]ould|[Nn]eeds?|[Ww]as)[A-Z_])|(?:Condition|OK|Ok|Reached|\?)$`)
	checkName = regexp.MustCompile(`^[Cc]heck|Check$`)
)

var enumName = regexp.MustCompile(`^[A-Z][A-Z0-9_]+$`)

// likelyEnums lists the names in capitals that scripts read, and that nothing in the tree could have set.
func likelyEnums(tree *shape.Tree) []string {
	isUnset := map[string]bool{} // by variable
	for _, entry := range tree.Blackboard.Entries {
		isUnset[entry.Variable] = entry.NeedsValue && !entry.Written && !entry.InLeafPort
	}
	names := map[string]bool{}
	for i := range tree.Nodes {
		for _, code := range tree.Nodes[i].Code {
			for _, read := range code.Reads {
				if isUnset[read.Variable] && enumName.MatchString(read.Key) {
					names[read.Key] = true
				}
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// likelyConditions lists the leaves that nothing declares, and whose names or places suggest that they are conditions.
func likelyConditions(tree *shape.Tree) []string {
	var ids []string
	for i := range tree.Nodes {
		n := &tree.Nodes[i]
		if !n.Guessed || n.Kind != shape.Action || slices.Contains(ids, n.ID) {
			continue
		}
		if conditionName.MatchString(n.ID) || isAsked(tree, i, checkName.MatchString(n.ID)) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// isAsked reports whether a leaf stands where a test does: first in a node that branches on it or, if
// its name allows, before a sibling in a sequence or a fallback. An Inverter over it changes nothing.
func isAsked(tree *shape.Tree, i int, anyPlace bool) bool {
	parent := tree.Nodes[i].Parent
	if parent < 0 {
		return false
	}
	p := &tree.Nodes[parent]
	if p.Kind == shape.Invert {
		return isAsked(tree, parent, anyPlace)
	}
	branches := p.Type == "IfThenElse" || p.Type == "WhileDoElse"
	return branches && tree.Nth(i) == 0 || anyPlace && p.GoesOn() != idle
}
