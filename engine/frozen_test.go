package engine_test

import (
	"encoding/json"
	"errors"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// frozenRegistry has only custom types that take any number of children.
func frozenRegistry() engine.Registry[*world] {
	r := worldRegistry()
	delete(r.Types, "shuffle")
	delete(r.Types, "twice")
	delete(r.Types, "try")
	r.Trees = map[string]*engine.Spec{"rest": {Type: "wait", Duration: 2 * ms}}
	return r
}

func frozenTree() (*engine.Tree[*world], error) {
	var spec engine.Spec
	text, err := os.ReadFile("testdata/every-node.json")
	if err := errors.Join(err, json.Unmarshal(text, &spec)); err != nil {
		return nil, err
	}
	return frozenRegistry().Build(&spec)
}

var _ = Describe("files from the first release", func() {
	var tree *engine.Tree[*world]
	BeforeEach(func() {
		var err error
		tree, err = frozenTree()
		Expect(err).NotTo(HaveOccurred())
	})

	It("reads a tree with every type and key, and loses none of it", func() {
		text := readFile(GinkgoTB(), "testdata/every-node.json")
		var spec engine.Spec
		Expect(json.Unmarshal(text, &spec)).To(Succeed())
		Expect(json.Marshal(spec)).To(MatchJSON(text))
		Expect(tree.Len()).To(Equal(28))
	})

	It("restores a snapshot to an agent that goes on as one that was never saved", func() {
		live := newPlayer(tree, busyWorld().scripts, 7)
		live.take(step{Now: 0})
		live.take(step{Now: ms})
		restored := newPlayer(tree, live.scripts, 0)
		Expect(restored.agent.UnmarshalBinary(readFile(GinkgoTB(), "testdata/every-node.v1.snapshot"))).To(Succeed())
		restored.calls["a"] = live.calls["a"]
		for tick := range time.Duration(12) {
			Expect(restored.agent.Trace()).To(Equal(live.agent.Trace()))
			next := step{Now: (2 + tick) * ms}
			Expect(restored.take(next)).To(Equal(live.take(next)))
		}
	})
})

var _ = It("restores a stored snapshot of a random selector, a waitFor and cooldowns with a from", func() {
	tree := engine.Must(worldRegistry().Build(parse(string(readFile(GinkgoTB(), "testdata/later-nodes.json")))))
	live := newPlayer(tree, map[string][]engine.Status{"a": {running}}, 7)
	live.take(step{Now: 0})
	restored := newPlayer(tree, live.scripts, 0)
	Expect(restored.agent.UnmarshalBinary(readFile(GinkgoTB(), "testdata/later-nodes.v1.snapshot"))).To(Succeed())
	for tick := range time.Duration(12) {
		next := step{Now: (1 + tick) * ms}
		Expect(restored.take(next)).To(Equal(live.take(next)))
		Expect(restored.agent.Trace()).To(Equal(live.agent.Trace()))
	}
})
