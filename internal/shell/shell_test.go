package shell_test

import (
	"os/exec"
	"regexp"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/shell"
	"github.com/rehearse/rehearse/internal/source"
)

func TestShell(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "shell")
}

var _ = DescribeTable("A shell word is safe, and gives back its text", func(text string) {
	word := shell.Word(text)
	Expect(source.Safe(word)).To(Equal(word))
	Expect(word).NotTo(ContainSubstring("\n"))
	if _, err := exec.LookPath("sh"); err != nil {
		Skip("there is no sh")
	}
	Expect(exec.Command("sh", "-c", "printf %s "+word).Output()).To(BeEquivalentTo(text))
},
	Entry("with quotes", `it's "$HOME"`),
	Entry("with a command", "##[error] ##vso[x]"),
	Entry("with control characters", "-a\x1b[2J\n'%s\\ é\u202e1"),
	Entry("with a byte that is not UTF-8", "caf\xe9"),
)

var _ = It("A visible pattern matches what the pattern did", func() {
	const name = "a\x1b\u009b\u202eb"
	pattern := shell.VisibleRegexp(name)
	Expect(pattern).To(Equal(`a\x1b\x9b\x{202e}b`))
	Expect(regexp.MatchString(pattern, name)).To(BeTrue())
})
