package fakeclock_test

import (
	"math"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/fakeclock"
)

func TestFakeclock(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "fakeclock")
}

func after(steps int, clock *fakeclock.Clock) time.Duration {
	for range steps {
		clock.Step()
	}
	return clock.Now()
}

var _ = Describe("a clock", func() {
	It("starts at 0, and moves only when told", func() {
		clock := fakeclock.New(time.Second)
		Expect(clock.Now()).To(BeZero())
		Expect(clock.Step()).To(Equal(time.Second))
		Expect(clock.Now()).To(Equal(time.Second))
	})

	It("is exact over many steps", func() {
		Expect(after(1_000_000, fakeclock.New(100*time.Microsecond))).To(Equal(100 * time.Second))
		Expect(after(60*3600, fakeclock.NewRate(60))).To(Equal(time.Hour))
	})

	It("counts later steps from a jump", func() {
		clock := fakeclock.New(time.Second)
		clock.Step()
		Expect(clock.Advance(time.Millisecond)).To(Succeed())
		Expect(clock.Step()).To(Equal(2001 * time.Millisecond))
		Expect(clock.AdvanceTo(time.Minute)).To(Succeed())
		Expect(clock.Step()).To(Equal(61 * time.Second))
	})

	DescribeTable("stays exact with a jump after every step",
		func(jump time.Duration) {
			clock := fakeclock.NewRate(60)
			for range 60 {
				clock.Step()
				Expect(clock.Advance(jump)).To(Succeed())
			}
			Expect(clock.Now()).To(Equal(time.Second + 60*jump))
		},
		Entry("of nothing", time.Duration(0)),
		Entry("of a second", time.Second),
	)

	It("refuses to go back or to overflow, and stays where it was", func() {
		clock := fakeclock.New(time.Second)
		clock.Step()
		Expect(clock.AdvanceTo(0)).To(MatchError("fakeclock: cannot go back from 1s to 0s"))
		Expect(clock.Advance(-1)).To(MatchError(ContainSubstring("cannot go back")))
		Expect(clock.Advance(math.MaxInt64)).To(MatchError(ContainSubstring("overflows")))
		Expect(clock.Step()).To(Equal(2 * time.Second))
	})

	It("steps to the last time there is, and panics past it", func() {
		for _, clock := range []*fakeclock.Clock{fakeclock.New(time.Second / 4), fakeclock.NewRate(4)} {
			Expect(clock.AdvanceTo(math.MaxInt64 - time.Second)).To(Succeed())
			Expect(after(4, clock)).To(BeEquivalentTo(int64(math.MaxInt64)))
			Expect(func() { clock.Step() }).To(PanicWith(ContainSubstring("overflows")))
		}
	})

	It("needs a step that moves it", func() {
		Expect(func() { fakeclock.New(0) }).To(PanicWith(ContainSubstring("must be positive")))
		Expect(func() { fakeclock.NewRate(0) }).To(PanicWith(ContainSubstring("between 1 and 1e9")))
		Expect(func() { fakeclock.NewRate(1e9 + 1) }).To(PanicWith(ContainSubstring("between 1 and 1e9")))
	})
})
