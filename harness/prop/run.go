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
	verdict, log := checkQuietly(t, property)
	if verdict != "" {
		t.Fatalf("%s\n%s", verdict, log)
	}
}

// fixedFailure ends every failing case, whatever its own message.
const fixedFailure = "the property does not hold"

// runFlag is rapid's advice to use -run, which does not pick a Ginkgo spec.
var runFlag = regexp.MustCompile(`reproduce, specify -run="(?:[^"\\]|\\.)*"`)

// checkQuietly is rapid.Check without failing the test. It returns rapid's verdict,
// which is "" if all is well, and the log of the shrunk case.
func checkQuietly(t rapid.TB, property func(*rapid.T)) (verdict, log string) {
	buffer := &failureBuffer{TB: t}
	rapid.Check(buffer, func(t *rapid.T) {
		// Rapid shrinks only a failure whose text repeats exactly, and Gomega's has addresses in it.
		defer func() {
			if t.Failed() {
				t.Fatalf(fixedFailure)
			}
		}()
		property(t)
	})
	verdict = strings.TrimSuffix(buffer.verdict, "\nFailed test output:")
	verdict = runFlag.ReplaceAllString(verdict, "reproduce, run this test with")
	log = strings.TrimSuffix(buffer.log.String(), fixedFailure+"\n")
	return verdict, log
}

// failureBuffer records a failure instead of passing it to the test.
// Ginkgo's Errorf would stop rapid before its last replay.
type failureBuffer struct {
	rapid.TB
	verdict string
	log     strings.Builder
}

// Errorf takes rapid's verdict. Rapid then replays the shrunk case, so the log starts again.
func (b *failureBuffer) Errorf(format string, args ...any) {
	b.verdict += fmt.Sprintf(format, args...)
	b.log.Reset()
}

func (b *failureBuffer) Logf(format string, args ...any) { b.Log(fmt.Sprintf(format, args...)) }
func (b *failureBuffer) Log(args ...any)                 { fmt.Fprintln(&b.log, args...) }
func (b *failureBuffer) Failed() bool                    { return false }
