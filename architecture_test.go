package rehearse_test

import (
	"path/filepath"
	"regexp"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

const module = "github.com/rehearse/rehearse"

// packageCell matches the first cell of a table's row, if that cell begins with code.
var packageCell = regexp.MustCompile("(?m)^\\| `[^|]*")

// packageRows gives each import path its row in the architecture page's table, counted from 1.
func packageRows() map[string]int {
	isSeparator := func(r rune) bool { return strings.ContainsRune("|`, ", r) }
	rows := map[string]int{}
	for i, cell := range packageCell.FindAllString(read("docs/architecture.md"), -1) {
		for name := range strings.FieldsFuncSeq(cell, isSeparator) {
			rows[module+"/"+name] = i + 1
		}
	}
	return rows
}

// projectImports lists each package of the product, with the packages of this module that it imports.
func projectImports() map[string][]string {
	const pathAndImports = `{{.ImportPath}} {{join .Imports " "}}`
	listing := goTool(".", "list", "-f", pathAndImports,
		"./cmd/...", "./engine/...", "./fakeclock", "./golden", "./harness/...", "./internal/...", "./treefile")

	imports := map[string][]string{}
	for line := range strings.Lines(listing) {
		paths := strings.Fields(line)
		var ours []string
		for _, imported := range paths[1:] {
			if strings.HasPrefix(imported, module+"/") {
				ours = append(ours, imported)
			}
		}
		imports[paths[0]] = ours
	}
	return imports
}

// gameMain is a program of another module. It uses the engine, and runs gameScenario with the harness.
const gameMain = `package main

import (
	"fmt"

	"` + module + `/engine"
	"` + module + `/harness"
)

func main() {
	tree := engine.Must(engine.New[struct{}](engine.Wait(0)))
	status := tree.NewAgent().Tick(struct{}{}, 0)
	passed := harness.Run([]string{"."}).Count(harness.Passed)
	fmt.Println(status, passed)
}
`

const gameScenario = "{tree: {type: wait, ms: 0}, scenarios: {name: a, steps: {expect: {status: success}}}}"

var _ = Describe("imports", func() {
	It("go only down the table in docs/architecture.md", func() {
		rows := packageRows()
		for importer, imports := range projectImports() {
			Expect(rows).To(HaveKey(importer))
			for _, imported := range imports {
				Expect(rows[imported]).To(BeNumerically(">", rows[importer]), "%s imports %s", importer, imported)
			}
		}
	})

	It("leave the engine and the clock with only the standard library", func() {
		const pathUnlessStandard = "{{if not .Standard}}{{.ImportPath}}{{end}}"
		listing := goTool(".", "list", "-deps", "-f", pathUnlessStandard, "./engine", "./fakeclock")
		Expect(strings.Fields(listing)).To(ConsistOf(module+"/engine", module+"/fakeclock", module+"/internal/probe"))
		listing = goTool(".", "list", "-deps", "-f", pathUnlessStandard, "./engine/flight")
		Expect(strings.Fields(listing)).To(HaveEach(HavePrefix(module)))
	})

	DescribeTable("keep test frameworks where they belong",
		func(pkg, banned string) {
			Expect(goTool(".", "list", "-deps", pkg)).NotTo(MatchRegexp(banned))
		},
		Entry("the command", "./cmd/rehearse", "ginkgo|gomega|pgregory"),
		Entry("the loader of trees", "./treefile", `ginkgo|gomega|pgregory|cobra|rehearse/harness|(?m)^testing$`),
		Entry("the matchers", "./harness/match", "ginkgo|pgregory"),
		Entry("the properties", "./harness/prop", "ginkgo|gomega"),
		Entry("the suites", "./harness/suite", "pgregory"),
	)

	It("work from another module", func() {
		checkout, err := filepath.Abs(".")
		Expect(err).NotTo(HaveOccurred())

		game := GinkgoT().TempDir()
		write(filepath.Join(game, "go.mod"), "module game\n\ngo 1.26\n")
		write(filepath.Join(game, "go.sum"), read("go.sum"))
		write(filepath.Join(game, "main.go"), gameMain)
		write(filepath.Join(game, "a.scenario.yaml"), gameScenario)

		goTool(game, "mod", "edit", "-replace", module+"="+checkout)
		Expect(goTool(game, "run", "-mod=mod", ".")).To(Equal("success 1"))
	})
})
