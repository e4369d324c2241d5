package rehearse_test

import (
	"encoding/json"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

var (
	codeBlock = regexp.MustCompile("(?ms)^```(\\w*)(?: (file|append)=(\\S+))?\n(.*?)^```$")
	codeSpan  = regexp.MustCompile("`[^`]*`")
	link      = regexp.MustCompile(`\]\(([^)#:]+)[)#]`)
	margins   = regexp.MustCompile(`(?m)^[ \t]+`)
)

// sourceText is every source and example file of the project, without indentation.
var sourceText = sync.OnceValue(func() string {
	var all strings.Builder
	Expect(filepath.WalkDir(".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && slices.Contains([]string{".go", ".yaml", ".yml", ".json", ".xml", ".txtar"}, filepath.Ext(path)) {
			all.WriteString(margins.ReplaceAllString(read(path), ""))
		}
		return err
	})).To(Succeed())
	return all.String()
})

// workspace is a folder in which a text's commands run. It has a copy of the examples if the text names them.
func workspace(text string) string {
	dir := GinkgoT().TempDir()
	if regexp.MustCompile(`rehearse .* ?scenarios\b[^.]`).MatchString(text) {
		Expect(os.CopyFS(filepath.Join(dir, "scenarios"), os.DirFS("scenarios"))).To(Succeed())
	}
	return dir
}

func shell(dir, script string, env ...string) (string, error) {
	if _, err := exec.LookPath("sh"); err != nil {
		Skip("the docs' commands are written for a POSIX shell")
	}
	cmd := exec.Command("sh", "-c", `rehearse() { "$REHEARSE" "$@"; }; `+script)
	cmd.Dir, cmd.Env = dir, append(append(os.Environ(), "REHEARSE="+command, "GITHUB_ACTIONS=", "REHEARSE_UPDATE=", "COLUMNS="), env...)
	out, err := cmd.CombinedOutput()
	return string(out), err
}

func checkConsole(dir, block string) {
	for _, session := range strings.Split("\n"+block, "\n$ ")[1:] {
		typed, shown, _ := strings.Cut(session+"\n", "\n")
		pattern := strings.ReplaceAll("\n"+regexp.QuoteMeta(strings.TrimRight(shown, "\n"))+"\n", "\n\\.\\.\\.\n", "\n(?s:.*\n)?")
		out, _ := shell(dir, typed)
		out = "\n" + strings.TrimRight(out, "\n") + "\n"
		Expect(regexp.MustCompile(`\A`+pattern+`\z`).MatchString(out)).To(BeTrue(), "$ %s%s", typed, out)
	}
}

func checkScenario(text string) {
	report := harness.Run([]string{"."}, harness.WithFS(fstest.MapFS{"doc.scenario.yaml": {Data: []byte(text)}}))
	Expect(report.Errors).To(BeEmpty())
	for _, result := range report.Results {
		Expect(result.Outcome).To(Equal(harness.Passed), "%v", result.Failure)
	}
}

var _ = Describe("the docs", func() {
	pages, _ := filepath.Glob("docs/*.md")
	for _, page := range append(pages, "README.md", "CONTRIBUTING.md") {
		It(page+" has examples that work, and links that lead somewhere", func() {
			text := read(page)
			dir := workspace(text)
			for _, block := range codeBlock.FindAllStringSubmatch(text, -1) {
				switch language, verb, file, code := block[1], block[2], block[3], block[4]; {
				case verb == "append":
					Expect(os.WriteFile(filepath.Join(dir, file), []byte(read(filepath.Join(dir, file))+code), 0o644)).To(Succeed())
				case verb == "file":
					Expect(os.WriteFile(filepath.Join(dir, file), []byte(code), 0o644)).To(Succeed())
				case language == "console":
					checkConsole(dir, code)
				case language == "text", strings.Contains(sourceText(), margins.ReplaceAllString(code, "")):
				case language == "sh":
					for line := range strings.Lines(code) {
						typed, _, _ := strings.Cut(line, "#")
						Expect(read(".ci/run")).To(ContainSubstring(strings.TrimSpace(typed)), "CI does not run this")
					}
				case language == "yaml":
					checkScenario(code)
				case language == "json":
					Expect(json.Unmarshal([]byte(code), new(engine.Spec))).To(Succeed())
				default:
					Fail("this is not an excerpt of any file:\n" + code)
				}
			}
			for _, target := range link.FindAllStringSubmatch(codeSpan.ReplaceAllString(codeBlock.ReplaceAllString(text, ""), ""), -1) {
				Expect(filepath.Join(filepath.Dir(page), target[1])).To(BeAnExistingFile())
			}
		})
	}

	It("has every command and flag in docs/commands.md", func() {
		help, err := shell(".", "rehearse --help")
		Expect(err).NotTo(HaveOccurred())
		names := regexp.MustCompile(`(?m)^  ([a-z]+)  `).FindAllStringSubmatch(strings.Replace(help, "\n  help ", "", 1), -1)
		Expect(len(names)).To(BeNumerically(">", 7))
		for _, name := range names {
			_, section, _ := strings.Cut(read("docs/commands.md"), "\n## `rehearse "+name[1])
			section, _, _ = strings.Cut(section, "\n## ")
			Expect(section).NotTo(BeEmpty(), name[1])
			usage, _ := shell(".", "rehearse "+name[1]+" --help")
			for _, flag := range regexp.MustCompile(`(?m)^ +(?:-[^h], )?(--[a-z-]+)`).FindAllStringSubmatch(usage, -1) {
				Expect(section).To(ContainSubstring("`"+flag[1]), "rehearse "+name[1])
			}
		}
	})

	DescribeTable("has CI examples whose commands run",
		func(path, report string) {
			lines := regexp.MustCompile(`(?m)(n=\$|rehearse test ).*$`).FindAllString(read(path), -1)
			dir := workspace(read(path))
			out, err := shell(dir, strings.ReplaceAll(strings.Join(lines, "\n"), "${{ matrix.shard }}", "4"), "JOB_COMPLETION_INDEX=3")
			Expect(err).NotTo(HaveOccurred(), out)
			Expect(filepath.Join(dir, report)).To(BeARegularFile())
		},
		Entry("GitHub Actions", "docs/ci/github.yml", "out/report.html"),
		Entry("Kubernetes", "docs/ci/job.yml", "out/junit-4.xml"),
	)
})
