package rehearse_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const module = "github.com/rehearse/rehearse/"

func TestProject(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "project")
}

// command is the built rehearse command.
var command string

var _ = BeforeSuite(func() {
	command = filepath.Join(GinkgoT().TempDir(), "rehearse.exe")
	goTool(".", "build", "-o", command, "./cmd/rehearse")
})

func goTool(dir string, args ...string) string {
	GinkgoHelper()
	cmd := exec.Command("go", args...)
	cmd.Dir, cmd.Stderr = dir, GinkgoWriter
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), "go %v", args)
	return strings.TrimSpace(string(out))
}

func read(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

var _ = Describe("imports", func() {
	It("go only down the table in docs/architecture.md", func() {
		level := map[string]int{}
		for row, cell := range regexp.MustCompile("(?m)^\\| `[^|]*").FindAllString(read("docs/architecture.md"), -1) {
			for name := range strings.FieldsFuncSeq(cell, func(r rune) bool { return strings.ContainsRune("|`, ", r) }) {
				level[module+name] = row + 1
			}
		}
		listing := goTool(".", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, "./cmd/...", "./engine/...", "./fakeclock", "./golden", "./harness/...", "./internal/...")
		for line := range strings.Lines(listing) {
			fields := strings.Fields(line)
			Expect(level).To(HaveKey(fields[0]))
			for _, imported := range fields[1:] {
				if strings.HasPrefix(imported, module) {
					Expect(level[imported]).To(BeNumerically(">", level[fields[0]]), "%s imports %s", fields[0], imported)
				}
			}
		}
	})

	It("leave the engine and the clock with only the standard library", func() {
		Expect(strings.Fields(goTool(".", "list", "-deps", "-f", "{{if not .Standard}}{{.ImportPath}}{{end}}", "./engine", "./fakeclock"))).
			To(ConsistOf(module+"engine", module+"fakeclock"))
	})

	DescribeTable("keep test frameworks where they belong",
		func(pkg, banned string) { Expect(goTool(".", "list", "-deps", pkg)).NotTo(MatchRegexp(banned)) },
		Entry("the command", "./cmd/rehearse", "ginkgo|gomega|pgregory"),
		Entry("the matchers", "./harness/match", "ginkgo|pgregory"),
		Entry("the properties", "./harness/prop", "ginkgo|gomega"),
		Entry("the suites", "./harness/suite", "pgregory"),
	)

	It("work from another module", func() {
		here, err := filepath.Abs(".")
		Expect(err).NotTo(HaveOccurred())
		dir := GinkgoT().TempDir()
		for name, text := range map[string]string{
			"go.mod": "module game\n\ngo 1.26\n",
			"go.sum": read("go.sum"),
			"main.go": `package main
import ("fmt"; "` + module + `engine"; "` + module + `harness")
func main() {
	tree := engine.Must(engine.New[struct{}](engine.Wait(0)))
	fmt.Print(tree.NewAgent().Tick(struct{}{}, 0), " ", harness.Run([]string{"."}).Count(harness.Passed))
}`,
			"a.scenario.yaml": "{tree: {type: wait, ms: 0}, scenarios: {name: a, steps: {expect: {status: success}}}}",
		} {
			Expect(os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644)).To(Succeed())
		}
		goTool(dir, "mod", "edit", "-replace", strings.TrimSuffix(module, "/")+"="+here)
		Expect(goTool(dir, "run", "-mod=mod", ".")).To(Equal("success 1"))
	})
})
