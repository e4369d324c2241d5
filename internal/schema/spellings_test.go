package schema_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/schema"
	"github.com/rehearse/rehearse/internal/source"
)

var spellings = []string{
	"0", "1", "2", "-1", "+1", "0.5", ".5", "1.", "1.0", "1.5", "010", "1e2", "1e-1", "0x10", "1_000", "1__0", "_1",
	`"0"`, `"1"`, `" 1 "`, `"2"`, `"-1"`, `"1e2"`, `""`, "e", "1.2.3", "1 000", "soon",
	"0s", "1s", "-1s", "1.5 S", "1m 30s", "1 m 30 s", "1m .5s", "1_000ms", "5 µs", "1 m s", "1..5s", "s", "1d",
	".inf", ".INF", "+.inf", "-.inf", ".nan", "forever", "FOREVER", "for-ever", "all", "ALL", "a_ll",
	"true", "False", "yes", "NO", "on", "off", "y", "t_rue", "~", "[]", "{}",
}

func inTree(node string) string { return "{tree: {" + node + "}}" }

func inFile(keys string) string {
	return "{tree: {type: action, name: a}, vars: {x: 1}, default_leaf: success, " + keys + "}"
}

func inStep(keys string) string { return inFile("scenarios: {name: s, steps: [{" + keys + "}]}") }

var scenarioRules = sync.OnceValue(func() *jsonschema.Schema { return compile(schema.Scenario()) })

// disagreements tries each value in place of the "@" of a scenario file.
func disagreements(file string, values []string) (found []string) {
	for _, value := range values {
		text := strings.Replace(file, "@", value, 1)
		_, loadErr := scenario.Loader{}.LoadText("a.scenario.yaml", text)
		schemaErr := check(scenarioRules(), source.NewFile("a.scenario.yaml", text))
		if (loadErr == nil) != (schemaErr == nil) {
			found = append(found, fmt.Sprintf("%s: the loader says %v", value, loadErr))
		}
	}
	return found
}

const rest = "{type: wait, ms: 1}"

var _ = DescribeTable("the schema and the loader take the same spellings",
	func(file string) { Expect(disagreements(file, spellings)).To(BeEmpty()) },
	EntryDescription("%s"),
	Entry(nil, inTree("type: wait, ms: @")),
	Entry(nil, inTree("type: wait, ms: 1, name: @")),
	Entry(nil, inTree("type: sequence, children: @")),
	Entry(nil, inTree("type: repeat, times: @, child: "+rest)),
	Entry(nil, inTree("type: chance, p: @, child: "+rest)),
	Entry(nil, inTree("type: parallel, succeed: @, children: "+rest)),
	Entry(nil, inTree("type: reactiveSelector, haltFirst: @, children: "+rest)),
	Entry(nil, inFile("dt: @")),
	Entry(nil, inFile("go: @")),
	Entry(nil, inFile("leaves: {a: {takes: 1, then: @}}")),
	Entry(nil, inFile("explore: {dt: @}")),
	Entry(nil, inFile("explore: {reset: @}")),
	Entry(nil, inFile("explore: {vary: {x: {min: @, max: 2000}}}")),
	Entry(nil, inFile("scenarios: {name: s, steps: @}")),
	Entry(nil, inFile("scenarios: {name: s, tags: @, steps: {}}")),
	Entry(nil, inStep("ticks: @")),
	Entry(nil, inStep("for: @")),
	Entry(nil, inStep("at: @")),
	Entry(nil, inStep("ticks: 1, reset: @")),
	Entry(nil, inStep("force: @")),
)

// Which answers a force takes depends on its node, which the schema cannot know.
var _ = It("takes the same answers in a force as the loader", func() {
	const choice = "{tree: {type: u, name: a, children: [" + rest + ", " + rest + "]}, types: {u: choice}, " +
		"default_leaf: success, scenarios: {name: s, steps: {force: {node: a, answers: @}}}}"
	Expect(disagreements(choice, []string{"0", "1", "[1, 0]", "-1", "0.5", "[]", "first"})).To(BeEmpty())

	isNumber := func(value string) bool { return strings.ContainsAny(value, "0123456789") }
	words := slices.DeleteFunc(slices.Clone(spellings), isNumber)
	Expect(disagreements(inStep("force: {node: a, answers: @}"), words)).To(BeEmpty())
})

var _ = DescribeTable("the schema and the loader take the same pairs of keys",
	func(file string, keys ...string) {
		var pairs []string
		for i, first := range keys {
			pairs = append(pairs, first)
			for _, second := range keys[:i] {
				pairs = append(pairs, first+", "+second)
			}
		}
		Expect(disagreements(file, pairs)).To(BeEmpty())
	},
	Entry("of a step", inStep("@"), "ticks: 1", "for: 1", "at: 1", "until: x > 1", "within: 1", "reset: true"),
	Entry("of a script", inFile("leaves: {a: {@}}"),
		"answers: success", "takes: 1", "then: failure", "succeed_when: x > 1", "fail_when: x > 1", "on_tick: x = 1"),
	Entry("of an invariant", inFile("invariants: {name: i, @}"),
		"always: x > 1", "never: x > 1", "while: x > 1", "eventually: x > 1, within: 1"),
)

// Editors read .inf as an infinite number, which is not an integer and has no spelling in JSON.
var _ = It("takes any number past 2^53 for times, without asking that it be an integer", func() {
	compact := strings.Join(strings.Fields(string(schema.Tree())), "")
	Expect(compact).To(ContainSubstring(`{"type":["number"],"minimum":9007199254740992,"not":{"maximum":0}}`))
})

// A word may be a variable, which the schema cannot know.
var _ = It("takes the same durations and expressions under 'takes' as the loader", func() {
	values := []string{"300", "1.5s", "-1", `""`, "0x10", "1..5s", "x", "x * 100", "2 * (x + 1)", "[]"}
	Expect(disagreements(inFile("leaves: {a: {takes: @}}"), values)).To(BeEmpty())
})
