package btcpp_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/recordedvalue"
	"github.com/rehearse/rehearse/internal/recording"
	"github.com/rehearse/rehearse/internal/shape"
)

type recordedRun struct {
	Name, XML string
	Tick      string // exactly_once if it is left out
	Enums     blackboard.Enums
	Vars      recordedvalue.Board
	LoadError string `json:"load_error"`
	Leaves    map[string]struct {
		Kind    string
		Answers []string
	}
	Steps []recordedStep
}

type recordedStep struct {
	Now           time.Duration // in milliseconds
	Reset         bool
	Set, Vars     recordedvalue.Board
	Status, Error string
	Events        []string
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

// files takes the leaves' kinds from a model file.
func (run recordedRun) files(options *btcpp.Options) files {
	var model strings.Builder
	for _, id := range slices.Sorted(maps.Keys(run.Leaves)) {
		if run.Leaves[id].Kind == "condition" {
			model.WriteString(`<Condition ID="` + id + `"/>`)
		}
	}
	options.Models = []btcpp.Word{{Text: "model.xml"}}
	options.Enums = run.Enums
	return files{"t.xml": run.XML, "model.xml": "<root><TreeNodesModel>" + model.String() + "</TreeNodesModel></root>"}
}

func (run recordedRun) tree(options btcpp.Options) *shape.Tree {
	GinkgoHelper()
	return run.files(&options).tree(options)
}

func typed(v recordedvalue.Value) shape.TypedValue {
	return shape.TypedValue{Value: btcpp.VariableValue(v.Value), IsReal: v.Tag() == blackboard.Double}
}

func (run recordedRun) firstEntries() (entries []shape.FirstEntry) {
	for _, key := range slices.Sorted(maps.Keys(run.Vars)) {
		entries = append(entries, shape.FirstEntry{Variable: key, Value: typed(run.Vars[key])})
	}
	return entries
}

// thrown gives, for each error in the recordings, what the fault must say.
var thrown = map[string]string{
	"IfThenElse condition was skipped":                  "^IfThenElse had its condition skipped",
	"WhileDoElse condition was skipped":                 "^WhileDoElse had its condition skipped",
	"NonblockingSequence child was skipped":             "^NonblockingSequence had a child skipped",
	"parallel threshold exceeds the number of children": `^Parallel(All)? has \w+=\d+, which is more than the number`,

	"wrong number of children": "needs exactly 3 children",
	"no such entry":            "there is no (such )?entry",
	"empty value":              "is empty|has no value",
	"unreadable port":          "cannot read",
	"clash of types":           "cannot be set|cannot also be",
	"value of the wrong type":  "cannot run its|cannot write|cannot read",
}

// replay returns how many of the run's steps throw.
func (run recordedRun) replay(options btcpp.Options) (throws int) {
	GinkgoHelper()
	options.ExactlyOnce = cmp.Or(run.Tick, "exactly_once") == "exactly_once"
	answers := cycling(func(id string) []string { return run.Leaves[id].Answers })
	r := newRobot(run.tree(options), answers, run.firstEntries()...)
	for nth, step := range run.Steps {
		where := []any{"%s, step %d", run.Name, nth + 1}
		for key, value := range step.Set {
			Expect(r.machine.(shape.BoardMachine).Put(key, typed(value))).To(Succeed(), where...)
		}
		status, fault := r.step(step.Reset, step.Now*time.Millisecond)
		if step.Events != nil {
			Expect(r.events).To(Equal(step.Events), where...)
		}
		if step.Vars != nil {
			Expect(recordedvalue.RootOf(btcpp.BoardsOf(r.machine)).Shown()).To(Equal(step.Vars.Shown()), where...)
		}
		if step.Error == "" {
			Expect(fault).To(BeNil(), where...)
			Expect(status.Word()).To(Equal(step.Status), where...)
			continue
		}
		throws++
		Expect(fault).NotTo(BeNil(), where...)
		Expect(thrown).To(HaveKey(step.Error))
		Expect(r.tree.Nodes[fault.Node].Type+" "+fault.Reason).To(MatchRegexp(thrown[step.Error]), where...)
	}
	return throws
}

// complains reports whether loading gives an error or a warning.
func (run recordedRun) complains(options btcpp.Options) bool {
	tree, errs, warnings := run.files(&options).load(options)
	hasClash := func(entry shape.Entry) bool { return entry.Clash != nil }
	return len(errs)+len(warnings) > 0 || slices.ContainsFunc(tree.Blackboard.Entries, hasClash)
}

var (
	version3 = btcpp.Options{Version: btcpp.Version3}
	version4 = btcpp.Options{Version: btcpp.Version4}
	jazzy    = btcpp.Options{Nav2: btcpp.Jazzy}
)

var _ = DescribeTable("a run recorded from the real library is replayed event for event, with every entry of its board",
	func(name string, options btcpp.Options, count, throwing int) {
		runs := readRuns(name)
		Expect(runs).To(HaveLen(count))
		throws := 0
		for _, run := range runs {
			switch {
			case run.LoadError == "":
				throws += run.replay(options)
			case run.LoadError == "clash of types" && len(run.Vars) > 0: // a variable never clashes with a port
			default:
				Expect(run.complains(options)).To(BeTrue(), "%s: %s", run.Name, run.LoadError)
			}
		}
		Expect(throws).To(Equal(throwing))
	},
	Entry("of its built-in nodes, without a version", "builtin", once, 300, 9),
	Entry("of Nav2's nodes, without a version", "nav2-nodes", once, 150, 12),
	Entry("of its built-in nodes", "builtin", version4, 300, 9),
	Entry("of Nav2's nodes", "nav2-nodes", version4, 150, 12),
	Entry("of scripts", "scripts", version4, 800, 66),
	Entry("of edge cases", "edges", version4, 54, 6),
	Entry("of version 3", "v3", version3, 600, 1),
	Entry("of Jazzy's nodes", "jazzy", jazzy, 150, 0),
)
