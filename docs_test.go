package rehearse_test

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var (
	// commandInHelp matches a command's name in the output of "rehearse --help".
	commandInHelp = regexp.MustCompile(`(?m)^  ([a-z]+)  `)
	// flagInHelp matches the long name of each flag but --help in a command's help.
	flagInHelp = regexp.MustCompile(`(?m)^ +(?:-[^h], )?(--[a-z-]+)`)
	// shellInCIExample matches the shell commands of a CI example that work out a shard and run it.
	shellInCIExample = regexp.MustCompile(`(?m)(n=\$|rehearse (test|diff) ).*$`)
)

// namesInHelp runs a command with --help, and returns the pattern's group at each match in the output.
func namesInHelp(command string, pattern *regexp.Regexp) []string {
	GinkgoHelper()
	help, status := runShell(".", command+" --help")
	Expect(status).To(BeZero(), help)
	var names []string
	for _, match := range pattern.FindAllStringSubmatch(help, -1) {
		names = append(names, match[1])
	}
	return names
}

// sectionOf returns the second-level section of a page whose heading begins with title.
func sectionOf(path, title string) string {
	GinkgoHelper()
	_, rest, found := strings.Cut(read(path), "\n## "+title)
	Expect(found).To(BeTrue(), "%s has no section %s", path, title)
	section, _, _ := strings.Cut(rest, "\n## ")
	return section
}

var _ = Describe("the docs", func() {
	pages, _ := filepath.Glob("docs/*.md") // Only a bad pattern is an error.
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		It(page+" has examples that work, and links that lead somewhere", func() {
			if err := checkPage(page); err != nil {
				Fail(page + ":\n" + err.Error())
			}
		})
	}

	It("has every command and flag in docs/commands.md", func() {
		names := namesInHelp("rehearse", commandInHelp)
		names = slices.DeleteFunc(names, func(name string) bool { return name == "help" })
		Expect(len(names)).To(BeNumerically(">", 7))
		for _, name := range names {
			command := "rehearse " + name
			section := sectionOf("docs/commands.md", "`"+command)
			for _, flag := range namesInHelp(command, flagInHelp) {
				Expect(section).To(ContainSubstring("`"+flag), command)
			}
		}
	})

	DescribeTable("has CI examples whose commands run",
		func(path, report string) {
			example := strings.ReplaceAll(read(path), "  args: ", "  rehearse ") // as the action runs it
			script := strings.Join(shellInCIExample.FindAllString(example, -1), "\n")
			script = strings.ReplaceAll(script, "${{ matrix.shard }}", "4")

			dir := newWorkspace(example)
			Expect(os.CopyFS(filepath.Join(dir, "base/scenarios/guard"), os.DirFS("scenarios/guard"))).To(Succeed())
			output, status := runShell(dir, script, "JOB_COMPLETION_INDEX=3")
			Expect(status).To(BeZero(), output)
			Expect(filepath.Join(dir, report)).To(BeARegularFile())
		},
		Entry("GitHub Actions", "docs/ci/test.yml", "out/report.html"),
		Entry("a matrix", "docs/ci/github.yml", "out/report.html"),
		Entry("a pull request", "docs/ci/diff.yml", "out/diff.html"),
		Entry("Kubernetes", "docs/ci/job.yml", "out/junit-4.xml"),
	)
})
