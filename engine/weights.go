package engine

import (
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
)

// A user's own type may be called randomSelector, and only the registry knows
// whether one is. So a spec reads that type's keys into Params, as it does a
// custom type's, and they are checked when the tree is built.

const weightsKey = "weights"

// Weights returns the weights of a randomSelector, from Params. Without the key
// "weights", each child has 1. It returns nil if they are not a list of numbers.
func (s *Spec) Weights() []float64 {
	for key, raw := range s.Params {
		if foldSpelling(key) == weightsKey {
			weights, _ := readWeights(raw)
			return weights
		}
	}
	return slices.Repeat([]float64{1}, len(s.Children))
}

func readWeights(raw json.RawMessage) ([]float64, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil || items == nil {
		return nil, fmt.Errorf("want a list of numbers, got %.40s", raw)
	}
	weights := make([]float64, len(items))
	for i, item := range items {
		text, err := scalarText(item)
		if err != nil {
			return nil, err
		}
		weights[i], err = readNumber(text)
		if err != nil {
			return nil, err
		}
	}
	return weights, nil
}

// weights reads the weights of a built-in randomSelector.
func (b *builder[C]) weights(s *Spec, at *nodePath) []float64 {
	var weights []float64
	for _, key := range slices.Sorted(maps.Keys(s.Params)) {
		switch {
		case foldSpelling(key) != weightsKey: // checkParams reports it
		case weights != nil:
			b.report(s, at, key, "the key 'weights' is given twice")
		default:
			var err error
			weights, err = readWeights(s.Params[key])
			if err != nil {
				b.report(s, at, key, "weights: %v", err)
			}
		}
	}
	return weights
}

// whyBadWeights says what is wrong with a node's weights, or returns "".
func (d *def) whyBadWeights() string {
	total := 0.0
	for _, weight := range d.weights {
		total += weight
	}
	switch {
	case d.weights == nil:
		return ""
	case d.kind != kindRandomSelector:
		return "only a randomSelector can have weights"
	case len(d.weights) != len(d.children):
		return fmt.Sprintf("want one weight for each child: %d, not %d", len(d.children), len(d.weights))
	case slices.ContainsFunc(d.weights, func(weight float64) bool { return weight < 0 }):
		return "a weight cannot be negative"
	case math.IsNaN(total) || math.IsInf(total, 0):
		return "the weights must add up to a finite number"
	}
	return ""
}
