package harness_test

import (
	"context"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/harness"
)

// recruit has no variable, so a file whose trees are all XML runs none of its code.
type recruit struct {
	harness.AgentInfo
	drills int
}

func bindRecruit(vouched bool) harness.Option {
	const stamina = 300
	conditions := map[string]func(*recruit) bool{
		"lucky":  func(r *recruit) bool { return r.Seed == 7 },
		"archer": func(r *recruit) bool { return r.Kind == "archer" },
		"ready":  func(*recruit) bool { return true },
		"fresh": func(r *recruit) bool {
			r.drills++
			return r.drills < stamina
		},
	}
	return harness.Bind(harness.Binding[*recruit]{
		NewAgent:     func(agent harness.AgentInfo) *recruit { return &recruit{AgentInfo: agent} },
		Registry:     engine.Registry[*recruit]{Conditions: conditions},
		Commands:     []harness.Command[*recruit]{harness.Command1("shout", func(*recruit, int) {})},
		VarsAreState: vouched,
	})
}

var _ = Describe("a comparison of files that use a binding in other ways", func() {
	const inXML = "tree: t.xml\nbtcpp: {version: 4}\nleaves: {Ready: success}\nexplore: {}"
	asks := func(condition, rest string) string {
		return "go: true\ntree: {type: condition, name: " + condition + "}\n" + rest
	}

	DescribeTable("has one verdict in both directions",
		func(first, second string, vouched bool, want harness.Verdict) {
			const xml = `<root BTCPP_format="4"><BehaviorTree><Condition ID="Ready"/></BehaviorTree></root>`
			disk := fstest.MapFS{
				"a.scenario.yaml": {Data: []byte(first)},
				"b.scenario.yaml": {Data: []byte(second)},
				"t.xml":           {Data: []byte(xml)},
			}
			for _, stems := range [][2]string{{"a", "b"}, {"b", "a"}} {
				c, err := harness.Diff(context.Background(), stems[0]+".scenario.yaml", stems[1]+".scenario.yaml",
					harness.Search{Runs: 1}, bindRecruit(vouched), harness.WithFS(disk))
				Expect(err).NotTo(HaveOccurred())
				Expect(c.Verdict).To(Equal(want), "from %s", stems[0])
			}
		},
		Entry("another seed for the contexts",
			asks("lucky", "explore: {}\nseed: 7"), asks("lucky", "explore: {}\nseed: 8"), true, harness.Different),
		Entry("an agent of another kind",
			asks("archer", "explore: {}\nagents: [{name: archer, count: 1}]"),
			asks("archer", "explore: {}\nagents: [archer_0]"), true, harness.Different),
		Entry("hidden state in the one file that runs code",
			inXML, asks("fresh", "explore: {}"), false, harness.Different),
		Entry("a command in the one file that runs code",
			inXML, asks("ready", "explore: {do: [shout(1)]}"), true, harness.Same),
	)
})
