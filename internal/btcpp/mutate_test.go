package btcpp_test

import (
	"fmt"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/shape"
)

// actsAlike reports whether a program gives the same answers and leaf events as a tree's own, in some random runs.
func actsAlike(tree *shape.Tree, program shape.Program) bool {
	changed := *tree
	changed.Program = program
	for seed := range uint64(3) {
		one := newWanderer(tree, seed)
		other := newWanderer(&changed, seed)
		for range 30 {
			want, ok := one.wander(0)
			got, _ := other.wander(0)
			if !ok {
				break
			}
			if got != want || !slices.Equal(one.events, other.events) {
				return false
			}
		}
	}
	return true
}

var _ = DescribeTable("a decorator that is said to be idle can be dropped unnoticed", func(options btcpp.Options) {
	var noticed []string
	idle := 0
	for _, s := range samples(options) {
		for i, n := range s.tree.Nodes {
			edits := s.tree.Program.Edits(i)
			if edits.Unwrap == nil || n.Can == 0 || edits.ActsAlone {
				continue
			}
			// After a skip, decorators differ in what they leave stored. No mutant is made for that alone.
			if s.tree.Nodes[i+1].Can.Has(edits.ActsOn | shape.CanSkip) {
				continue
			}
			idle++
			if !actsAlike(s.tree, edits.Unwrap([]int{i})) {
				noticed = append(noticed, fmt.Sprintf("%s: %s", s.name, s.tree.Title(i)))
			}
		}
	}
	slices.SortFunc(noticed, func(a, b string) int { return len(a) - len(b) })
	Expect(noticed[:min(len(noticed), 8)]).To(BeEmpty())
	Expect(idle).To(BeNumerically(">", 50))
},
	Entry("with tickOnce", once),
	Entry("with tickExactlyOnce", exactlyOnce),
	Entry("in version 4", version4),
	Entry("on Jazzy, with tickExactlyOnce", btcpp.Options{Nav2: btcpp.Jazzy, ExactlyOnce: true}),
	Entry("in version 3", version3),
)
