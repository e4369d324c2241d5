package scenario

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
)

func (l *loader) readExplore(v *doc.Value) {
	explore := &l.file.Explore
	l.freeNone()
	explore.Dts = []time.Duration{l.file.Dt}
	if v == nil || v.Kind == doc.Null {
		return
	}
	keys := l.Keys(v, "'explore'", exploreKeys...)
	explore.Reset = l.Flag(keys["reset"])
	l.readVary(keys["vary"])
	l.readFree(keys["free"])
	explore.Do = l.calls(keys["do"])
	if dt := keys["dt"]; dt != nil {
		explore.Dts = l.searchDts(dt)
	}
}

func (l *loader) readVary(v *doc.Value) {
	for _, entry := range l.Entries(v, "'vary'") {
		target, agents := l.target(entry.Key)
		if target == nil {
			continue
		}
		readsAtLoad := func(r *Role) bool { return r.Entry(target) != nil && r.Entry(target).ReadAtLoad }
		if slices.ContainsFunc(l.file.Roles, readsAtLoad) {
			l.file.Warnings.Addf(entry.Key.Pos,
				"a port reads '%s' only when the tree is loaded, so it sees only the first value", target.Name)
		}
		vary := Vary{Var: target, Agents: agents}
		if entry.Value.Kind == doc.Map {
			vary.Values, vary.Text = l.valueRange(target, entry.Value)
		} else {
			vary.Values, vary.Text = l.valueList(target, entry.Value)
		}
		l.file.Explore.Vary = append(l.file.Explore.Vary, vary)
	}
}

func (l *loader) searchDts(v *doc.Value) []time.Duration {
	var dts []time.Duration
	for _, item := range v.Each() {
		dts = append(dts, l.positiveDuration(item))
	}
	if len(dts) == 0 {
		l.errs.Addf(v.Pos, "a search needs at least one step under 'dt'")
	}
	return dts
}

// valueList reads the values that a variable may be given. Text is how reports show them.
func (l *loader) valueList(target *expr.Var, v *doc.Value) (values []expr.Value, text string) {
	for _, item := range v.Each() {
		values = append(values, l.value(target, item))
	}
	if len(values) == 0 {
		l.errs.Addf(v.Pos, "a list of values cannot be empty")
	}
	return values, doc.NewList(v.Each()...).Flow()
}

// valueRange is valueList for a range of whole numbers.
func (l *loader) valueRange(target *expr.Var, v *doc.Value) (values []expr.Value, text string) {
	keys := l.Keys(v, "a range", rangeKeys...)
	if keys["min"] == nil || keys["max"] == nil {
		l.errs.Addf(v.Pos, "a range needs 'min' and 'max'")
		return nil, ""
	}
	if target.First.Type != expr.Number && !target.Undeclared || target.ReadOnly {
		l.errs.Addf(v.Pos, "a range needs a number that can be set, which '%s' is not", target.Name)
		return nil, ""
	}
	least := l.Whole(keys["min"], -math.MaxInt32, math.MaxInt32)
	most := l.Whole(keys["max"], -math.MaxInt32, math.MaxInt32)
	count := int64(most) - int64(least) + 1
	const fix = "list the ones that matter"
	switch {
	case least > most:
		l.errs.Addf(v.Pos, "the range is empty: min is above max")
	case count > MaxVaryValues:
		l.errs.Addf(v.Pos, "the range has more than the limit of %d values; %s", MaxVaryValues, fix)
	case l.rangeValues+int(count) > MaxVaryTotal:
		l.errs.Addf(v.Pos, "the ranges together have more than the limit of %d values; %s", MaxVaryTotal, fix)
	default:
		l.rangeValues += int(count)
		values = make([]expr.Value, count)
		for i := range values {
			values[i] = expr.OfNumber(float64(least + i))
		}
	}
	return values, fmt.Sprintf("%d..%d", least, most)
}

// CanExplore returns an error if a leaf is neither scripted by the file nor free, or if a bare tree needed a guess.
func (f *File) CanExplore() error {
	for _, role := range f.Roles {
		scripting := f.Setup.Roles[role.Number]
		for node, index := range scripting.ScriptOf {
			if index == noScript || scripting.Scripts[index] != nil || f.Explore.Free[role.Number][node] != 0 {
				continue
			}
			if n := &role.Tree.Nodes[node]; !n.AnswersItself() && !n.Picks() {
				errs := slices.Clone(scripting.unscripted) // Err sorts them, and a File must not change
				return errs.Err()
			}
		}
	}
	return f.guesswork()
}
