package native_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/harness/prop"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/run"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

var (
	conditionScripts = rapid.SampledFrom([]string{
		"success", "n > 2", "{answers: [failure, success, failure], cycle: true}",
	})
	actionScripts = rapid.SampledFrom([]string{
		"running", "{takes: 200ms}", "{takes: n * 50, then: [failure, success], cycle: true, on_halt: n += 1}",
		"{answers: [running, success, failure], cycle: true, on_start: n += 1}",
		"{succeed_when: n > 3, on_halt: n = 0}",
	})
)

// randomScriptedFile has a random tree, with a random script for each leaf.
func randomScriptedFile(t *rapid.T, g Gomega) *scenario.File {
	tree, err := json.Marshal(prop.Trees(prop.Grammar{}).Draw(t, "tree"))
	g.Expect(err).NotTo(HaveOccurred())
	var scripts []string
	for _, name := range []string{"a0", "a1", "a2", "c0", "c1", "c2"} {
		forms := actionScripts
		if name[0] == 'c' {
			forms = conditionScripts
		}
		if strings.Contains(string(tree), `"`+name+`"`) {
			scripts = append(scripts, name+": "+forms.Draw(t, name))
		}
	}
	return fileOfTree(g, fmt.Sprintf("%s\nvars: {n: 1}\nleaves: {%s}", tree, strings.Join(scripts, ", ")))
}

// seenByChecks lists all that a check can learn of the last beat, without asking about an inner node's past.
func seenByChecks(w *sim.World) string {
	a := w.Agents[0]
	var text strings.Builder
	fmt.Fprintf(&text, "%v %v %v %v\n", a.Status, a.Env.Own, a.Statuses(), w.Fault)
	for _, e := range w.Log {
		if w.IsEvent(e) {
			fmt.Fprintln(&text, w.Event(e))
		}
	}
	for node, n := range w.Roles[0].Tree.Nodes {
		for question := expr.AskRunning; question <= expr.AskCalled && n.IsLeaf(); question++ {
			fmt.Fprint(&text, a.Ask(expr.Query{Question: question, Nodes: expr.Nodes{{node}}}), " ")
		}
	}
	return text.String()
}

func TestAWorldThatWatchesOnlyLeavesShowsChecksTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		file := randomScriptedFile(t, g)
		full := sim.New(sim.Config{File: file, Setup: file.Setup})
		lean := sim.New(sim.Config{File: file, Setup: file.Setup, LeavesOnly: true})
		resetAt := rapid.IntRange(0, 15).Draw(t, "reset")
		for beat := range 15 {
			for _, w := range []*sim.World{full, lean} {
				w.Begin()
				if beat == resetAt {
					w.Reset(scenario.Every)
				} else {
					w.Tick(time.Duration(beat) * 100 * time.Millisecond)
				}
			}
			g.Expect(seenByChecks(lean)).To(Equal(seenByChecks(full)), "at beat %d", beat)
		}
	})
}

var _ = DescribeTable("a check on an inner node is judged with every event", func(check string, passes bool) {
	const tree = "{type: sequence, name: job, children: [{type: wait, ms: 1s}]}"
	file := fileOfTree(Default, tree+"\nscenarios: {name: s, steps: [{ticks: 1}, "+check+"]}")
	Expect(run.Scenario(file.Scenarios[0], run.Options{VerdictOnly: true}).Failure == nil).To(Equal(passes))
},
	Entry(nil, `{expect: {that: running("job")}}`, true),
	Entry(nil, `{expect: {that: not running("job")}}`, false),
	Entry(nil, `{until: starts("job") == 0, within: 1s}`, false),
	Entry(nil, `{reset: true, expect: {halt_order: []}}`, false),
)
