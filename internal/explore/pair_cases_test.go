package explore_test

import (
	"context"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/rehearse/rehearse/harness"
)

// causes has a part of the advice for an unproven pair, by the second word of its folder's name.
var causes = map[string]string{
	"spellings":  "1.10 and 1.1",
	"defaults":   "default",
	"outputs":    "output ports",
	"conditions": "guessed to be a condition",
	"settings":   "stands in",
	"faults":     "fault",
	"main":       "main",
	"tick":       "tickOnce",
	"includes":   "cannot be found",
	"memories":   "earlier calls",
}

func readPairFiles(t *testing.T) (files []txtar.File) {
	for _, name := range []string{"pairs.txtar", "pairs_shortcuts.txtar"} {
		archive, err := txtar.ParseFile(filepath.Join("testdata", name))
		NewWithT(t).Expect(err).NotTo(HaveOccurred())
		files = append(files, archive.Files...)
	}
	return files
}

// TestPairsByHand takes the folders in testdata/pairs*.txtar. Each has the files old.* and new.*,
// and its name begins with the verdict. A scenario file is compared in place of the tree beside it.
func TestPairsByHand(t *testing.T) {
	disk := fstest.MapFS{}
	olds := map[string]string{} // by folder
	for _, file := range readPairFiles(t) {
		disk[file.Name] = &fstest.MapFile{Data: file.Data}
		folder, name, _ := strings.Cut(file.Name, "/")
		if name == "old.scenario.yaml" || strings.HasPrefix(name, "old.") && olds[folder] == "" {
			olds[folder] = file.Name
		}
	}
	for _, folder := range slices.Sorted(maps.Keys(olds)) {
		t.Run(folder, func(t *testing.T) {
			g := NewWithT(t)
			verdict, _, _ := strings.Cut(folder, "-")
			old := olds[folder]
			changed := strings.Replace(old, "/old.", "/new.", 1)
			for _, paths := range [][2]string{{old, changed}, {changed, old}} {
				search := harness.Search{Runs: 1}
				c, err := harness.Diff(context.Background(), paths[0], paths[1], search, harness.WithFS(disk))
				g.Expect(err).NotTo(HaveOccurred())
				g.Expect(c.Verdict).To(BeEquivalentTo(verdict), "from %s", paths[0])
				if verdict == "unproven" {
					cause := strings.Split(folder, "-")[1]
					g.Expect(c.Advice.Cause).To(ContainSubstring(causes[cause]))
					needsNoRun := slices.Contains([]string{"main", "tick", "includes"}, cause)
					g.Expect(c.Depth > 0 || needsNoRun).To(BeTrue(), "it does not say what it tried")
				}
			}
		})
	}
}
