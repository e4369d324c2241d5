package btcpp_test

import (
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/recording"
	"github.com/rehearse/rehearse/internal/shape"
)

type recordedRun struct {
	Name, XML string
	Leaves    map[string]struct {
		Kind    string
		Answers []string
	}
	Steps []struct {
		Now           time.Duration // in milliseconds
		Reset         bool
		Status, Error string
		Events        []string
	}
}

func readRuns(names ...string) (all []recordedRun) {
	GinkgoHelper()
	for _, name := range names {
		runs, err := recording.Read[recordedRun]("testdata/" + name + ".jsonl.gz")
		Expect(err).NotTo(HaveOccurred())
		all = append(all, runs...)
	}
	return all
}

// tree takes the leaves' kinds from a model file.
func (run recordedRun) tree(options btcpp.Options) *shape.Tree {
	GinkgoHelper()
	var model strings.Builder
	for _, id := range slices.Sorted(maps.Keys(run.Leaves)) {
		if run.Leaves[id].Kind == "condition" {
			model.WriteString(`<Condition ID="` + id + `"/>`)
		}
	}
	options.Models = []btcpp.Word{{Text: "model.xml"}}
	return files{"t.xml": run.XML, "model.xml": "<root><TreeNodesModel>" + model.String() + "</TreeNodesModel></root>"}.tree(options)
}

// thrown gives, for each error in the recordings, the node that is to blame and why.
var thrown = map[string]string{
	"IfThenElse condition was skipped":                  "^IfThenElse had its condition skipped",
	"WhileDoElse condition was skipped":                 "^WhileDoElse had its condition skipped",
	"NonblockingSequence child was skipped":             "^NonblockingSequence had a child skipped",
	"parallel threshold exceeds the number of children": `^Parallel(All)? has \w+=\d+, which is more than the number of its children`,
}

var _ = DescribeTable("a run recorded from the real library is replayed event for event",
	func(name string, count int) {
		runs, errors := readRuns(name), 0
		Expect(runs).To(HaveLen(count))
		for _, run := range runs {
			r := newRobot(run.tree(exactlyOnce), cycling(func(id string) []string { return run.Leaves[id].Answers }))
			for nth, step := range run.Steps {
				status, fault := r.step(step.Reset, step.Now*time.Millisecond)
				if step.Error != "" {
					errors++
					Expect(fault).NotTo(BeNil(), run.Name)
					Expect(thrown).To(HaveKey(step.Error))
					Expect(r.tree.Nodes[fault.Node].Type+" "+fault.Reason).To(MatchRegexp(thrown[step.Error]), run.Name)
					continue
				}
				Expect(fault).To(BeNil(), "%s, step %d", run.Name, nth+1)
				Expect(r.events).To(Equal(step.Events), "%s, step %d", run.Name, nth+1)
				Expect(status.Word()).To(Equal(step.Status), "%s, step %d", run.Name, nth+1)
			}
		}
		Expect(errors).To(BeNumerically(">", 0))
	},
	Entry("of its built-in nodes", "builtin", 300),
	Entry("of Nav2's nodes", "nav2-nodes", 150),
)
