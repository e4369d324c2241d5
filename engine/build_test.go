package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

var _ = Describe("a registry", func() {
	var registry engine.Registry[*world]
	BeforeEach(func() {
		registry = worldRegistry()
		registry.Trees = map[string]*engine.Spec{
			"rest": parse(`{"type":"cooldown","ms":5,"child":{"type":"action","name":"c"}}`),
			"ping": parse(`{"type":"invert","child":{"type":"tree","name":"pong"}}`),
			"pong": parse(`{"type":"tree","name":"ping"}`),
		}
		registry.Types["fussy"] = func(*engine.Spec, []engine.Node[*world]) (engine.Node[*world], error) {
			return engine.Node[*world]{}, errors.New("needs a mood")
		}
	})

	It("gives each use of a subtree its own memory, and no node or path of its own", func() {
		spec := parse(`{"type":"sequence","children":[{"type":"tree","name":"rest"},{"type":"tree","name":"rest"}]}`)
		tree := engine.Must(registry.Build(spec))
		agent := tree.NewAgent()
		agent.Tick(busyWorld(), 0)
		const oneUse = "\n  cooldown success\n    c success"
		Expect(agent.Trace().String()).To(Equal("sequence success" + oneUse + oneUse))
		Expect(tree.Path(4)).To(Equal("$.children[1].child"))
		Expect(tree.Node(4)).To(Equal(engine.NodeInfo{
			Parent: 3,
			Type:   "action",
			Name:   "c",
			Label:  "c",
			Source: registry.Trees["rest"].Child,
		}))
	})

	DescribeTable("reports every mistake with its path",
		func(text string, want ...string) {
			Expect(registry.Build(parse(text))).Error().To(lines(want...))
		},
		Entry("unknown names", `{"type":"sequence","children":[{"type":"condition","name":"x"},
			{"type":"finally","cleanup":"y","child":{"type":"action","name":"bark"}},
			{"type":"tree","name":"z"},{"type":"sequnce"}]}`,
			"$.children[0]: no condition 'x'", "$.children[1].child: no action 'bark'", "$.children[1]: no action 'y'",
			"$.children[2]: no subtree 'z'", "$.children[3]: no node type 'sequnce'"),
		Entry("missing parts",
			`{"type":"sequence","children":[{},{"type":"action"},{"type":"invert"},{"type":"selector","children":[]}]}`,
			"$.children[0]: a node needs a 'type'", "$.children[1]: action needs a 'name'",
			"$.children[2]: invert needs a 'child'",
			"$.children[3]: selector needs at least one node in 'children'"),
		Entry("children in the wrong place",
			`{"type":"sequence","child":{"type":"invert","children":[
			{"type":"wait","ms":1,"child":{"type":"count"}}]}}`,
			"$: sequence takes a list of 'children', not a 'child'",
			"$.child: invert takes one 'child', not 'children'",
			"$.child.children[0]: wait cannot have children"),
		Entry("values out of range",
			`{"type":"repeat","times":0,"child":{"type":"chance","p":1.5,"child":{"type":"wait","ms":-1}}}`,
			"$.child.child: a duration cannot be negative", "$.child: p must be between 0 and 1",
			`$: times must be at least 1, or "Infinity"`),
		Entry("a subtree that contains itself",
			`{"type":"tree","name":"ping"}`, "$.child: subtree 'ping' contains itself"),
		Entry("a custom type's own error",
			`{"type":"invert","child":{"type":"fussy"}}`, "$.child: fussy: needs a mood"),
	)

	It("says what is at fault, and which names it knows", func() {
		spec := parse(`{"type":"action","name":"bark"}`)
		_, err := registry.Build(spec)
		first, _ := errors.AsType[*engine.BuildError](err)
		Expect(first).To(Equal(&engine.BuildError{
			Path:    "$",
			Reason:  "no action 'bark'",
			Spec:    spec,
			Key:     "name",
			Unknown: "bark",
			Known:   leafNames,
		}))
	})

	It("reports its own mistakes", func() {
		registry.OnHalt["typo"], registry.Types["Sequence"] = func(*world) {}, registry.Types["race"]
		Expect(registry.Build(parse(`{"type":"count"}`))).Error().To(lines(
			"$: the registry has a halt hook for 'typo', but no such action",
			"$: the registry's type 'Sequence' is a built-in type: give it another name"))
	})

	It("refuses subtrees that would expand past the limits, without expanding them", func() {
		for i := range 1001 {
			next := &engine.Spec{Type: "tree", Name: fmt.Sprint(i + 1)}
			registry.Trees[fmt.Sprint(i)] = &engine.Spec{Type: "sequence", Children: []*engine.Spec{next, next}}
		}
		registry.Trees["1001"] = &engine.Spec{Type: "wait"}
		huge := registry.Trees["900"]
		Expect(registry.Build(huge)).Error().To(MatchError(ContainSubstring("more than 1000000 nodes")))
		Expect(registry.Build(registry.Trees["0"])).Error().To(MatchError(ContainSubstring("more than 1000 levels")))
	})

	It("reads and builds 1,000 levels, and no more", func() {
		nested := func(levels int) string {
			opening := strings.Repeat(`{"type":"sequence","children":[`, levels-1)
			return opening + `{"type":"count"}` + strings.Repeat("]}", levels-1)
		}
		Expect(engine.Must(registry.Build(parse(nested(1000)))).NewAgent().Tick(busyWorld(), 0)).To(Equal(running))
		err := json.Unmarshal([]byte(nested(1001)), new(engine.Spec))
		Expect(err).To(MatchError("$: the tree is more than 1000 levels deep"))
	})
})

