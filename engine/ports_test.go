package engine_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

type movePorts struct {
	To       string
	MaxSpeed int8
	Length   time.Duration `port:"ms"`
	Quiet    *bool
	Via      []string
	At       [2]int
	Hidden   int `port:"-"`
}

func (p movePorts) Validate() error {
	if p.MaxSpeed < 0 {
		return errors.New("it cannot reverse")
	}
	return nil
}

var _ = Describe("ports", func() {
	var registry engine.Registry[*stage]
	var given []movePorts
	BeforeEach(func() {
		given = nil
		move := engine.WithPorts(func(p movePorts) node {
			given = append(given, p)
			return engine.Instant(act("moving", success))
		})
		registry = engine.Registry[*stage]{
			Actions: map[string]func(*stage, time.Duration) engine.Status{"plain": nil},
			Leaves:  map[string]engine.Factory[*stage]{"move": move, "empty": {}},
			GoTrees: map[string]engine.Factory[*stage]{
				"rest": engine.WithPorts(func(p movePorts) node { return all(engine.Wait(p.Length)) }),
			},
			Trees: map[string]*engine.Spec{
				"go":    parse(`{"type":"action","name":"move","ports":{"to":"{x}","via":["{x}","a {x}"]}}`),
				"pause": parse(`{"type":"wait","ms":"{x}"}`),
				"outer": parse(`{"type":"tree","name":"go"}`),
				"own":   parse(`{"type":"tree","name":"pause","ports":{"y":"{x}"}}`),
			},
			Types: map[string]func(*engine.Spec, []node) (node, error){
				//nolint:unparam // the registry fixes the signature
				"guarded": func(_ *engine.Spec, children []node) (node, error) {
					return engine.Sequence(ask("guard", success), all(children...)), nil
				},
			},
		}
	})
	build := func(text string) *engine.Tree[*stage] { return engine.Must(registry.Build(parse(text))) }

	It("are read into a leaf's struct as built-in keys are", func() {
		tree := build(`{"type":"action","name":"move","ports":{"to":7,"max_speed":"3","ms":"1.5s","quiet":"yes"}}`)
		Expect(given).To(Equal([]movePorts{{To: "7", MaxSpeed: 3, Length: 1500 * ms, Quiet: new(true)}}))
		Expect(tree.Node(0)).To(And(HaveField("Name", "move"), HaveField("Instant", true)))
	})

	It("fill an array", func() {
		build(`{"type":"action","name":"move","ports":{"at":[1,2]}}`)
		Expect(given).To(Equal([]movePorts{{At: [2]int{1, 2}}}))
	})

	It("have durations in milliseconds inside lists and maps too", func() {
		type beats struct {
			Gaps   []time.Duration
			ByClip map[string][]time.Duration
		}
		var got beats
		registry.Leaves["drum"] = engine.WithPorts(func(p beats) node {
			got = p
			return working("drum")
		})
		build(`{"type":"action","name":"drum","ports":{"gaps":[100,"1s"],"byClip":{"jab":[2]}}}`)
		Expect(got.Gaps).To(HaveExactElements(100*ms, time.Second))
		Expect(got.ByClip).To(Equal(map[string][]time.Duration{"jab": {2 * ms}}))
		Expect(registry.Build(parse(`{"type":"action","name":"drum","ports":{"gaps":["soon"]}}`))).Error().
			To(MatchError(HavePrefix("$: 'drum' has a bad port 'gaps': want a number of milliseconds")))
	})

	It("are refused if their struct has a mistake", func() {
		type mistaken struct {
			Clip  string `port:",needed"`
			Speed int
			Pace  int `port:"speed"`
		}
		registry.Leaves["play"] = engine.WithPorts(func(mistaken) node { return working("play") })
		Expect(registry.Build(parse(`{"type":"action","name":"play"}`))).Error().To(lines(
			"$: 'play' tags its port 'clip' as 'needed': the only option is 'required'",
			"$: 'play' has two fields for the port 'speed'",
		))
	})

	It("give an error the spec as it was written", func() {
		registry.Trees["tidy"] = parse(`{"type":"finally","cleanup":"{x}","child":{"type":"wait","ms":1}}`)
		registry.Trees["bare"] = parse(`{"type":"action","name":"plain","ports":"{x}"}`)
		for name, x := range map[string]string{"pause": "-1", "go": "[]", "tidy": `"none"`, "bare": "{}"} {
			_, err := registry.Build(parse(`{"type":"tree","name":"` + name + `","ports":{"x":` + x + `}}`))
			Expect(err).To(HaveEach(HaveField("Spec", BeIdenticalTo(registry.Trees[name]))))
		}
	})

	It("are filled in below a tree that has them, and are plain text elsewhere", func() {
		tree := build(`{"type":"sequence","children":[
			{"type":"tree","name":"outer","ports":{"x":"home"}}, {"type":"tree","name":"go"}]}`)
		Expect(given).To(Equal([]movePorts{
			{To: "home", Via: []string{"home", "a {x}"}},
			{To: "{x}", Via: []string{"{x}", "a {x}"}},
		}))
		Expect(tree.Node(1).Source).To(BeIdenticalTo(registry.Trees["go"]))
	})

	It("are filled into a custom type's keys, but not into names or the keys of maps", func() {
		registry.Trees["t"] = parse(`{"type":"guarded","name":"{x}","by":{"{x}" : "{x}"}}`)
		Expect(json.Marshal(build(`{"type":"tree","name":"t","ports":{"x":[1]}}`).Spec())).
			To(MatchJSON(`{"type":"guarded","name":"{x}","by":{"{x}":[1]}}`))
	})

	It("come back from the tree as they were written, with custom types and subtrees built in Go", func() {
		const text = `{"type":"guarded","ports":"its own","children":[
			{"type":"action","name":"move","ports":{"to":"home"}}, {"type":"tree","name":"rest","ports":{"ms":2}}]}`
		tree := build(text)
		Expect(json.Marshal(tree.Spec())).To(MatchJSON(text))
		Expect(tree.NodeSpecs()[5]).To(HaveField("Duration", 2*ms))
	})

	It("may be anything for a placeholder", func() {
		registry.Placeholder = func(*engine.Spec) node { return act("stub", success) }
		const text = `{"type":"finally","cleanup":"tidy","child":{"type":"action","name":"new","ports":{"a":1}}}`
		Expect(json.Marshal(build(text).Spec())).To(MatchJSON(text))
	})

	DescribeTable("are refused with a path",
		func(typ, name, ports, want string) {
			text := fmt.Sprintf(`{"type":"invert","child":{"type":%q,"name":%q,"ports":%s}}`, typ, name, ports)
			Expect(registry.Build(parse(text))).Error().To(MatchError(HavePrefix("$.child: " + want)))
		},
		Entry(nil, "action", "move", `{"hidden":1}`, "'move' has no port 'hidden'"),
		Entry(nil, "action", "move", `{"maxSpeed":300}`, "'move' has a bad port 'maxSpeed': want a number that fits"),
		Entry(nil, "action", "move", `{"maxSpeed":1.5}`, "'move' has a bad port 'maxSpeed'"),
		Entry(nil, "action", "move", `{"to":null}`, "'move' has a bad port 'to': want a single value"),
		Entry(nil, "action", "move", `{"to":1,"To":2}`, "'move' is given the port 'to' twice"),
		Entry(nil, "action", "move", `{"maxSpeed":-1}`, "'move' has bad ports: it cannot reverse"),
		Entry(nil, "action", "move", `{"at":[1,2,3]}`, "'move' has a bad port 'at': want a list of 2, got 3"),
		Entry(nil, "action", "move", `{"at":[1]}`, "'move' has a bad port 'at': want a list of 2, got 1"),
		Entry(nil, "action", "plain", `{"a":1}`, "'plain' takes no ports"),
		Entry(nil, "action", "empty", `{}`, "the factory of 'empty' makes no node"),
		Entry(nil, "condition", "move", `{}`, "'move' is registered with the type action, not condition"),
		Entry(nil, "tree", "rest", `{"a":1}`, "'rest' has no port 'a'"),
		Entry(nil, "tree", "pause", `{}`, "subtree 'pause' is given no port 'x'"),
		Entry(nil, "tree", "own", `{"x":1}`, "subtree 'pause' is given no port 'x'"),
		Entry(nil, "tree", "pause", `{"x":"soon"}`, "ms: want a number of milliseconds"),
		Entry(nil, "tree", "pause", `{"x":-1}`, "a duration cannot be negative"),
	)

	It("cannot make too many nodes, each with its own values", func() {
		for i := range 40 {
			const text = `{"type":"sequence","children":[{"type":"tree","name":"t%[1]d","ports":{"x":["{x}",0]}},
				{"type":"tree","name":"t%[1]d","ports":{"x":["{x}",1]}}]}`
			registry.Trees[fmt.Sprint("t", i)] = parse(fmt.Sprintf(text, i+1))
		}
		Expect(registry.Build(parse(`{"type":"tree","name":"t0","ports":{"x":1}}`))).Error().
			To(MatchError("$: the tree has more than 1000000 nodes once its subtrees are expanded"))
	})

	It("cannot double in size without limit", func() {
		for i := range 60 {
			const text = `{"type":"tree","name":"t%d","ports":{"x":["{x}","{x}"]}}`
			registry.Trees[fmt.Sprint("t", i)] = parse(fmt.Sprintf(text, i+1))
		}
		Expect(registry.Build(parse(`{"type":"tree","name":"t0","ports":{"x":1}}`))).Error().
			To(MatchError("$: ports: more than 1048576 bytes once its ports are filled in"))
	})
})

var builtInValue = regexp.MustCompile(`"(ms|times|succeed|fail|p|haltFirst|from|cleanup|weights)":(\[.*?]|[^,}]+)`)

func TestValuesGivenAsPortsMakeTheSameTree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		spec := everything.tree(t)
		text, err := json.Marshal(spec)
		must(t, err)
		ports := map[string]json.RawMessage{}
		template := builtInValue.ReplaceAllStringFunc(string(text), func(field string) string {
			key, value, _ := strings.Cut(field, ":")
			port := fmt.Sprint("port", len(ports))
			ports[port] = json.RawMessage(value)
			return key + `:"{` + port + `}"`
		})
		rewritten, err := json.Marshal(specOf(template))
		must(t, err)

		registry := worldRegistry()
		registry.Trees = map[string]*engine.Spec{"t": specOf(string(rewritten))}
		tree, err := registry.Build(&engine.Spec{Type: "tree", Name: "t", Ports: ports})
		must(t, err)
		same(t, 0, "the tree's own spec", tree.Spec(), spec)
	})
}
