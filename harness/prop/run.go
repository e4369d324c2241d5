// Package prop has property tests for behaviour trees, built on rapid.
//
// [CheckLaws] holds your own composites and decorators to the engine's laws, on
// random trees. [Check] tries a property of your own on your tree and its real
// leaves. A failure is shrunk, and printed as a scenario file. [Trees],
// [Answers] and [Schedules] are the generators, for properties of other kinds.
//
// All of it works with a *testing.T and with GinkgoT(). Rapid's flags and
// variables apply: RAPID_SEED=1 fixes the seed, and RAPID_CHECKS the number of
// cases. Inside a property, assert through its own t, as with gomega.NewWithT(t).
package prop

import (
	"fmt"
	"regexp"
	"strings"

	"pgregory.net/rapid"
)

// Run is rapid.Check with one failure message that has the shrunk case. Under
// Ginkgo, rapid.Check itself loses that case, and it does not shrink a Gomega
// failure that shows a pointer. Inside the property, assert through its t, as
// with gomega.NewWithT(t), and not with the global Expect.
func Run(t rapid.TB, property func(*rapid.T)) {
	t.Helper()
	if verdict, log := quietly(t, property); verdict != "" {
		t.Fatalf("%s\n%s", verdict, log)
	}
}

const failed = "the property does not hold"

// runFlag is rapid's advice to use -run, which does not pick a Ginkgo spec.
var runFlag = regexp.MustCompile(`reproduce, specify -run="(?:[^"\\]|\\.)*"`)

// quietly returns rapid's verdict, "" if all is well, and the log of the shrunk case.
func quietly(t rapid.TB, property func(*rapid.T)) (verdict, log string) {
	held := &heldBack{TB: t}
	rapid.Check(held, func(t *rapid.T) {
		// Rapid shrinks only a failure whose text repeats exactly, and Gomega's has addresses in it.
		defer func() {
			if t.Failed() {
				t.Fatalf(failed)
			}
		}()
		property(t)
	})
	verdict = strings.TrimSuffix(held.verdict, "\nFailed test output:")
	return runFlag.ReplaceAllString(verdict, "reproduce, run this test with"), strings.TrimSuffix(held.log.String(), failed+"\n")
}

// heldBack keeps a failure from the test, as Ginkgo's Errorf would stop rapid before its last replay.
type heldBack struct {
	rapid.TB
	verdict string
	log     strings.Builder
}

func (h *heldBack) Errorf(format string, args ...any) {
	h.verdict += fmt.Sprintf(format, args...)
	h.log.Reset()
}

func (h *heldBack) Logf(format string, args ...any) { h.Log(fmt.Sprintf(format, args...)) }
func (h *heldBack) Log(args ...any)                 { fmt.Fprintln(&h.log, args...) }
func (h *heldBack) Failed() bool                    { return false }
