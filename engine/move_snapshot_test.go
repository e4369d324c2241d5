package engine_test

import (
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

const frozenMovable = "testdata/every-node.v1.movable.snapshot"

// editedFrozenTree has the frozen tree below a new root.
func editedFrozenTree(t testing.TB) *engine.Tree[*world] {
	var spec engine.Spec
	must(t, json.Unmarshal(readFile(t, "testdata/every-node.json"), &spec))
	return engine.Must(frozenRegistry().Build(&engine.Spec{Type: "timeout", Duration: time.Hour, Child: &spec}))
}

func withChecksum(data []byte) []byte {
	return binary.LittleEndian.AppendUint32(slices.Clone(data), crc32.ChecksumIEEE(data))
}

var _ = Describe("a movable snapshot", func() {
	var tree, edited *engine.Tree[*world]
	var movable, plain []byte
	BeforeEach(func() {
		tree = engine.Must(frozenTree())
		edited = editedFrozenTree(GinkgoTB())
		movable = readFile(GinkgoTB(), frozenMovable)
		plain = readFile(GinkgoTB(), "testdata/every-node.v1.snapshot")
	})

	It("opens on an edited tree as a plain one does, by way of its own tree", func() {
		moved := tree.NewAgent()
		Expect(moved.UnmarshalBinary(plain)).To(Succeed())
		want := moved.MoveTo(nil, edited)
		Expect(want.Kept).NotTo(BeEmpty())
		Expect(want.Dropped).To(BeEmpty())
		opened := edited.NewAgent()
		Expect(opened.UnmarshalMovable(movable)).To(Equal(want))
		Expect(opened.Trace()).To(Equal(moved.Trace()))
		Expect(opened.AppendKey(nil, ms)).To(Equal(moved.AppendKey(nil, ms)))
	})

	It("opens on an edited tree only when the caller asks", func() {
		Expect(tree.NewAgent().UnmarshalBinary(movable)).To(Succeed())
		Expect(edited.NewAgent().UnmarshalBinary(movable)).To(MatchError(engine.ErrOtherTree))
	})

	It("can be replaced by a plain one, on the same tree alone", func() {
		Expect(tree.NewAgent().UnmarshalMovable(plain)).To(HaveField("Kept", Not(BeEmpty())))
		Expect(edited.NewAgent().UnmarshalMovable(plain)).Error().To(MatchError(engine.ErrOtherTree))
	})

	It("follows a leaf by its ports, which the fingerprint leaves out", func() {
		registry := engine.Registry[*stage]{Placeholder: func(*engine.Spec) node { return working("play") }}
		jab := specOf(`{"type": "action", "name": "play", "ports": {"clip": "jab"}}`)
		kick := specOf(`{"type": "action", "name": "play", "ports": {"clip": "kick"}}`)
		combo := func(leaves ...*engine.Spec) node {
			root, err := registry.BuildNode(&engine.Spec{Type: "sequence", Children: leaves})
			Expect(err).NotTo(HaveOccurred())
			return root
		}
		s := started(combo(jab, kick))
		saved, err := s.agent.MarshalMovable()
		Expect(err).NotTo(HaveOccurred())
		want := s.moveTo(combo(kick, jab))
		Expect(want.Kept[1].To).To(Equal(2))
		Expect(s.tree.NewAgent().UnmarshalMovable(saved)).To(Equal(want))
	})

	It("is refused if it is cut short or changed, and the agent is untouched", func() {
		agent := edited.NewAgent()
		for i := range movable {
			changed := slices.Clone(movable)
			changed[i]++
			Expect(agent.UnmarshalMovable(changed)).Error().To(MatchError(engine.ErrDamagedSnapshot))
			Expect(agent.UnmarshalMovable(movable[:i])).Error().To(MatchError(engine.ErrDamagedSnapshot))
		}
		Expect(agent.Trace()).To(Equal(edited.NewAgent().Trace()))
	})

	It("is refused if a later release wrote it", func() {
		_, err := edited.NewAgent().UnmarshalMovable(withChecksum([]byte("RHBM\x02")))
		Expect(err).To(MatchError(ContainSubstring("has version 2, and this release reads up to version 1")))
	})

	It("leaves the agent its seed, if the old tree never rolled", func() {
		saved, err := newStage(act("a", success)).agent.MarshalMovable()
		Expect(err).NotTo(HaveOccurred())
		s := newStage(engine.Chance(0.7, act("a", success)))
		s.agent.Seed(1, 2) // rolls 0.769, 0.616
		Expect(s.agent.UnmarshalMovable(saved)).To(BeZero())
		Expect(s.ticks(0, 0)).To(Equal("fs"))
	})
})

// FuzzMovable gives each input a good checksum. Whatever opens must be an agent that can be saved and restored.
func FuzzMovable(f *testing.F) {
	edited := editedFrozenTree(f)
	sample := readFile(f, frozenMovable)
	f.Add(sample[:len(sample)-crc32.Size])
	f.Fuzz(func(t *testing.T, data []byte) {
		agent := edited.NewAgent()
		if _, err := agent.UnmarshalMovable(withChecksum(data)); err != nil {
			return
		}
		saved, err := agent.MarshalBinary()
		must(t, err)
		must(t, edited.NewAgent().UnmarshalBinary(saved))
	})
}
