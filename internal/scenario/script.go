package scenario

import (
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var (
	hookKeys    = []string{"on_start", "on_tick", "on_success", "on_failure", "on_halt"}
	scriptKeys  = append([]string{"answers", "cycle", "takes", "then", "succeed_when", "fail_when"}, hookKeys...)
	answerWords = []string{"success", "failure", "running"}
)

// Exprs lists the expressions that work out the script's answer.
func (s *Script) Exprs() []*expr.Expr { return present(s.While, s.SucceedWhen, s.FailWhen) }

// CanRun reports whether the script may answer running.
func (s *Script) CanRun() bool {
	return s.Can(func(*expr.Expr, bool) bool { return true }).Has(shape.CanRun)
}

// Can is the answers that the script may give, where mayBe says whether an expression may have a value.
func (s *Script) Can(mayBe func(e *expr.Expr, value bool) bool) shape.Outcomes {
	can := shape.OutcomesOf(s.Answers)
	addIf := func(possible bool, outcome shape.Outcomes) {
		if possible {
			can |= outcome
		}
	}
	addIf(s.Takes > 0, shape.CanRun)
	if s.While != nil {
		addIf(mayBe(s.While, true), shape.CanSucceed)
		addIf(mayBe(s.While, false), shape.CanFail)
	}
	if s.SucceedWhen != nil || s.FailWhen != nil {
		mayGoOn := s.SucceedWhen == nil || mayBe(s.SucceedWhen, false)
		addIf(s.SucceedWhen != nil && mayBe(s.SucceedWhen, true), shape.CanSucceed)
		addIf(mayGoOn && s.FailWhen != nil && mayBe(s.FailWhen, true), shape.CanFail)
		addIf(mayGoOn && (s.FailWhen == nil || mayBe(s.FailWhen, false)), shape.CanRun)
	}
	return can
}

// scripts reads a 'leaves' map.
func (l *loader) scripts(v *doc.Value) map[string]*Script {
	scripts := map[string]*Script{}
	for _, entry := range l.Entries(v, "'leaves'") {
		l.checkLeafName(entry.Key, "a script for ")
		scripts[entry.Key.Text] = l.script(entry.Value)
	}
	return scripts
}

func (l *loader) checkLeafName(name *doc.Value, role string) {
	if _, known := l.scriptable[name.Text]; !known && l.file.Tree != nil {
		l.errs.Unknownf(name.Pos, name.Text, func() []string { return slices.Sorted(maps.Keys(l.scriptable)) },
			"there is %s%s, but the tree has no such leaf%s", role, name.Describe(), name.SpaceHint())
	}
}

func (l *loader) script(v *doc.Value) *Script {
	s := &Script{Pos: v.Pos}
	l.file.Scripts = append(l.file.Scripts, s)
	if v.Kind != doc.Map {
		l.answers(s, v)
		return s
	}
	before := len(l.errs)
	keys := l.Keys(v, "a script", scriptKeys...)
	switch forms := given(keys, "answers", "takes", "succeed_when", "fail_when"); {
	case len(forms) == 0 && len(l.errs) == before && keys["then"] == nil:
		l.errs.Addf(v.Pos, "a script needs one of 'answers', 'takes', 'succeed_when' and 'fail_when'")
	case len(forms) > 1 && forms[0] != "succeed_when":
		l.errs.Addf(keys[forms[1]].Pos, "a script cannot have both '%s' and '%s'", forms[0], forms[1])
	}
	if answers := keys["answers"]; answers != nil {
		l.answers(s, answers)
	}
	if takes := keys["takes"]; takes != nil {
		s.Timed, s.Takes, s.Answers = true, l.Duration(takes), []shape.Status{shape.Success}
	}
	if then := keys["then"]; then != nil {
		if s.Answers = l.statuses(then); !s.Timed {
			l.errs.Addf(then.Pos, "'then' goes with 'takes'")
		} else if slices.Contains(s.Answers, shape.Running) {
			l.errs.Addf(then.Pos, "'then' is how an attempt ends: success or failure")
		}
	}
	s.Cycle = l.Flag(keys["cycle"])
	s.SucceedWhen, s.FailWhen = l.condition(keys["succeed_when"], l.leafScope()), l.condition(keys["fail_when"], l.leafScope())
	for hook, key := range hookKeys {
		for _, item := range keys[key].Each() {
			if effect := expr.Statement(item, l.leafScope(), &l.errs); effect != nil {
				s.Effects[hook] = append(s.Effects[hook], effect)
				l.noteUse(effect.Expr)
			}
		}
	}
	return s
}

// given lists those of some keys that a map has.
func given(found map[string]*doc.Value, keys ...string) []string {
	return slices.DeleteFunc(keys, func(key string) bool { return found[key] == nil })
}

// answers reads a status, a list of them, or an expression.
func (l *loader) answers(s *Script, v *doc.Value) {
	isWord := !strings.ContainsFunc(v.Text, func(r rune) bool { return !unicode.IsLetter(r) })
	_, boolErr := v.Bool()
	switch {
	case v.Kind == doc.Null:
		l.errs.Addf(v.Pos, "want a script, such as success, running or hp < 3; got nothing")
	case v.Kind == doc.List, shape.ParseStatus(v.Text) != 0, boolErr == nil && l.vars[v.Text] == nil:
		s.Answers = l.statuses(v)
	case v.Kind == doc.Scalar && isWord && l.vars[v.Text] == nil:
		l.errs.Unknownf(v.Pos, v.Text, func() []string { return append(slices.Sorted(maps.Keys(l.vars)), answerWords...) },
			"%s is neither a status nor a variable", v.Describe())
	default:
		s.While = l.condition(v, l.leafScope())
	}
}

// statuses reads the answers of a leaf, of which there must be one at least.
func (l *loader) statuses(v *doc.Value) []shape.Status {
	var all []shape.Status
	for _, item := range v.Each() {
		status := shape.ParseStatus(item.Text)
		if status == 0 {
			if holds, err := item.Bool(); err == nil {
				status = shape.StatusOf(holds)
			}
		}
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
