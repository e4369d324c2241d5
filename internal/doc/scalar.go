package doc

import (
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/rehearse/rehearse/engine"
)

var (
	decimal   = regexp.MustCompile(`^[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$`)
	notFinite = regexp.MustCompile(`(?i)^[-+]?\.(inf|nan)$`)
	grouped   = regexp.MustCompile(`\d+(_\d+)+`)
)

// LooksNumeric reports whether a scalar is written as a number, even one out of range.
func (v *Value) LooksNumeric() bool {
	return v.Kind == Scalar && (decimal.MatchString(v.Text) || notFinite.MatchString(v.Text))
}

// LooksGrouped reports whether a plain scalar is a number with "_" between its
// digits, such as 1_000. [Value.Number] reads it, but [Value.LooksNumeric] is false for it.
func (v *Value) LooksGrouped() bool {
	return v.Kind == Scalar && !v.Quoted && !v.LooksNumeric() && decimal.MatchString(v.Ungrouped())
}

// Ungrouped returns the text without the spaces round it, and without each "_" between two digits.
func (v *Value) Ungrouped() string {
	return grouped.ReplaceAllStringFunc(strings.TrimSpace(v.Text), func(digits string) string {
		return strings.ReplaceAll(digits, "_", "")
	})
}

// Number reads a finite decimal number, quoted or not. "010" is ten, and "1_000" a thousand.
func (v *Value) Number() (float64, error) {
	text := v.Ungrouped()
	if v.Kind == Scalar && decimal.MatchString(text) {
		if number, err := strconv.ParseFloat(text, 64); err == nil {
			return number, nil
		}
	}
	if v.LooksNumeric() {
		return 0, fmt.Errorf("want a finite number, got %s", v.Describe())
	}
	return 0, fmt.Errorf("want a number, got %s", v.Describe())
}

// Whole reads a whole number within bounds.
func (v *Value) Whole(least, most int) (int, error) {
	number, err := v.Number()
	isWhole := err == nil && number == math.Trunc(number)
	if !isWhole || number < float64(least) || number > float64(most) {
		return least, fmt.Errorf("want a whole number from %d to %d, got %s", least, most, v.Describe())
	}
	return int(number), nil
}

// Bool reads a value that is known to be a boolean, so yes, no, on and off will do too.
func (v *Value) Bool() (bool, error) {
	spec, ok := v.asNodeKey("reactiveSequence", "haltFirst")
	if !ok {
		return false, fmt.Errorf("want true or false, got %s", v.Describe())
	}
	return spec.HaltFirst, nil
}

// Duration reads "1.5s", "300 ms" or a number of milliseconds, exactly.
func (v *Value) Duration() (time.Duration, error) {
	spec, ok := v.asNodeKey("wait", "ms")
	if !ok {
		const want = "a duration such as 1.5s, 300ms or a number of milliseconds, of at most 292 years"
		return 0, fmt.Errorf("want %s; got %s", want, v.Describe())
	}
	if spec.Duration < 0 {
		return 0, fmt.Errorf("a duration cannot be negative, got %s", v.Describe())
	}
	return spec.Duration, nil
}

// asNodeKey has the engine read a scalar as one key of a node, so that trees and scenario files
// take the same spellings. The engine imports nothing of ours, and so cannot use a reader here.
func (v *Value) asNodeKey(nodeType, key string) (spec engine.Spec, ok bool) {
	if v.Kind != Scalar {
		return spec, false
	}
	node := NewMap().Put("type", String(nodeType)).Put(key, String(v.Text))
	err := spec.UnmarshalJSON(node.AppendJSON(nil))
	return spec, err == nil
}

// GroupedHint explains a value that [Value.LooksGrouped], in a place that takes text as well as numbers.
func (v *Value) GroupedHint() string {
	return fmt.Sprintf("%s is text here: write %s for a number, or put it in quotes", v.Text, v.Ungrouped())
}
