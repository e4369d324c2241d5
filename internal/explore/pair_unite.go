package explore

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// Unite returns copies of two files in which the inputs that either declares are inputs of both.
// Both have Go code if either has. An error says why the two cannot be compared.
func Unite(old, changed *scenario.File) (a, b *scenario.File, err error) {
	if !slices.Equal(old.Agents, changed.Agents) {
		return nil, nil, fmt.Errorf("%s and %s must have the same agents, in the same order", old.Path, changed.Path)
	}
	for _, v := range old.Vars {
		other := varNamed(changed, v.Name)
		isDeclared := other != nil && !v.Undeclared && !other.Undeclared
		if isDeclared && (v.First.Type != other.First.Type || v.Shared != other.Shared) {
			const message = "'%s' must be of the same type, and shared or not, as in %s"
			return nil, nil, source.Errorf(other.Pos, message, v.Name, old.Path)
		}
	}
	a = withInputsOf(old.WithFreeOf(changed), old, changed)
	b = withInputsOf(changed.WithFreeOf(old), old, changed)
	// A file whose trees are all XML may have no code. It needs the other's, as the commands are inputs of both.
	a.Code = cmp.Or(old.Code, changed.Code)
	b.Code = a.Code
	return a, b, nil
}

func varNamed(file *scenario.File, name string) *expr.Var {
	at := slices.IndexFunc(file.Vars, func(v *expr.Var) bool { return v.Name == name })
	if at < 0 {
		return nil
	}
	return file.Vars[at]
}

func withInputsOf(file, old, changed *scenario.File) *scenario.File {
	united := *file
	e := &united.Explore
	e.Reset = old.Explore.Reset || changed.Explore.Reset
	e.Dts = slices.Compact(slices.Sorted(slices.Values(slices.Concat(old.Explore.Dts, changed.Explore.Dts))))
	e.Do = nil
	for _, call := range slices.Concat(old.Explore.Do, changed.Explore.Do) {
		isSame := func(other scenario.Call) bool { return other.Text == call.Text && other.Agents == call.Agents }
		if !slices.ContainsFunc(e.Do, isSame) {
			e.Do = append(e.Do, call)
		}
	}
	e.Vary = nil
	for _, vary := range slices.Concat(old.Explore.Vary, changed.Explore.Vary) {
		if vary.Var = varNamed(file, vary.Var.Name); vary.Var != nil {
			e.Vary = withVary(e.Vary, vary)
			e.Vary = withVary(e.Vary, asDeclaredIn(old, vary))
			e.Vary = withVary(e.Vary, asDeclaredIn(changed, vary))
		}
	}
	return &united
}

// asDeclaredIn gives an input the values that a file has for its agents, if any. There the narrowest entry wins.
func asDeclaredIn(file *scenario.File, vary scenario.Vary) scenario.Vary {
	fewest := math.MaxInt
	for _, own := range file.Explore.Vary {
		covers := own.Agents.From <= vary.Agents.From && vary.Agents.To <= own.Agents.To
		if own.Var.Name == vary.Var.Name && covers && own.Agents.Count() < fewest {
			fewest = own.Agents.Count()
			vary.Values = own.Values
			vary.Text = own.Text
		}
	}
	return vary
}

func withVary(all []scenario.Vary, vary scenario.Vary) []scenario.Vary {
	isSame := func(other scenario.Vary) bool { return other.Var == vary.Var && other.Agents == vary.Agents }
	at := slices.IndexFunc(all, isSame)
	if at < 0 {
		return append(all, vary)
	}
	known := &all[at]
	isKnown := map[expr.Value]bool{}
	for _, value := range known.Values {
		isKnown[value] = true
	}
	added := slices.DeleteFunc(slices.Clone(vary.Values), func(value expr.Value) bool { return isKnown[value] })
	if len(added) > 0 {
		known.Values = slices.Concat(known.Values, added)
		known.Text += " or " + vary.Text
	}
	return all
}
