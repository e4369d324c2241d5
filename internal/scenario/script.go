package scenario

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var answerWords = []string{"success", "failure", "running"}

// scriptsByName is one 'leaves' map.
type scriptsByName map[string]*Script

// with returns the scripts, with some others in place of those of the same names.
func (s scriptsByName) with(others scriptsByName) scriptsByName {
	if len(others) == 0 {
		return s
	}
	all := maps.Clone(s)
	maps.Copy(all, others)
	return all
}

// Exprs lists the expressions that work out the script's answer.
func (s *Script) Exprs() []*expr.Expr {
	return present(s.While, s.SucceedWhen, s.FailWhen, s.TakesExpr, s.PickExpr)
}

// HasEffects reports whether the script has any, at any hook.
func (s *Script) HasEffects() bool {
	return slices.ContainsFunc(s.Effects[:], func(effects []*expr.Effect) bool { return len(effects) > 0 })
}

// CanRun reports whether the script may answer running.
func (s *Script) CanRun() bool {
	return s.Can(func(*expr.Expr, bool) bool { return true }).Has(shape.CanRun)
}

// Can is the answers that the script may give, where mayBe says whether an expression may have a value.
func (s *Script) Can(mayBe func(e *expr.Expr, value bool) bool) shape.Outcomes {
	can := shape.OutcomesOf(s.Answers) | s.WhenFresh.Outcome()
	addIf := func(possible bool, outcome shape.Outcomes) {
		if possible {
			can |= outcome
		}
	}
	addIf(s.Takes > 0 || s.TakesExpr != nil, shape.CanRun)
	if s.While != nil {
		addIf(mayBe(s.While, true), shape.CanSucceed)
		addIf(mayBe(s.While, false), shape.CanFail)
	}
	if s.SucceedWhen != nil || s.FailWhen != nil {
		// FailWhen is tried only if SucceedWhen is false.
		mayNotSucceed := s.SucceedWhen == nil || mayBe(s.SucceedWhen, false)
		addIf(s.SucceedWhen != nil && mayBe(s.SucceedWhen, true), shape.CanSucceed)
		addIf(mayNotSucceed && s.FailWhen != nil && mayBe(s.FailWhen, true), shape.CanFail)
		addIf(mayNotSucceed && (s.FailWhen == nil || mayBe(s.FailWhen, false)), shape.CanRun)
	}
	return can
}

// readScripts reads a 'leaves' map that is for some roles.
func (l *loader) readScripts(v *doc.Value, roles []*roleLoader) scriptsByName {
	scripts := scriptsByName{}
	for _, entry := range l.Entries(v, "'leaves'") {
		if l.isIgnoredChoice(entry.Key.Text, roles) || l.isLacking(entry.Key.Text) {
			continue
		}
		name := l.scriptKey(entry.Key, roles)
		if scripts[name] != nil && l.filters[name] != nil {
			l.errs.Addf(entry.Key.Pos, "there is a script for '%s' already", source.Printable(name))
		}
		scripts[name] = l.script(entry.Value, namesChoice(name, roles))
	}
	return scripts
}

// hasLeaf reports whether the tree of any of some roles has a leaf of a name.
func hasLeaf(roles []*roleLoader, name string) bool {
	return slices.ContainsFunc(roles, func(r *roleLoader) bool {
		_, isLeaf := r.scriptable[name]
		return isLeaf
	})
}

// checkLeafName reports a name that no leaf of some roles has. Use says how the file uses it, as in "a script for".
func (l *loader) checkLeafName(name *doc.Value, use string, roles []*roleLoader) {
	if l.lacksTree() || hasLeaf(roles, name.Text) {
		return
	}
	known := func() (names []string) {
		for _, r := range roles {
			names = slices.AppendSeq(names, maps.Keys(r.scriptable))
		}
		slices.Sort(names)
		return slices.Compact(names)
	}
	lack := "the tree has no such leaf"
	if len(roles) > 1 {
		lack = "no tree has such a leaf"
	}
	const text = "there is %s %s, but %s%s"
	l.errs.Unknownf(name.Pos, name.Text, known, text, use, name.Describe(), lack, name.SpaceHint())
}

// script reads a script, with ports that stand for those of any leaf.
func (l *loader) script(v *doc.Value, forChoice bool) *Script {
	errorsBefore := len(l.errs)
	portNames := map[string]bool{}
	s := l.compileScript(v, forChoice, func(name string) (expr.Port, error) {
		portNames[name] = true
		return expr.Port{}, nil
	})
	if len(portNames) > 0 {
		s.written = v
		s.portNames = portNames
		s.hasErrors = len(l.errs) > errorsBefore
		s.byNode = map[*shape.Node]*Script{}
		s.byPorts = map[string]*Script{}
	}
	l.file.Scripts = append(l.file.Scripts, s)
	return s
}

func (l *loader) compileScript(v *doc.Value, forChoice bool, port func(name string) (expr.Port, error)) *Script {
	s := &Script{Pos: v.Pos, forChoice: forChoice}
	scope := l.leafScope()
	scope.Port = port
	switch {
	case forChoice:
		l.readChoiceScript(s, v, scope)
	case v.Kind != doc.Map:
		l.readAnswers(s, v, scope)
	default:
		l.readScriptMap(s, v, scope)
	}
	s.Text = v.Flow()
	s.IsSimple = !s.callHasEffects() && len(s.Answers) < 2 && s.TakesExpr == nil && s.WhenFresh == 0
	s.ReadsOthers = s.readsOthers()
	return s
}

