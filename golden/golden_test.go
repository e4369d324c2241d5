package golden_test

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/golden"
)

func TestGolden(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "golden")
}

// fileWith returns the path of a file that is alone in its folder.
func fileWith(text string) string {
	GinkgoHelper()
	path := filepath.Join(GinkgoT().TempDir(), "trace.golden")
	Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
	return path
}

type recorder struct{ failures []string }

func (*recorder) Helper() {}

func (r *recorder) Errorf(format string, args ...any) {
	r.failures = append(r.failures, fmt.Sprintf(format, args...))
}

var _ = Describe("comparing", func() {
	DescribeTable("overlooks what checkouts and editors add",
		func(stored string) { Expect(golden.Compare(fileWith(stored), "a\nb\n")).To(Succeed()) },
		Entry("nothing", "a\nb\n"),
		Entry("CRLF", "a\r\nb\r\n"),
		Entry("a byte order mark", "\ufeffa\nb\n"),
		Entry("no final newline", "a\nb"),
	)

	DescribeTable("overlooks nothing else",
		func(stored string) { Expect(golden.Compare(fileWith(stored), "a\nb\n")).NotTo(Succeed()) },
		Entry("a trailing space", "a \nb\n"),
		Entry("a blank last line", "a\nb\n\n"),
		Entry("a lone CR", "a\rb\n"),
	)

	It("gives the path, a unified diff and the way to update", func() {
		path := fileWith("a\nb\n")
		mismatch, _ := errors.AsType[*golden.MismatchError](golden.Compare(path, "a\nc\n"))
		const diff = "--- want\n+++ got\n@@ -1,2 +1,2 @@\n a\n-b\n+c"
		Expect(mismatch).To(Equal(&golden.MismatchError{Path: path, Diff: diff}))
		Expect(mismatch.Error()).To(SatisfyAll(
			HavePrefix(path),
			ContainSubstring("REHEARSE_UPDATE=1"),
			HaveSuffix(mismatch.Diff),
		))
	})

	It("says how to write a golden that is missing", func() {
		err := golden.Compare(fileWith("")+".new", "")
		Expect(err).To(SatisfyAll(MatchError(fs.ErrNotExist), MatchError(ContainSubstring("REHEARSE_UPDATE=1"))))
	})
})

var _ = Describe("a diff", func() {
	numbered := func(format string) string {
		var text strings.Builder
		for i := range 500 {
			fmt.Fprintf(&text, format, i)
		}
		return text.String()
	}

	It("shows both sides of one long change", func() {
		diff := strings.Split(golden.Diff(numbered("old %d\n"), numbered("new %d\n")), "\n")
		Expect(len(diff)).To(BeNumerically("<=", 60))
		Expect(diff).To(ContainElements("-old 0", "-… 480 more lines", "+new 0", "+… 480 more lines"))
	})

	It("ends at 60 lines when there are many changes, and says so", func() {
		diff := strings.Split(golden.Diff(numbered("same %d\nold\n"), numbered("same %d\nnew\n")), "\n")
		Expect(diff).To(HaveLen(60))
		Expect(diff[59]).To(Equal("… the diff goes on"))
	})

	It("cuts a long line between characters", func() {
		Expect(golden.Diff("a", strings.Repeat("é", 1000))).To(HaveSuffix("\n+" + strings.Repeat("é", 399) + "…"))
	})
})

var _ = Describe("updating", func() {
	It("replaces the text, and leaves no other file", func() {
		path := fileWith("old\n")
		Expect(golden.Update(path, "new\n")).To(BeTrue())
		Expect(os.ReadFile(path)).To(BeEquivalentTo("new\n"))
		Expect(os.ReadDir(filepath.Dir(path))).To(HaveLen(1))
	})

	It("makes the folders", func() {
		path := filepath.Join(GinkgoT().TempDir(), "a", "b", "trace.golden")
		Expect(golden.Update(path, "new\n")).To(BeTrue())
		Expect(golden.Compare(path, "new\n")).To(Succeed())
	})

	It("leaves alone a file that compares equal", func() {
		path := fileWith("same\r\n")
		Expect(golden.Update(path, "same\n")).To(BeFalse())
		Expect(os.ReadFile(path)).To(BeEquivalentTo("same\r\n"))
	})

	It("names a golden that it cannot write", func() {
		path := filepath.Join(fileWith("a file, not a folder"), "trace.golden")
		Expect(golden.Update(path, "new\n")).Error().To(MatchError(HavePrefix("cannot write the golden " + path)))
	})
})

var _ = DescribeTable("Assert follows REHEARSE_UPDATE",
	func(value string, failures int, text string) {
		GinkgoT().Setenv("REHEARSE_UPDATE", value)
		path, t := fileWith("old 100%"), new(recorder)
		golden.Assert(t, path, "new")
		Expect(t.failures).To(HaveLen(failures))
		for _, failure := range t.failures {
			Expect(failure).To(HaveSuffix("-old 100%\n+new"))
		}
		Expect(os.ReadFile(path)).To(BeEquivalentTo(text))
	},
	Entry("empty", "", 1, "old 100%"),
	Entry("0", "0", 1, "old 100%"),
	Entry("1", "1", 0, "new"),
)

var _ = It("registers no flag", func() {
	var names []string
	flag.VisitAll(func(f *flag.Flag) { names = append(names, f.Name) })
	Expect(names).To(HaveEach(MatchRegexp(`^(test|ginkgo)\.`)))
})
