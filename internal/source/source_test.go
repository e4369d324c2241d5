package source_test

import (
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/source"
)

var _ = Describe("Reading a file", func() {
	disk := source.Disk{FS: fstest.MapFS{
		"trees/guard.json": {Data: []byte("{}")},
		"big.json":         {Data: make([]byte, source.MaxFileSize+1)},
	}}

	DescribeTable("gives the same text however it was saved", func(data string) {
		Expect(source.Decode("f", []byte(data))).To(HaveField("Text", "é\nb"))
	},
		Entry("UTF-8", "é\nb"),
		Entry("a byte order mark", "\ufeffé\nb"),
		Entry("CRLF", "é\r\nb"),
		Entry("CR", "é\rb"),
		Entry("UTF-16, little end first", "\xff\xfe\xe9\x00\r\x00\n\x00b\x00"),
		Entry("UTF-16, big end first", "\xfe\xff\x00\xe9\x00\n\x00b"),
	)

	DescribeTable("points at the first byte that is not text", func(data, want string) {
		Expect(source.Decode("f", []byte(data))).Error().To(MatchError(HavePrefix(want)))
	},
		Entry("Latin-1", "a\ncaf\xe9 b", "f:2:4: this is not UTF-8"),
		Entry("UTF-16 without a mark", "a\x00b\x00", "f:1:2: this is not UTF-8"),
	)

	DescribeTable("says why it cannot", func(name, want string) {
		Expect(disk.Read(name)).Error().To(MatchError(want))
	},
		Entry(nil, "trees/gaurd.json", "there is no trees/gaurd.json; did you mean 'guard.json'?"),
		Entry(nil, "trees", "cannot read trees: it is a folder, and a file is needed here"),
		Entry(nil, "big.json", "cannot read big.json: it is larger than the limit of 16 MiB"),
	)

	It("finds a path beside the file, with either slash", func() {
		Expect(disk.Beside("tests/a.yaml", `..\trees\guard.json`)).To(Equal("trees/guard.json"))
	})
})

var _ = Describe("A position", func() {
	It("counts characters, in whichever order a cursor is asked", func() {
		cursor := source.Cursor{File: source.NewFile("f", "éa\n守b")}
		var got []string
		for _, offset := range []int{0, 2, 3, 4, 7, 2, 99} {
			got = append(got, cursor.At(offset).String())
		}
		Expect(got).To(Equal([]string{"f:1:1", "f:1:2", "f:1:3", "f:2:1", "f:2:2", "f:1:2", "f:2:3"}))
	})

	DescribeTable("puts its caret under its character", func(text string, column int, want string) {
		Expect(source.Pos{File: source.NewFile("f", text), Line: 1, Column: column}.Excerpt("here")).To(Equal(want))
	},
		Entry("after wide letters", "守衛: x", 5, "1 | 守衛: x\n  |       ^ here"),
		Entry("after a tab", "\tx", 2, "1 |  x\n  |  ^ here"),
		Entry("past the end", "ab", 9, "1 | ab\n  |   ^ here"),
		Entry("in a long line", strings.Repeat("é", 500), 251,
			"1 | …"+strings.Repeat("é", 200)+"…\n  | "+strings.Repeat(" ", 101)+"^ here"),
	)
})

var _ = Describe("Errors", func() {
	file := source.NewFile("f", "a\nb")

	It("come in file order, once each", func() {
		var errs source.Errors
		Expect(errs.Err()).To(Succeed())
		errs.Addf(file.At(2), "second")
		errs.Addf(file.At(0), "first")
		errs.Addf(file.At(2), "second")
		Expect(errs.Err()).To(MatchError("f:1:1: first\nf:2:1: second"))
	})

	It("stop at the limit", func() {
		var errs source.Errors
		for i := range 2 * source.MaxErrors {
			errs.Addf(file.At(0), "%d", i)
		}
		Expect(errs).To(HaveLen(source.MaxErrors))
	})
})

var _ = DescribeTable("A suggestion", func(word, want string) {
	Expect(source.Suggest(word, []string{"chase", "hp", "café", "go home", "hp"})).To(Equal(want))
},
	Entry("mends a slip", "chasse", "; did you mean 'chase'?"),
	Entry("mends swapped letters", "ph", "; did you mean 'hp'?"),
	Entry("mends letter case", "HP", "; did you mean 'hp'?"),
	Entry("lists each of a few choices once", "zzz", "; the choices are chase, hp, café, go home"),
	Entry("tells of accents encoded apart", "cafe\u0301",
		"; 'café' looks the same, but its accents are encoded differently"),
	Entry("shows a no-break space", "go\u00a0home", `; "go home" looks the same, but this is "go\u00a0home"`),
	Entry("shows a zero-width space", "hp\u200b", `; "hp" looks the same, but this is "hp\u200b"`),
)