func (s *Script) readsOthers() bool {
	exprs := s.Exprs()
	for _, effect := range slices.Concat(s.Effects[:]...) {
		exprs = append(exprs, effect.Expr)
	}
	return slices.ContainsFunc(exprs, func(e *expr.Expr) bool { return e.ReadsOthers })
}

func (s *Script) callHasEffects() bool {
	return len(s.Effects[OnStart])+len(s.Effects[OnTick])+len(s.Effects[OnSuccess])+len(s.Effects[OnFailure]) > 0
}

func (l *loader) readScriptMap(s *Script, v *doc.Value, scope expr.Scope) {
	keys, keysOK := l.readKeys(v, "a script", scriptKeys)
	forms := keys.given("answers", "takes", "succeed_when", "fail_when")
	switch {
	case len(forms) == 0 && keysOK && keys["then"] == nil: // a lone 'then' has an error of its own
		l.errs.Addf(v.Pos, "a script needs one of 'answers', 'takes', 'succeed_when' and 'fail_when'")
	case len(forms) > 1 && forms[0] != "succeed_when": // 'succeed_when' and 'fail_when' are one form
		l.errs.Addf(keys[forms[1]].Pos, "a script cannot have both '%s' and '%s'", forms[0], forms[1])
	}

	if answers := keys["answers"]; answers != nil {
		l.readAnswers(s, answers, scope)
	}
	if takes := keys["takes"]; takes != nil {
		l.readTakes(s, takes, scope)
	}
	if answer := keys["when_fresh"]; answer != nil {
		s.WhenFresh = l.freshAnswer(answer)
	}
	if then := keys["then"]; then != nil {
		l.readThen(s, then)
	}
	s.Cycle = l.Flag(keys["cycle"])
	s.SucceedWhen = l.condition(keys["succeed_when"], scope)
	s.FailWhen = l.condition(keys["fail_when"], scope)
	for hook, key := range hookKeys {
		s.Effects[hook] = l.effects(keys[key], scope)
	}
}

var expressionMark = regexp.MustCompile(`[\pL_]\w*\.[\pL_]|[\w)"']\s*[*/?(+]|\s-\s|^\(`)

// readTakes reads a duration, or an expression for one in milliseconds.
func (l *loader) readTakes(s *Script, v *doc.Value, scope expr.Scope) {
	s.Timed = true
	s.Answers = []shape.Status{shape.Success}
	_, notDuration := v.Duration()
	if notDuration == nil || l.vars[v.Text] == nil && !expressionMark.MatchString(v.Text) {
		s.Takes = l.Duration(v)
		return
	}
	s.TakesExpr = expr.Amount(v, scope, &l.errs)
	if s.TakesExpr != nil {
		l.noteUse(s.TakesExpr)
	}
}

func (l *loader) freshAnswer(v *doc.Value) shape.Status {
	if v.Kind != doc.Scalar {
		l.errs.Addf(v.Pos, "'when_fresh' is one answer, such as failure; got %s", v.Describe())
		return 0
	}
	return l.statuses(v)[0]
}

// readAnswers reads a status, a list of them, or an expression.
func (l *loader) readAnswers(s *Script, v *doc.Value, scope expr.Scope) {
	isStatus := shape.ParseStatus(v.Text) != 0
	isVariable := l.vars[v.Text] != nil
	isNotLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	isOneWord := v.Kind == doc.Scalar && !strings.ContainsFunc(v.Text, isNotLetter)
	_, boolErr := v.Bool()
	isBool := boolErr == nil && !isVariable // a variable may be named "on" or "off"
	switch {
	case v.Kind == doc.Null:
		l.errs.Addf(v.Pos, "want a script, such as success, running or hp < 3; got nothing")
	case v.Kind == doc.List, isStatus, isBool:
		s.Answers = l.statuses(v)
	case isOneWord && !isVariable:
		known := func() []string { return append(slices.Sorted(maps.Keys(l.vars)), answerWords...) }
		l.errs.Unknownf(v.Pos, v.Text, known, "%s is neither a status nor a variable", v.Describe())
	default:
		s.While = l.condition(v, scope)
	}
}

// readThen reads how the attempts of a timed script end.
func (l *loader) readThen(s *Script, v *doc.Value) {
	s.Answers = l.statuses(v)
	switch {
	case !s.Timed:
		l.errs.Addf(v.Pos, "'then' goes with 'takes'")
	case slices.Contains(s.Answers, shape.Running):
		l.errs.Addf(v.Pos, "'then' is how an attempt ends: success or failure")
	}
}

// statuses reads the answers of a leaf, of which there must be one at least.
func (l *loader) statuses(v *doc.Value) []shape.Status {
	var all []shape.Status
	for _, item := range v.Each() {
		status := parseAnswer(item)
		if status == 0 || status == shape.Skipped {
			l.errs.Addf(item.Pos, "%s is not an answer%s", item.Describe(), source.Suggest(item.Text, answerWords))
		}
		all = append(all, status)
	}
	if len(all) == 0 {
		l.errs.Addf(v.Pos, "a list of answers cannot be empty")
	}
	return all
}

// parseAnswer reads a status, or a bool that stands for success or failure. It returns 0 for anything else.
func parseAnswer(v *doc.Value) shape.Status {
	if status := shape.ParseStatus(v.Text); status != 0 {
		return status
	}
	if succeeds, err := v.Bool(); err == nil {
		return shape.StatusOf(succeeds)
	}
	return 0
}
