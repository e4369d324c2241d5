package native_test

import (
	"encoding/json"
	"fmt"
	"math"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	yaml3 "go.yaml.in/yaml/v3"
	yaml4 "go.yaml.in/yaml/v4"
	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/native"
	"github.com/rehearse/rehearse/internal/source"
)

type library struct {
	unmarshal func([]byte, any) error
	marshal   func(any) ([]byte, error)
}

var (
	jsonLibrary   = library{json.Unmarshal, json.Marshal}
	yamlLibraries = []library{{yaml3.Unmarshal, yaml3.Marshal}, {yaml4.Unmarshal, yaml4.Marshal}}
)

func (l library) read(text string) (*engine.Spec, error) {
	spec := new(engine.Spec)
	if err := l.unmarshal([]byte(text), spec); err != nil {
		return nil, err
	}
	return spec, nil
}

func readInHarness(name, text string) (*engine.Spec, error) {
	var errs source.Errors
	root := doc.Parse(source.NewFile(name, text), &errs)
	if root == nil {
		return nil, errs.Err()
	}
	spec := native.NewSpecs(&errs).Read(root)
	return spec, errs.Err()
}

// asJSON is for comparing specs, whose Params may differ in spacing and order.
func asJSON(spec *engine.Spec) string {
	text, err := json.Marshal(spec)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

var (
	nameSpellings = []string{
		"a", "007", "1.50", "1e3", "yes", "True", "2001-01-02", "0x1F", "1_000", "1:30", "-.5",
		`"null"`, `"7"`, "守", "<<",
	}
	spellingsByKey = map[string][]string{
		"ms": {
			"0", "1.5", "010", "1e3", ".5", "+5", "1_000", "1.5s", "1m 30s", "1 m 30 s", `"7"`, "1700000000012.500001",
		},
		"times":     {"1", "010", "1e3", "2.0", "1_000", ".inf", ".Inf", "1e999", "Infinity", "forever", `"3"`},
		"succeed":   {"0", "2", "all", "ALL"},
		"haltFirst": {"true", "false", "True", "yes", "no", "On", "off", `"true"`},
		"p":         {"0", "1", "0.25", ".5", "1e-1", `"0.5"`},
		"nolint":    {"a", "[a, b]", "[]", "null", "7"},
		"name":      nameSpellings,
		"cleanup":   nameSpellings,
		"odds": append([]string{
			"3", "null", "[1, [~, x], {}]", "{b: 010, 7: [true], a: null}", "18446744073709551615", "-0.125",
		}, nameSpellings...),
	}
	keysByType = [][]string{
		{"action", "name"}, {"wait", "ms", "name"}, {"tree", "name", "nolint"}, {"mine", "odds", "ms"},
		{"timeout", "ms", "child"}, {"retry", "times", "child"}, {"chance", "p", "child"},
		{"finally", "cleanup", "child"}, {"sequence", "children"}, {"parallel", "succeed", "children"},
		{"reactive-Selector", "haltFirst", "children"}, {"mine", "odds", "children"},
	}
)

const leafForms = 4

// drawNode writes a node as YAML on one line.
func drawNode(t *rapid.T, depth int) string {
	forms := keysByType
	if depth == 0 {
		forms = forms[:leafForms]
	}
	form := rapid.SampledFrom(forms).Draw(t, "form")
	entries := []string{"type: " + form[0]}
	for _, key := range form[1:] {
		written := rapid.SampledFrom([]string{key, strings.ToUpper(key), key[:1] + "_" + key[1:]}).Draw(t, "key")
		entries = append(entries, written+": "+drawValue(t, key, depth))
	}
	return "{" + strings.Join(rapid.Permutation(entries).Draw(t, "order"), ", ") + "}"
}

func drawValue(t *rapid.T, key string, depth int) string {
	switch key {
	case "child":
		return drawNode(t, depth-1)
	case "children":
		forms := []string{"%s", "[%s]", "[&n %s, *n]", "[&n %s, {<<: *n, $schema: s}]"}
		anchor := fmt.Sprint("n", depth)
		form := strings.ReplaceAll(rapid.SampledFrom(forms).Draw(t, "list"), "n", anchor)
		return fmt.Sprintf(form, drawNode(t, depth-1))
	default:
		return rapid.SampledFrom(spellingsByKey[key]).Draw(t, key)
	}
}

// loadsAlike also checks that what the library writes loads alike again.
func loadsAlike(g Gomega, name, text string, l library) {
	spec, err := readInHarness(name, text)
	g.Expect(err).NotTo(HaveOccurred(), text)
	beAlike := WithTransform(asJSON, MatchJSON(asJSON(spec)))
	g.Expect(l.read(text)).To(beAlike, text)

	written, err := l.marshal(spec)
	g.Expect(err).NotTo(HaveOccurred(), text)
	g.Expect(l.read(string(written))).To(beAlike, string(written))

	g.Expect(readInHarness("written.json", asJSON(spec))).To(beAlike, asJSON(spec))
}

func TestTheEngineLoadsWhatTheHarnessLoads(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		flow := drawNode(t, 2)
		root := doc.Parse(source.NewFile("t.yaml", flow), new(source.Errors))
		text := rapid.SampledFrom([]string{flow, root.YAML()}).Draw(t, "style")
		loadsAlike(g, "t.yaml", text, rapid.SampledFrom(yamlLibraries).Draw(t, "library"))
		loadsAlike(g, "t.json", string(root.AppendJSON(nil)), jsonLibrary)
	})
}