var _ = Describe("a tree built in code", func() {
	a := act("a", success)

	DescribeTable("is refused with the path of its mistake",
		func(bad node, want string) {
			Expect(engine.New(engine.Sequence(a, bad))).Error().To(MatchError("$.children[1]" + want))
		},
		Entry(nil, engine.Invert(engine.Named("n", node{})), ".child: the zero Node is not a node"),
		Entry(nil, engine.Condition[*stage]("c", nil), ": condition 'c' has no function"),
		Entry(nil, engine.Finally(a, engine.Action[*stage]("tidy", nil)), ": action 'tidy' has no function"),
		Entry(nil, engine.Finally(a, ask("c", success)), ": the cleanup of a finally must be an action"),
		Entry(nil, custom("own", nil), ": a custom node's Rule needs a Tick"),
		Entry(nil, custom("", func(*stage, run) engine.Status {
			return success
		}), ": a custom node's Rule needs a Type"),
		Entry(nil, custom("Wait", func(*stage, run) engine.Status {
			return success
		}), ": a custom node's Type cannot be 'Wait', which is a built-in type"),
		Entry(nil, engine.Retry(0, a), `: times must be at least 1, or "Infinity"`),
		Entry(nil, engine.Chance(math.NaN(), a), ": p must be between 0 and 1"),
		Entry(nil, engine.Parallel(1, -1, a), ": fail cannot be negative"),
		Entry(nil, engine.HaltFirst(engine.Sequence(a)), ": only a reactive node can halt first"),
	)

	It("may have 1,000 levels, and no more", func() {
		root := a
		for range 999 {
			root = engine.Timeout(ms, root)
		}
		Expect(newStage(root).tick(0)).To(Equal(success))
		Expect(engine.New(engine.Invert(root))).Error().To(MatchError("$: the tree is more than 1000 levels deep"))
	})

	It("may not have 1,000,001 nodes", func() {
		thousand := engine.Sequence(slices.Repeat([]node{a}, 999)...)
		huge := engine.Sequence(slices.Repeat([]node{thousand}, 1000)...)
		Expect(engine.New(huge)).Error().To(MatchError(ContainSubstring("more than 1000000 nodes")))
	})

	It("makes Must panic with the error", func() {
		Expect(func() { engine.Must(engine.New(node{})) }).To(blaming("$: the zero Node"))
	})
})
