package scenario

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *loader) readExplore(v *doc.Value) {
	explore := &l.file.Explore
	explore.Free = make([]bool, len(l.file.Setup.ScriptOf))
	explore.Dts = []time.Duration{l.file.Dt}
	if v == nil || v.Kind == doc.Null {
		return
	}
	keys := l.Keys(v, "'explore'", exploreKeys...)
	explore.Reset = l.Flag(keys["reset"])
	l.readVary(keys["vary"])
	l.readFree(keys["free"])
	if dt := keys["dt"]; dt != nil {
		explore.Dts = l.searchDts(dt)
	}
}

func (l *loader) readVary(v *doc.Value) {
	for _, entry := range l.Entries(v, "'vary'") {
		target, agent := l.target(entry.Key)
		if target == nil {
			continue
		}
		if read := l.file.Entry(target); read != nil && read.ReadAtLoad {
			l.file.Warnings.Addf(entry.Key.Pos,
				"a port reads '%s' only when the tree is loaded, so it sees only the first value", target.Name)
		}
		vary := Vary{Var: target, Agent: agent}
		if entry.Value.Kind == doc.Map {
			vary.Values, vary.Text = l.valueRange(target, entry.Value)
		} else {
			vary.Values, vary.Text = l.valueList(target, entry.Value)
		}
		l.file.Explore.Vary = append(l.file.Explore.Vary, vary)
	}
}

// readFree reads a list of leaves, or "all" if no leaf has that name.
func (l *loader) readFree(v *doc.Value) {
	f := l.file
	freeScripts := map[string]bool{}
	var filters []*leafFilter
	for _, item := range v.List() {
		nodes, isLeaf := l.scriptable[item.Text]
		if !isLeaf && v.Kind == doc.Scalar && source.Fold(item.Text) == "all" {
			l.freeAll()
			return
		}
		if filter := l.filterLeaves(item.Text, item.Pos); filter != nil {
			l.checkAnswerable(f.Setup, filter.nodes, item)
			filters = append(filters, filter)
			continue
		}
		l.checkAnswerable(f.Setup, nodes, item)
		l.checkLeafName(item, "a free leaf")
		for _, node := range nodes {
			freeScripts[f.Setup.scriptName(node)] = true
		}
	}
	l.freeNamed(func(name string) bool { return freeScripts[name] })
	for _, filter := range filters {
		f.Explore.FreeNames = append(f.Explore.FreeNames, filter.name)
		for _, node := range filter.nodes {
			f.Explore.Free[node] = true
		}
	}
}

func (l *loader) freeAll() { l.freeNamed(func(string) bool { return true }) }

// freeNamed frees the leaves whose script names pass a test, but for a built-in node that runs by its own rule.
func (l *loader) freeNamed(test func(name string) bool) {
	f := l.file
	f.Explore.Free = make([]bool, len(f.Setup.ScriptOf))
	isListed := map[string]bool{}
	for node, index := range f.Setup.ScriptOf {
		if index == noScript || !test(f.Setup.ScriptNames[index]) {
			continue
		}
		if f.Tree.Nodes[node].BuiltIn && f.Setup.Scripts[index] == nil {
			continue
		}
		f.Explore.Free[node] = true
		if name := f.Setup.ScriptNames[index]; !isListed[name] {
			isListed[name] = true
			f.Explore.FreeNames = append(f.Explore.FreeNames, name)
		}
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
	for node, index := range f.Setup.ScriptOf {
		if index == noScript {
			continue
		}
		n := &f.Tree.Nodes[node]
		canAnswer := f.Setup.Scripts[index] != nil || n.AnswersItself() || n.Picks() || f.Explore.Free[node]
		if !canAnswer {
			errs := slices.Clone(f.Setup.Unscripted) // Err sorts them, and a File must not change
			return errs.Err()
		}
	}
	return f.guesswork()
}