var _ = It("loads a second list of children after an empty one, in the harness and the engine alike", func() {
	loadsAlike(Default, "t.json", `{"type":"sequence","children":[],"Children":[{"type":"wait","ms":1}]}`, jsonLibrary)
})

var _ = DescribeTableSubtree("a spec in YAML", func(l library) {
	It("has its values read from their text", func() {
		Expect(l.read("{type: wait, name: 007, ms: 010}")).
			To(Equal(&engine.Spec{Type: "wait", Name: "007", Duration: 10 * time.Millisecond}))
	})

	It("reads what the library wrote, with every digit of a long duration", func() {
		long := &engine.Spec{Type: "wait", Duration: math.MaxInt64}
		written, err := l.marshal(long)
		Expect(err).NotTo(HaveOccurred())
		Expect(l.read(string(written))).To(WithTransform(asJSON, Equal(asJSON(long))))
	})

	It("is read from a list of its Go fields", func() {
		const fields = `{type: wait, name: "", children: [], child: null, duration: 5s, times: 0, succeed: null,
			fail: null, haltfirst: false, cleanup: "", p: 0, nolint: [], params: {}}`
		Expect(l.read(fields)).To(WithTransform(asJSON, Equal(`{"type":"wait","ms":5000}`)))
	})

	It("takes a time under the name of its Go field", func() {
		const child = "{type: sequence, children: [{type: wait, duration: 2000000}]}"
		const tree = "{type: timeout, duration: 500ms, child: " + child + "}"
		const want = `{"type":"timeout","ms":500,"child":{"type":"sequence","children":[{"type":"wait","ms":2}]}}`
		Expect(l.read(tree)).To(WithTransform(asJSON, Equal(want)))
	})

	nested := func(levels int) string {
		return strings.Repeat("{type: sequence, children: [", levels-1) + "{type: a}" + strings.Repeat("]}", levels-1)
	}

	It("takes work in proportion to its depth", func() {
		allocations := func(levels int) float64 {
			return testing.AllocsPerRun(1, func() { Expect(l.read(nested(levels))).Error().NotTo(HaveOccurred()) })
		}
		Expect(allocations(engine.MaxDepth)).To(BeNumerically("<", 11*allocations(engine.MaxDepth/10)))
	})

	DescribeTable("is refused",
		func(text, why string) { Expect(l.read(text)).Error().To(MatchError(ContainSubstring(why))) },
		Entry("with an unknown key", "{type: invert, child: {type: wait, sm: 1}}", "$.child: wait has no key 'sm'"),
		Entry("with a key twice", "{type: sequence, children: [{type: wait, ms: 1, ms: 2}]}", "already defined"),
		Entry("with a null child", "{type: sequence, children: [~]}", "$.children[0]: want a node"),
		Entry("with a null key", "{type: mine, null: 1}", "put it in quotes"),
		Entry("inside itself", "&a {type: invert, child: *a}", "contains itself"),
		Entry("when it is too deep", nested(engine.MaxDepth+1), "more than 1000 levels"),
	)
},
	Entry("under v3", yamlLibraries[0]),
	Entry("under v4", yamlLibraries[1]),
)
