package replay

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/flightfile"
	"github.com/rehearse/rehearse/internal/shape"
)

// values is those that the user has named, as variables.
type values struct {
	recorded []flightfile.Variable
	names    []string
	current  []expr.Value
	// wasNotFinite says, by variable, that it had a number which no variable can.
	wasNotFinite []bool
}

var notInName = regexp.MustCompile(`[^\pL\p{Nd}_]+`)

func newValues(recorded []flightfile.Variable) *values {
	v := &values{recorded: recorded, wasNotFinite: make([]bool, len(recorded))}
	for i, variable := range recorded {
		name := notInName.ReplaceAllString(variable.Name, "_")
		if expr.CheckName(name) != nil {
			name = "my_" + name
		}
		if expr.CheckName(name) != nil {
			name = "value"
		}
		for slices.Contains(v.names, name) {
			name = fmt.Sprint(name, "_", i+1)
		}
		v.names = append(v.names, name)
		v.current = append(v.current, valueOf(variable.Type, flightfile.Value{}))
	}
	return v
}

func valueOf(of flightfile.Type, value flightfile.Value) expr.Value {
	switch of {
	case flightfile.Bool:
		return expr.OfBool(value.Number != 0)
	case flightfile.Text:
		return expr.OfString(strings.ToValidUTF8(value.Text, "\uFFFD"))
	}
	if single := float32(value.Number); float64(single) == value.Number && value.Number != math.Trunc(value.Number) {
		return expr.OfFloat32(single) // so that 0.1 is not written with 17 digits
	}
	return expr.OfNumber(value.Number)
}

// change returns those of some changes that change anything.
func (v *values) change(changes []flightfile.Change) (sets []set) {
	for _, c := range changes {
		if math.IsNaN(c.Number) || math.IsInf(c.Number, 0) {
			v.wasNotFinite[c.Variable] = true
		} else if value := valueOf(v.recorded[c.Variable].Type, c.Value); value != v.current[c.Variable] {
			v.current[c.Variable] = value
			sets = append(sets, set{name: v.names[c.Variable], value: shape.TypedValue{Value: value}})
		}
	}
	return sets
}

func (v *values) all() *doc.Value {
	all := doc.NewMap()
	for i, name := range v.names {
		all.Put(name, v.current[i].Doc())
	}
	return all
}

func (v *values) notes() (notes []string) {
	for i, name := range v.names {
		if v.wasNotFinite[i] {
			notes = append(notes, name+" was at times NaN or infinite. It keeps its last finite value there.")
		}
	}
	return notes
}
