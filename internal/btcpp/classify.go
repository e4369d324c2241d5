package btcpp

import (
	"slices"
	"strings"

	"github.com/agext/levenshtein"

	"github.com/rehearse/rehearse/internal/source"
)

// classify gives a use its type, and checks its number of children against that.
func (l *library) classify(u *use, in *definition) {
	l.renameOldNode(u, in)
	stand, hasStand := l.ActsAs[u.id]
	declared := l.declaredKind(u)
	isDeclaredLeaf := declared == "Action" || declared == "Condition"
	isChildless := len(u.element.children) == 0
	// Nav2's names are not the library's, so a project without Nav2 may have a leaf of such a name.
	known := l.catalog[u.id]
	isOwnLeaf := known != nil && known.isNav2 && isChildless && isDeclaredLeaf && l.hasBlackboard()
	switch {
	case hasStand && l.standFor(stand.Node.Text) == nil: // reported with the options
		return
	case hasStand:
		u.typ = l.standFor(stand.Node.Text).withOtherPorts()
	case known != nil && !isOwnLeaf && l.Guess && l.mayBeOwn(u, known):
		l.guessNamesake(u, declared)
		return
	case known != nil && !isOwnLeaf:
		u.typ = known
	case l.whyRefused(u.id) != "" && !l.StandIns:
		l.Errs.Addf(u.pos, "%s is not supported: %s", u.id, l.whyRefused(u.id))
		return
	case isChildless || isDeclaredLeaf:
		l.classifyLeaf(u, declared)
	default:
		l.guessParent(u, declared)
		return
	}
	l.checkChildCount(u)
}

func (l *library) renameOldNode(u *use, in *definition) {
	if _, hasStand := l.ActsAs[u.id]; hasStand && l.hasBlackboard() {
		return
	}
	switch {
	case u.id == "RetryUntilSuccesful" && l.version == Version3:
		l.refuse(u.pos, "'%s' is an early spelling of 'RetryUntilSuccessful'", u.id)
		u.id = "RetryUntilSuccessful"
	case u.id == "RetryUntilSuccesful":
		l.noteOldName(u.pos, u.id, "RetryUntilSuccessful", in)
		u.id = "RetryUntilSuccessful"
	case u.id == "SequenceStar" && l.version != Version3:
		l.noteOldName(u.pos, u.id, "SequenceWithMemory", in)
		u.id = "SequenceWithMemory"
	}
}

// declaredKind is the tag of the use's model or, without one, its own.
func (l *library) declaredKind(u *use) string {
	if model := l.models[u.id]; model != nil && !model.isOfSubTree() {
		return model.tag
	}
	return u.tag
}

// whyRefused says why a known node cannot be run as the library would, or is "".
func (l *library) whyRefused(id string) string {
	if id == "PauseResumeController" {
		return "it is driven by ROS services; say under 'acts_as' which known node may stand in for it"
	}
	if t := catalogs[newDialect(Version4, "")][id]; l.version == NoVersion && t != nil && t.role == decorator {
		return needsVersion4
	}
	return ""
}

const needsVersion4 = "it needs the blackboard; add 'version: 4' under 'btcpp' in the scenario file"

func (l *library) classifyLeaf(u *use, declared string) {
	isListed := func(w Word) bool { return w.Text == u.id || w.Text == u.value("name") }
	isKnown := l.knowsCondition(u.id) && (declared != "Action" || l.version == NoVersion)
	switch {
	case declared == "Control" || declared == "Decorator":
		l.Errs.Addf(u.pos, "%s is a %s, and has no child", u.id, strings.ToLower(declared))
	case declared == "Condition" || isKnown || slices.ContainsFunc(l.Conditions, isListed):
		u.typ = conditionType
	default:
		u.guessed = declared != "Action"
	}
}

