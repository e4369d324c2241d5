package source_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/source"
)

var _ = DescribeTable("Safe text", func(text, want string) {
	Expect(source.Safe(text)).To(Equal(want))
	Expect(source.Safe(want)).To(Equal(want))
},
	Entry("keeps lines, tabs and every script", "a\n\t守衛 שלום\u200f 👩\u200d🚀", "a\n\t守衛 שלום\u200f 👩\u200d🚀"),
	Entry("keeps colons and hashes that make no command", "ns::Go ## [x] #[y]", "ns::Go ## [x] #[y]"),
	Entry("escapes C0 and DEL", "\x1b[2J\r\b\x7f", `\x1b[2J\r\b\x7f`),
	Entry("escapes C1, as a character and as a byte", "\u009b\x9b", `\u009b\x9b`),
	Entry("escapes what reorders a line", "\u202e\u2066\u2028", `\u202e\u2066\u2028`),
	Entry("escapes a command on any line", "::error::x\n  ::stop-commands::y", "\\::error::x\n  \\::stop-commands::y"),
	Entry("escapes a command after any blank", "\t\u00a0\u3000\u200b::error::x", "\t\u00a0\u3000\u200b\\::error::x"),
	Entry("escapes the commands that work anywhere", "a ###[error] ##vso[task.x]", `a ###\[error] ##vso\[task.x]`),
)

var _ = It("An excerpt's caret stays under its character once it is safe", func() {
	pos := source.Pos{File: source.NewFile("f", "##[a\u202e x"), Line: 1, Column: 7}
	Expect(source.Safe(pos.Excerpt(""))).To(Equal("1 | ##\\[a  x\n  |        ^"))
})
