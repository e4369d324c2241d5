package engine_test

import (
	"bytes"
	"errors"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

func (s *stage) saved() []byte {
	GinkgoHelper()
	snapshot, err := s.agent.MarshalBinary()
	Expect(err).NotTo(HaveOccurred())
	return snapshot
}

// remembering runs for ever, and hands its state to use.
func remembering[T any](use func(*T)) node {
	return custom("keeper", func(_ *stage, r run) engine.Status { use(engine.State[T](r)); return running })
}

type unsavable struct{ data []byte }

func (*unsavable) MarshalBinary() ([]byte, error) { return nil, errors.New("not today") }
func (u *unsavable) UnmarshalBinary(data []byte) error {
	u.data = data
	return nil
}

var _ = Describe("a snapshot", func() {
	patrol := func(wait time.Duration) node {
		return engine.Sequence(
			once(),
			engine.Cooldown(time.Hour, act("a", success)),
			all(engine.Wait(wait), act("b", running, success)),
		)
	}
	var s *stage
	var snapshot []byte
	BeforeEach(func() {
		s = newStage(patrol(5 * ms))
		s.tick(10 * ms)
		snapshot = s.saved()
	})

	It("rolls an agent back, keeping its observer and calling no hook", func() {
		s.observed().reset()
		s.log, s.events = nil, nil
		Expect(s.agent.UnmarshalBinary(snapshot)).To(Succeed())
		Expect(append(s.log, s.events...)).To(BeEmpty())
		Expect(s.ticks(14, 15)).To(Equal("rs"))
		Expect(s.events).To(HaveExactElements("end wait success", "end parallel success", "end sequence success"))
		Expect(s.ticks(16)).To(Equal("f"))
	})

	DescribeTable("of another tree is refused",
		func(other node) {
			Expect(newStage(other).agent.UnmarshalBinary(snapshot)).To(MatchError(engine.ErrOtherTree))
		},
		Entry("another shape", engine.Invert(patrol(5*ms))),
		Entry("another value", patrol(6*ms)),
		Entry("another name", engine.Named("patrol", patrol(5*ms))),
	)

	It("is refused with any bit flipped or its end lost, and the agent is untouched", func() {
		s.tick(11 * ms)
		before := s.saved()
		for i := range snapshot {
			Expect(s.agent.UnmarshalBinary(snapshot[:i])).To(MatchError(engine.ErrDamagedSnapshot))
			for bit := range 8 {
				damaged := bytes.Clone(snapshot)
				damaged[i] ^= 1 << bit
				Expect(s.agent.UnmarshalBinary(damaged)).To(MatchError(engine.ErrDamagedSnapshot))
			}
		}
		Expect(s.saved()).To(Equal(before))
	})

	It("is refused when it is too short or too long, even with a good checksum", func() {
		body := unsealed(snapshot)
		for i := range body {
			Expect(s.agent.UnmarshalBinary(sealed(body[:i]))).To(MatchError(engine.ErrDamagedSnapshot))
		}
		Expect(s.agent.UnmarshalBinary(sealed(append(body, 0)))).To(MatchError(engine.ErrDamagedSnapshot))
		Expect(s.saved()).To(Equal(snapshot))
	})

	It("of a newer version is refused as such", func() {
		body := unsealed(snapshot)
		body[len("RHBT")] = 3
		const want = "has version 3, and this release reads up to version 2"
		Expect(s.agent.UnmarshalBinary(sealed(body))).To(MatchError(ContainSubstring(want)))
	})

	It("needs an agent that a tree made", func() {
		Expect(new(engine.Agent[*stage]).UnmarshalBinary(snapshot)).To(MatchError(ContainSubstring("Tree.NewAgent")))
	})

	It("cannot be made or restored inside a tick", func() {
		var errs [3]error
		newStage(onCall("a", 1, func(s *stage) {
			_, errs[0] = s.agent.MarshalBinary()
			_, errs[1] = s.agent.Clone()
			errs[2] = s.agent.UnmarshalBinary(snapshot)
		})).tick(0)
		Expect(errs).To(HaveEach(MatchError(ContainSubstring("inside its own tick"))))
	})

	It("carries plain and self-marshalling memory, as does a clone, and shares none of it", func() {
		type route struct {
			Stops []string
			Seen  map[string]int
			Since time.Time
		}
		var seen route
		s := newStage(remembering(func(r *route) {
			if r.Seen == nil {
				r.Seen, r.Since = map[string]int{}, time.Unix(9, 0)
			}
			r.Stops = append(r.Stops, "gate")
			r.Seen["gate"]++
			seen = *r
		}))
		s.tick(0)
		restored := s.tree.NewAgent()
		Expect(restored.UnmarshalBinary(s.saved())).To(Succeed())
		clone, err := s.agent.Clone()
		Expect(err).NotTo(HaveOccurred())
		for _, agent := range []*engine.Agent[*stage]{s.agent, restored, clone} {
			agent.Tick(s, 0)
			Expect(seen).To(BeComparableTo(route{[]string{"gate", "gate"}, map[string]int{"gate": 2}, time.Unix(9, 0)}))
		}
	})

	DescribeTable("names the node whose memory cannot be saved or cloned",
		func(keeper node, why string) {
			s := newStage(engine.Invert(keeper))
			s.tick(0)
			const where = `\$\.child \(keeper\)`
			Expect(s.agent.MarshalBinary()).Error().To(MatchError(MatchRegexp(where + ` cannot be saved: .*` + why)))
			Expect(s.agent.Clone()).Error().To(MatchError(MatchRegexp(where + ` cannot be cloned: .*` + why)))
		},
		Entry("a function", remembering(func(*func()) {}), "not plain data"),
		Entry("a pointer", remembering(func(*struct{ Target *int }) {}), "not plain data"),
		Entry("an unexported field",
			remembering(func(m *struct{ path []int }) { m.path = nil }), "unexported field path"),
		Entry("a marshaller that fails", remembering(func(*unsavable) {}), "not today"),
	)

	It("names the node whose memory has changed type since", func() {
		old, changed := newStage(remembering(func(n *int) { *n = 1 })), newStage(remembering(func(*string) {}))
		old.tick(0)
		Expect(changed.agent.UnmarshalBinary(old.saved())).To(Succeed())
		Expect(func() { changed.tick(0) }).To(blaming("$ (keeper) cannot read its saved memory as string"))
		Expect(changed.tick(0)).To(Equal(running))
	})
})

var _ = Describe("a key", func() {
	It("is the same whenever the same time is left, and once a cooldown is over", func() {
		s := newStage(engine.Cooldown[*stage](5*ms, engine.Wait(2*ms)))
		idle := s.agent.AppendKey(nil, 0)
		s.ticks(0)
		started := s.agent.AppendKey(nil, 0)
		Expect(s.agent.AppendKey(nil, ms)).NotTo(Equal(started))
		s.ticks(2)
		Expect(s.agent.AppendKey(nil, 6*ms)).NotTo(Equal(idle))
		Expect(s.agent.AppendKey(nil, 7*ms)).To(Equal(idle))
		s.ticks(100)
		Expect(s.agent.AppendKey(nil, 100*ms)).To(Equal(started))
	})

	It("that is not of this tree leaves nothing running", func() {
		s := newStage(engine.Invert(act("a", running))).observed()
		s.tick(0)
		tooLong := append(s.agent.AppendKey(nil, 0), 0)
		Expect(s.agent.RestoreKey(tooLong, 0)).To(MatchError(ContainSubstring("not a key of this tree")))
		Expect(s.running()).To(BeEmpty())
	})
})
