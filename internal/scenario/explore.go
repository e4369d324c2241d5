package scenario

import (
	"fmt"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *loader) invariants(v *doc.Value) {
	names := map[string]bool{}
	for _, item := range v.List() {
		before := len(l.errs)
		keys := l.Keys(item, "an invariant", "name", "always", "never", "while", "eventually", "within")
		inv := &Invariant{Pos: item.Pos, Doc: item}
		forms, timed := given(keys, "always", "never", "while"), given(keys, "while", "eventually", "within")
		switch {
		case len(l.errs) > before:
		case keys["name"] == nil:
			l.errs.Addf(item.Pos, "an invariant needs a 'name'")
		case len(forms) != 1:
			l.errs.Addf(item.Pos, "an invariant needs exactly one of 'always', 'never' and 'while'")
		case len(timed)%3 != 0:
			l.errs.Addf(item.Pos, "'while', 'eventually' and 'within' go together")
		}
		if name := keys["name"]; name != nil {
			if inv.Name = l.Name(name, "a name"); names[inv.Name] {
				l.errs.Addf(name.Pos, "there are two invariants named %s", name.Describe())
			}
			names[inv.Name] = true
		}
		scope := l.checkScope()
		inv.Always, inv.Never = l.condition(keys["always"], scope), l.condition(keys["never"], scope)
		inv.While, inv.Eventually = l.condition(keys["while"], scope), l.condition(keys["eventually"], scope)
		if within := keys["within"]; within != nil {
			inv.Within = l.Duration(within)
		}
		l.file.Invariants = append(l.file.Invariants, inv)
	}
}

// invariantNames lists the invariants of a file whose expressions only the Go code can give a meaning.
func (l *loader) invariantNames(v *doc.Value) {
	for _, item := range v.List() {
		inv := &Invariant{Pos: item.Pos, Doc: item}
		if name := item.Lookup("name").Value; name != nil {
			inv.Name = name.Text
		}
		l.file.Invariants = append(l.file.Invariants, inv)
	}
}

func (l *loader) explore(v *doc.Value) {
	f := l.file
	f.Explore = Explore{Free: make([]bool, len(f.Setup.ScriptNames)), Dts: []time.Duration{f.Dt}}
	if v == nil || v.Kind == doc.Null {
		return
	}
	keys := l.Keys(v, "'explore'", "vary", "free", "dt", "reset")
	f.Explore.Reset = l.Flag(keys["reset"])
	for _, entry := range l.Entries(keys["vary"], "'vary'") {
		if target, agent := l.target(entry.Key); target != nil {
			vary := Vary{Var: target, Agent: agent}
			vary.Values, vary.Text = l.domain(target, entry.Value)
			f.Explore.Vary = append(f.Explore.Vary, vary)
		}
	}
	l.free(keys["free"])
	if dt := keys["dt"]; dt != nil {
		f.Explore.Dts = nil
		for _, item := range dt.Each() {
			f.Explore.Dts = append(f.Explore.Dts, l.step(item))
		}
		if len(f.Explore.Dts) == 0 {
			l.errs.Addf(dt.Pos, "a search needs at least one step under 'dt'")
		}
	}
}

func (l *loader) free(v *doc.Value) {
	f := l.file
	for _, item := range v.List() {
		nodes, isLeaf := l.scriptable[item.Text]
		if !isLeaf && v.Kind == doc.Scalar && source.Fold(item.Text) == "all" {
			f.Explore.Free = slices.Repeat([]bool{true}, len(f.Setup.ScriptNames))
			return
		}
		l.checkLeafName(item, "a free leaf ")
		for _, node := range nodes {
			f.Explore.Free[f.Setup.ScriptOf[node]] = true
		}
	}
}

// domain reads a list of values, or a range of whole numbers.
func (l *loader) domain(target *expr.Var, v *doc.Value) (values []expr.Value, text string) {
	if v.Kind != doc.Map {
		for _, item := range v.Each() {
			values = append(values, l.value(target, item))
		}
		if len(values) == 0 {
			l.errs.Addf(v.Pos, "a list of values cannot be empty")
		}
		return values, doc.NewList(v.Each()...).Flow()
	}
	keys := l.Keys(v, "a range", "min", "max")
	switch {
	case keys["min"] == nil || keys["max"] == nil:
		l.errs.Addf(v.Pos, "a range needs 'min' and 'max'")
		return nil, ""
	case target.First.Type != expr.Number || target.ReadOnly:
		l.errs.Addf(v.Pos, "a range needs a number that can be set, which '%s' is not", target.Name)
		return nil, ""
	}
	const bound = 1<<31 - 1
	least, most := l.Whole(keys["min"], -bound, bound), l.Whole(keys["max"], -bound, bound)
	switch {
	case least > most:
		l.errs.Addf(v.Pos, "the range is empty: min is above max")
	case int64(most)-int64(least) >= MaxVaryValues:
		l.errs.Addf(v.Pos, "the range has more than the limit of %d values; list the ones that matter", MaxVaryValues)
	case l.ranged+most-least >= MaxVaryTotal:
		l.errs.Addf(v.Pos, "the ranges together have more than the limit of %d values; list the ones that matter", MaxVaryTotal)
	default:
		l.ranged += most - least + 1
		values = make([]expr.Value, most-least+1)
		for i := range values {
			values[i] = expr.OfNumber(float64(least + i))
		}
	}
	return values, fmt.Sprintf("%d..%d", least, most)
}
