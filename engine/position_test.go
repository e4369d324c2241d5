package engine_test

import (
	"encoding/json"
	"runtime"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/engine/pure"
)

var _ = Describe("a node's position", func() {
	It("is the line that called its constructor", func() {
		_, file, line, _ := runtime.Caller(0)
		tree := engine.Must(engine.New(engine.Named("root", engine.Sequence(
			engine.Condition("a", func(*stage) bool { return true }),
			engine.Wait(ms),
			pure.Sequence[*stage]().Action("b"),
			engine.Custom(engine.Rule[*stage]{Type: "c", Tick: func(*stage, run) engine.Status { return success }}),
		))))
		for i := range tree.Len() {
			Expect(tree.Node(i)).To(And(HaveField("File", file), HaveField("Line", line+1+i)))
		}
	})

	It("is empty for a node made from data", func() {
		tree := engine.Must(worldRegistry().Build(parse(`{"type":"action","name":"a"}`)))
		Expect(tree.Node(0)).To(And(HaveField("File", ""), HaveField("Line", 0)))
	})
})

var _ = Describe("a tree's node specs", func() {
	It("keep each node's own code and position through an edit", func() {
		tree := newStage(engine.Sequence(act("a", failure), engine.Sequence[*stage](), act("a", running), once())).tree
		specs := tree.NodeSpecs()
		moved := *specs[1]
		*specs[1] = engine.Spec{Type: "invert", Child: &moved}
		specs[0].Type = "reactiveSequence"

		edited, err := engine.Registry[*stage]{}.BuildNode(specs[0])
		Expect(err).NotTo(HaveOccurred())
		s := newStage(edited)
		Expect(s.ticks(0, 1)).To(Equal("rr"))
		Expect(s.log).To(HaveExactElements("a failure", "a running"))
		Expect(s.tree.Node(0).Line).To(Equal(tree.Node(0).Line))
		Expect(s.tree.Node(2).Source).To(BeIdenticalTo(&moved))
	})

	It("lose a leaf's code with its name", func() {
		specs := newStage(act("a", success)).tree.NodeSpecs()
		specs[0].Name = "b"
		Expect(engine.Registry[*stage]{}.Build(specs[0])).Error().To(MatchError("$: no action 'b'"))
	})

	It("lose a custom node's code with its keys, which that code was made from", func() {
		registry := engine.Registry[*stage]{Types: map[string]func(*engine.Spec, []node) (node, error){
			"count": func(s *engine.Spec, _ []node) (node, error) {
				var to int
				err := json.Unmarshal(s.Params["to"], &to)
				return counter(to), err
			},
		}}
		specs := engine.Must(registry.Build(parse(`{"type":"count","to":9}`))).NodeSpecs()
		specs[0].Params["to"] = []byte("2")
		edited, err := registry.BuildNode(specs[0])
		Expect(err).NotTo(HaveOccurred())
		Expect(newStage(edited).ticks(0, 0)).To(Equal("rs"))
	})
})

func TestNodeSpecsBuildTheSameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		tree, scripts := build(t, everything.tree(t)), drawScripts(t)
		rebuilt, err := engine.Registry[*world]{}.Build(tree.NodeSpecs()[0])
		must(t, err)
		a, b := newPlayer(tree, scripts, 1), newPlayer(rebuilt, scripts, 1)
		for i, s := range drawSteps(t, time.Millisecond) {
			same(t, i, "outcome", b.take(s), a.take(s))
		}
	})
}
