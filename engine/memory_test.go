package engine_test

import (
	"encoding/json"
	"math"
	"net/netip"
	"os"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

// Stamped has the MarshalBinary of its Time.
type Stamped struct {
	time.Time
	Count int
}

type stampedByPointer struct {
	*time.Time
	Count int
}

// tally saves as different bytes each time.
type tally struct{ seen map[string]int }

func (t tally) MarshalBinary() ([]byte, error) {
	var names []string
	for name := range t.seen {
		names = append(names, name)
	}
	return json.Marshal(names)
}

func (t *tally) UnmarshalBinary(data []byte) error {
	var names []string
	err := json.Unmarshal(data, &names)
	t.seen = map[string]int{}
	for _, name := range names {
		t.seen[name] = 1
	}
	return err
}

// ownStamped has methods of its own, which hide those of its Time.
type ownStamped struct {
	time.Time
	count byte
}

func (o ownStamped) MarshalBinary() ([]byte, error) { return o.AppendBinary([]byte{o.count}) }

func (o *ownStamped) UnmarshalBinary(data []byte) error {
	o.count = data[0]
	return o.Time.UnmarshalBinary(data[1:])
}

// cachedClock has methods of its own that only pass the call on, as its cache is not worth saving.
type cachedClock struct {
	time.Time
	cache *int
}

func (c cachedClock) MarshalBinary() ([]byte, error)     { return c.Time.MarshalBinary() }
func (c *cachedClock) UnmarshalBinary(data []byte) error { return c.Time.UnmarshalBinary(data) }

// cachedOf is the same with a type parameter and a pointer receiver.
type cachedOf[T any] struct {
	time.Time
	cache *T
}

func (c *cachedOf[T]) MarshalBinary() ([]byte, error)    { return c.Time.MarshalBinary() }
func (c *cachedOf[T]) UnmarshalBinary(data []byte) error { return c.Time.UnmarshalBinary(data) }

// Gobbed, Texted and OneWay have methods that would save nothing.
type (
	Gobbed struct{ N int }
	Texted struct{ N int }
	OneWay struct{ N int }
)

func (Gobbed) GobEncode() ([]byte, error)     { return nil, nil }
func (*Gobbed) GobDecode([]byte) error        { return nil }
func (Texted) MarshalText() ([]byte, error)   { return nil, nil }
func (*Texted) UnmarshalText([]byte) error    { return nil }
func (OneWay) MarshalBinary() ([]byte, error) { return nil, nil }

var (
	noon    = time.Date(2020, 1, 2, 12, 0, 0, 0, time.UTC)
	stamped = Stamped{noon, 7}
)

// holding returns a stage whose agent has a value as its State.
func holding[T any](value T) *stage {
	s := newStage(remembering(func(state *T) { *state = value }))
	s.tick(0)
	return s
}

// stateIn returns the State that a snapshot of such a stage holds.
func stateIn[T any](snapshot []byte) (found T) {
	GinkgoHelper()
	s := newStage(remembering(func(state *T) { found = *state }))
	Expect(s.agent.UnmarshalBinary(snapshot)).To(Succeed())
	s.tick(0)
	return found
}

func keptWhole[T any](value T) func() {
	return func() {
		s := holding(value)
		Expect(stateIn[T](s.saved())).To(Equal(value))
		var err error
		s.agent, err = s.agent.Clone()
		Expect(err).NotTo(HaveOccurred())
		Expect(stateIn[T](s.saved())).To(Equal(value))
	}
}

func sample(name string) []byte {
	GinkgoHelper()
	data, err := os.ReadFile("testdata/" + name)
	Expect(err).NotTo(HaveOccurred())
	return data
}

type everyKind struct {
	Stamped
	Flag  bool
	Size  uint8
	Speed float32
	Turn  complex128
	Names map[string][1]string
	Queue []int
	None  []int
}

var ofEveryKind = everyKind{stamped, true, 3, 1.5, 2i, map[string][1]string{"a": {"b"}}, []int{}, nil}

var _ = Describe("custom memory", func() {
	Describe("is kept whole in a snapshot and a clone", func() {
		It("beside an embedded marshaller", keptWhole(stamped))
		It("beside another one", keptWhole(struct {
			netip.Addr
			Count int
		}{netip.IPv6Loopback(), 7}))
		It("beside an unexported one whose bytes vary", keptWhole(struct {
			tally
			Count int
		}{tally{map[string]int{"a": 1, "b": 1, "c": 1}}, 7}))
		It("beside an embedded pointer", keptWhole(stampedByPointer{&noon, 7}))
		It("beside a nil embedded pointer", keptWhole(stampedByPointer{nil, 7}))
		It("embedded twice over", keptWhole(struct{ Stamped }{stamped}))
		It("in a field", keptWhole(struct{ Last Stamped }{stamped}))
		It("in a slice", keptWhole([]Stamped{stamped, {Count: 1}}))
		It("in a map", keptWhole(map[Stamped]Stamped{stamped: stamped}))
		It("by methods that hide the embedded ones", keptWhole(ownStamped{noon, 7}))
		It("by such methods in a map", keptWhole(map[int]ownStamped{1: {noon, 7}}))
		It("beside an embedded GobEncode", keptWhole(struct {
			Gobbed
			Counts []int
		}{Gobbed{1}, []int{7}}))
		It("beside an embedded MarshalText", keptWhole(struct {
			Texted
			Counts []int
		}{Texted{1}, []int{7}}))
		It("with a MarshalBinary that has no way back", keptWhole([]OneWay{{1}}))
		It("as an empty slice", keptWhole(struct{ Queue []int }{[]int{}}))
		It("as a nil map", keptWhole([]map[int]int{nil, {}}))
		It("of every kind", keptWhole(ofEveryKind))
	})

	It("is saved by its own methods, even if they only call an embedded field's", func() {
		Expect(stateIn[cachedClock](holding(cachedClock{noon, new(1)}).saved())).To(Equal(cachedClock{Time: noon}))
		saved := holding(cachedOf[int]{noon, new(1)}).saved()
		Expect(stateIn[cachedOf[int]](saved)).To(Equal(cachedOf[int]{Time: noon}))
	})

	It("takes no more room for a long list when it is saved field by field", func() {
		type grid struct {
			Cells []byte
			Path  []int
		}
		memory := grid{Cells: make([]byte, 10_000), Path: []int{}}
		snapshot := holding(memory).saved()
		Expect(len(snapshot)).To(BeNumerically("<", 11_000))
		Expect(stateIn[grid](snapshot)).To(Equal(memory))
	})

	It("makes a snapshot of version 2 only if it is saved field by field", func() {
		Expect(holding(noon).saved()).To(HavePrefix("RHBT\x01"))
		Expect(holding(stamped).saved()).To(HavePrefix("RHBT\x02"))
	})

	It("keeps the sign of a zero", func() {
		type heading struct{ X float64 }
		restored := stateIn[heading](holding(heading{math.Copysign(0, -1)}).saved())
		Expect(math.Signbit(restored.X)).To(BeTrue())
	})

	It("is refused if a field beside an embedded marshaller would be lost", func() {
		s := holding(struct {
			time.Time
			count int
		}{noon, 7})
		const why = "the MarshalBinary of an embedded field cannot restore the field count"
		Expect(s.agent.MarshalBinary()).Error().To(MatchError(ContainSubstring(why)))
		Expect(s.agent.Clone()).Error().To(MatchError(ContainSubstring(why)))
	})

	It("is refused if it contains itself", func() {
		type loop []loop
		ring := make(loop, 1)
		ring[0] = ring
		Expect(holding(ring).agent.MarshalBinary()).Error().To(MatchError(ContainSubstring("contains itself")))
	})

	It("may gain a field, but not change the kind of one", func() {
		snapshot := holding(stamped).saved()
		type grown struct{ Count, Extra int64 }
		Expect(stateIn[grown](snapshot)).To(Equal(grown{Count: 7}))
		Expect(func() { stateIn[struct{ Count string }](snapshot) }).To(blaming("does not fit string"))
	})

	It("opens from frozen samples", func() {
		Expect(stateIn[Stamped](sample("embedded.v1.snapshot"))).To(Equal(Stamped{Time: noon}))
		Expect(stateIn[stampedByPointer](sample("embedded.v1.snapshot"))).To(Equal(stampedByPointer{Time: &noon}))
		Expect(stateIn[[]Stamped](sample("embedded-in-slice.v1.snapshot"))).To(Equal([]Stamped{{Time: noon}}))
		Expect(stateIn[everyKind](sample("exact-memory.v2.snapshot"))).To(Equal(ofEveryKind))
	})
})
