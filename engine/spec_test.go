package engine_test

import (
	"encoding/json"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

func parse(text string) *engine.Spec {
	GinkgoHelper()
	spec := new(engine.Spec)
	Expect(json.Unmarshal([]byte(text), spec)).To(Succeed())
	return spec
}

func lines(errs ...string) OmegaMatcher { return MatchError(strings.Join(errs, "\n")) }

var _ = Describe("a spec in JSON", func() {
	DescribeTable("is read leniently and written in one form",
		func(text, want string) {
			Expect(json.Marshal(parse(text))).To(BeEquivalentTo(want))
		},
		Entry("children come last", `{"child":{"name":"a","type":"action"},"ms":5,"name":"n","type":"timeout"}`,
			`{"type":"timeout","name":"n","ms":5,"child":{"type":"action","name":"a"}}`),
		Entry("a fraction of a millisecond", `{"type":"wait","ms":16.666667}`, `{"type":"wait","ms":16.666667}`),
		Entry("a zero duration", `{"type":"wait","ms":0}`, `{"type":"wait","ms":0}`),
		Entry("an exponent", `{"type":"wait","ms":1.5e3}`, `{"type":"wait","ms":1500}`),
		Entry("a unit", `{"type":"wait","ms":"1.5s"}`, `{"type":"wait","ms":1500}`),
		Entry("several units", `{"type":"wait","ms":"1 m 30s"}`, `{"type":"wait","ms":90000}`),
		Entry("grouped digits", `{"type":"wait","ms":"1_000"}`, `{"type":"wait","ms":1000}`),
		Entry("yes", `{"type":"reactiveSequence","haltFirst":"Yes"}`, `{"type":"reactiveSequence","haltFirst":true}`),
		Entry("off", `{"type":"reactiveSequence","haltFirst":"off"}`, `{"type":"reactiveSequence"}`),
		Entry("one node in place of a list", `{"children":{"type":"wait","ms":1},"type":"sequence"}`,
			`{"type":"sequence","children":[{"type":"wait","ms":1}]}`),
		Entry("a quoted number", `{"type":"repeat","times":"3"}`, `{"type":"repeat","times":3}`),
		Entry("1e999", `{"type":"retry","times":1e999}`, `{"type":"retry","times":"Infinity"}`),
		Entry(".inf", `{"type":"retry","times":".inf"}`, `{"type":"retry","times":"Infinity"}`),
		Entry("forever", `{"type":"retry","times":"forever"}`, `{"type":"retry","times":"Infinity"}`),
		Entry("other spellings",
			`{"Type":"reactive-selector","halt_first":true}`, `{"type":"reactiveSelector","haltFirst":true}`),
		Entry("a threshold of 0", `{"type":"parallel","succeed":0}`, `{"type":"parallel","succeed":0}`),
		Entry("one lint rule", `{"type":"invert","nolint":"x"}`, `{"type":"invert","nolint":["x"]}`),
		Entry("an editor's schema", `{"$schema":"s.json","type":"chance","p":0}`, `{"type":"chance","p":0}`),
		Entry("a custom type's keys",
			`{"type":"My-Node","z":[1, 2],"ms":"soon"}`, `{"type":"My-Node","ms":"soon","z":[1,2]}`),
	)

	DescribeTable("is refused with the path of every mistake",
		func(text string, want ...string) {
			Expect(json.Unmarshal([]byte(text), new(engine.Spec))).To(lines(want...))
		},
		Entry("an unknown key and a missing one", `{"type":"invert","child":{"type":"wait","sm":1}}`,
			"$.child: wait has no key 'sm'", "$.child: wait needs the key 'ms'"),
		Entry("a mistake in a node that stands for a list", `{"type":"sequence","children":{"type":"wait"}}`,
			"$.children[0]: wait needs the key 'ms'"),
		Entry("digits grouped by a space", `{"type":"wait","ms":"1 000"}`,
			`$: ms: want a number of milliseconds, at most 292 years' worth, got "1 000"`),
		Entry("a key twice", `{"type":"wait","ms":1,"MS":2}`, "$: the key 'ms' is given twice"),
		Entry("a custom type's child twice",
			`{"type":"own","child":{},"Child":{}}`, "$: the key 'child' is given twice"),
		Entry("bad values", `{"type":"sequence","children":[{"type":"repeat","times":1.5},{"type":"chance","p":"half"},
			{"type":"reactiveSequence","haltFirst":1},{"type":"action","name":["a"]},{"type":"wait","ms":1e99}]}`,
			`$.children[0]: times: want a whole number, got "1.5"`,
			`$.children[1]: p: want a number, got "half"`,
			`$.children[2]: haltFirst: want true or false, got "1"`,
			`$.children[3]: name: want a single value, got ["a"]`,
			`$.children[4]: ms: want a number of milliseconds, at most 292 years' worth, got "1e99"`),
		Entry("values that are no nodes, and what follows them",
			`{"type":"sequence","children":[1e999,[{"a":[]}],{"type":"selector","children":1},{"type":"wait"}]}`,
			`$.children[0]: want a node here, such as {"type": "action", "name": "walk"}`,
			`$.children[1]: want a node here, such as {"type": "action", "name": "walk"}`,
			"$.children[2]: children must be a list",
			"$.children[3]: wait needs the key 'ms'"),
	)

	DescribeTable("is read after a byte order mark", func(text string) {
		var spec engine.Spec
		Expect(spec.UnmarshalJSON([]byte(text))).To(Succeed())
		Expect(spec).To(Equal(engine.Spec{Type: "a"}))
	},
		Entry("UTF-8", "\ufeff"+`{"type":"a"}`),
		Entry("UTF-16, low byte first", "\xff\xfe"+strings.Join(strings.Split(`{"type":"a"}`, ""), "\x00")+"\x00"),
		Entry("UTF-16, high byte first", "\xfe\xff\x00"+strings.Join(strings.Split(`{"type":"a"}`, ""), "\x00")),
	)

	It("is refused when it is cut short", func() {
		const text = `{"type":"sequence","children":[[1],{"type":"wait","ms":1}]}`
		for end := range len(text) {
			Expect(new(engine.Spec).UnmarshalJSON([]byte(text[:end]))).NotTo(Succeed(), text[:end])
		}
	})

	It("cannot be written with a missing child, or with itself inside", func() {
		_, err := json.Marshal(engine.Spec{Type: "sequence", Children: []*engine.Spec{nil}})
		Expect(err).To(MatchError(ContainSubstring("$.children[0]: want a node")))
		loop := &engine.Spec{Type: "invert"}
		loop.Child = loop
		_, err = json.Marshal(loop)
		Expect(err).To(MatchError(ContainSubstring("more than 1000 levels")))
	})

	It("describes a tree built in code", func() {
		both := all(engine.Finally(engine.Wait(ms), act("tidy", success)), wrap(ask("a", success)))
		tree := engine.Must(engine.New(engine.Named("both", both)))
		Expect(json.Marshal(tree.Spec())).To(MatchJSON(`{"type":"parallel","name":"both","children":[
			{"type":"finally","cleanup":"tidy","child":{"type":"wait","ms":1}},
			{"type":"wrap","child":{"type":"condition","name":"a"}}]}`))
	})
})