func (l *library) checkChildCount(u *use) {
	switch children := len(u.element.children); {
	case u.typ.role == leaf && children > 0 && l.version == Version3 && !isExplicit(u.tag):
		l.Warnings.Addf(u.pos, "%s is a leaf, so its children never run", u.id)
	case u.typ.role == leaf && children > 0:
		l.Errs.Addf(u.pos, "%s is a leaf, and cannot have children", u.id)
	case u.typ.role == decorator && children != 1:
		l.Errs.Addf(u.pos, "%s needs exactly one child, and has %d", u.id, children)
	case u.typ.role == control && children == 0:
		l.Errs.Addf(u.pos, "%s needs at least one child", u.id)
	case u.typ.rule == tryCatch{} && children < 2:
		l.Errs.Addf(u.pos, "%s needs at least two children: the last is its handler", u.id)
	}
}

// mayBeOwn reports whether an element that has a known type's name looks like the user's own node of that name:
// it has a port that is nothing like the type's, or no child where the type needs one.
// That can be so of Nav2's names, of Sleep, which the library came to have late, and in early releases of version 3.
func (l *library) mayBeOwn(u *use, known *nodeType) bool {
	const typo = 2 // edits
	isStrange := func(a attribute) bool {
		isNear := func(name string) bool { return levenshtein.Distance(a.name, name, nil) <= typo }
		ordinary := append(known.portNames(), "threshold", "wrap_around")
		isPort := a.name[0] != '_' && a.name != "name" && a.name != "ID"
		return isPort && !slices.ContainsFunc(ordinary, isNear)
	}
	hasStrangePort := !known.hasOtherPorts && slices.ContainsFunc(u.attributes, isStrange)
	lacksChild := known.isNav2 && len(u.element.children) == 0
	return lacksChild || hasStrangePort && (known.isNav2 || known.name == "Sleep" || l.version == Version3)
}

func (l *library) guessNamesake(u *use, declared string) {
	guess := standInAction
	if len(u.element.children) > 0 {
		guess = l.likeliestType(u, declared)
	}
	u.typ = guess.withOtherPorts()
	l.noteGuess(u, guess.name, "this "+u.id+" is not like the known one", "")
}

// noteGuess records that a node of a bare tree is taken for a known one, and warns of it.
func (l *library) noteGuess(u *use, guess, why, hint string) {
	if !l.inUnusedTree {
		l.guesses.actsAs[u.id] = guess
		l.Warnings.Addf(u.pos, "%s, so it is taken to act as %s%s", why, inWords(guess), hint)
	}
}

// guessParent is for an element that has children and an unknown rule. Only a bare tree may go on with the guess.
func (l *library) guessParent(u *use, declared string) {
	guess := l.guesses.actsAs[u.id]
	if guess == "" || !l.fits(l.standFor(guess), u) {
		guess = l.likeliestType(u, declared).name
	}
	u.typ = l.standFor(guess).withOtherPorts()
	u.guessed = true
	if l.inUnusedTree {
		return
	}
	hint := ""
	if !l.Guess || !l.Warnings.Full() && (guess == plainControl || guess == plainDecorator) {
		hint = l.hintAtType(u.id)
	}
	if l.Guess {
		l.noteGuess(u, guess, "the rule of "+u.id+" is not known", hint)
		return
	}
	l.Errs.Addf(u.pos, "the rule of %s is not known%s\n"+
		"if it is your own node, say which known one it acts as, as in btcpp: {acts_as: {%s: %s}}",
		u.id, hint, u.id, guess)
}

// hintAtType names the version that has a node or, if none has, a node with a name like it.
func (l *library) hintAtType(id string) string {
	switch latest := catalogs[newDialect(Version4, Lyrical)][id]; {
	case l.whyRefused(id) != "": // it is spelt right
		return ""
	case latest != nil && latest.isNav2:
		return "; only 'nav2: lyrical' has it"
	case latest != nil:
		return "; only 'version: 4' has it"
	case catalogs[newDialect(Version3, "")][id] != nil:
		return "; only 'version: 3' has it"
	}
	return source.Suggest(id, l.catalog.names())
}
