package explore_test

import (
	"context"
	"flag"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
)

// TestMain makes the properties repeatable. The command line still wins: -rapid.seed=0 picks a random seed.
func TestMain(m *testing.M) {
	for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "200", "rapid.nofailfile": "true"} {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

func TestExplore(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "explore")
}

func load(g Gomega, text string) *scenario.File {
	file, err := scenario.Loader{}.LoadText("world.scenario.yaml", text)
	g.ExpectWithOffset(1, err).NotTo(HaveOccurred(), text)
	return file
}

// loadWithTreeFile keeps the tree in a file, for saved examples to refer to.
func loadWithTreeFile(g Gomega, dir, tree, rest string) *scenario.File {
	g.Expect(os.WriteFile(filepath.Join(dir, "tree.yaml"), []byte(tree), 0o600)).To(Succeed())
	file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "world.scenario.yaml"), "tree: tree.yaml\n"+rest)
	g.ExpectWithOffset(1, err).NotTo(HaveOccurred(), rest)
	return file
}

// bounded is a search whose result does not depend on the machine.
func bounded(runs, memory int64) explore.Options {
	return explore.Options{Runs: runs, Memory: memory, Workers: 1}
}

func searchText(text string, options explore.Options) *explore.Result {
	GinkgoHelper()
	return explore.File(context.Background(), load(Default, text), options)
}

func oneOf[T any](t *rapid.T, options ...T) T { return rapid.SampledFrom(options).Draw(t, "one") }
