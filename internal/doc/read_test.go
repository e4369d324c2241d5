package doc_test

import (
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

func parse(name, text string) (*doc.Value, error) {
	var errs source.Errors
	v := doc.Parse(source.NewFile(name, text), &errs)
	return v, errs.Err()
}

func mustParse(name, text string) *doc.Value {
	GinkgoHelper()
	v, err := parse(name, text)
	Expect(err).NotTo(HaveOccurred(), text)
	return v
}

func aliasBomb() string {
	lines := []string{"a0: &a0 [x, x]"}
	for i := range 40 {
		lines = append(lines, fmt.Sprintf("a%d: &a%d [*a%d, *a%d]", i+1, i+1, i, i))
	}
	return strings.Join(lines, "\n")
}

var _ = Describe("Parse", func() {
	DescribeTable("reads", func(name, text, want string) {
		Expect(string(mustParse(name, text).AppendJSON(nil))).To(Equal(want))
	},
		Entry("plain and quoted scalars apart", "f", `[1, "1", true, 'true', ~, !!str 2]`,
			`[1,"1",true,"true",null,"2"]`),
		Entry("aliases", "f", "{a: &x [1], b: *x}", `{"a":[1],"b":[1]}`),
		Entry("merge keys, where own keys and then earlier maps win", "f",
			"{a: 1, <<: [{a: 2, b: 2}, {b: 3, c: 3}]}", `{"a":1,"b":2,"c":3}`),
		Entry("document markers", "f", "---\na: 1\n...\n---\n", `{"a":1}`),
		Entry("the directive of YAML 1.2", "f", "# first\n\n%YAML 1.2 # why\n---\na: 1", `{"a":1}`),
		Entry("text that looks like that directive", "f", "\"a\n%YAML 1.2\"", `"a %YAML 1.2"`),
		Entry("a key that begins with slashes", "f.yaml", "// go: 1", `{"// go":1}`),
		Entry("a .jsonc file with no comment", "f.jsonc", `{"a": "// b"}`, `{"a":"// b"}`),
		Entry("JSON's surrogate pairs and tabs", "F.JSON", "{\n\t\"a\": \"\\ud83d\\ude00\"}", `{"a":"😀"}`),
		Entry("JSON's numbers as they are written", "f.json", "[1700000000012.5, 1e999]", "[1700000000012.5,1e999]"),
	)

	DescribeTable("gives a value its line and column", func(name string) {
		v := mustParse(name, "{\"é\": 1,\n \"b\": [\"守\", \"x < y\"]}")
		Expect(v.Fields[0].Value.Pos.String()).To(Equal(name + ":1:7"))
		Expect(v.Fields[1].Value.Items[1].At(4).String()).To(Equal(name + ":2:18"))
	}, Entry(nil, "f.yaml"), Entry(nil, "f.json"))

	DescribeTable("refuses", func(name, text, place, cause string) {
		_, err := parse(name, text)
		Expect(err).To(MatchError(And(HavePrefix(name+place), ContainSubstring(cause))))
	},
		Entry("only comments", "f", "# nothing\n", ":1:1:", "the file is empty"),
		Entry("a key twice", "f", "a: 1\na: 2", ":2:1:", "the first is on line 1"),
		Entry("a key twice in JSON", "f.json", `{"a": 1, "a": 2}`, ":1:10:", "given twice"),
		Entry("two documents", "f", "a: 1\n---\nb: 2", ":2:1:", "a second YAML document"),
		Entry("a tab", "f", "a:\n\tb: 1", ":2:1:", "indented with a tab"),
		Entry("a no-break space", "f", "a:\u00a0x\nb: 1", ":2:2:", "no-break space"),
		Entry("a Markdown fence", "f", "\x60\x60\x60yaml\na: 1", ":1:1:", "Markdown fence"),
		Entry("an open bracket, after accents", "f", "éééé: 1\nb: [1\nc: 2", ":3:2:", "from f:2:4"),
		Entry("!hurt", "f", "a: !hurt && sees", ":1:4:", "write 'not'"),
		Entry("! hurt", "f", "a: ! hurt", ":1:4:", "write 'not'"),
		Entry("!!hurt", "f", "a: !!hurt", ":1:4:", "write 'not'"),
		Entry("a call split by its comma", "f", "a: [max(0, x)]", ":1:5:", "put the whole expression in quotes"),
		Entry("an unquoted ?:", "f", "a: b ? 1 : 2", ":1:10:", "single quotes"),
		Entry("an alias in its own anchor", "f", "a: &x [*x]", ":1:8:", "inside its own anchor"),
		Entry("a merge of no map", "f", "<<: 1", ":1:5:", "merges maps"),
		Entry("a last comma in JSON", "f.json", "[1,\n]", ":2:1:", "no comma after the last item"),
		Entry("a comment in JSON", "f.json", "// tree\n{}", ":1:1:", "JSON has no comments"),
		Entry("a comment in a .jsonc file", "f.jsonc", `{"a": 1, /* b */ "c": 2}`, ":1:10:", "JSON has no comments"),
		Entry("a comment in JSON by another name", "f.tree", "{ // a\n\"b\": 1}", ":1:3:", "JSON has no comments"),
		Entry("a // comment in YAML", "f.yaml", "// tree\na: 1", ":2:2:", "a comment in YAML starts with #"),
		Entry("a mistake below a directive", "f", "%YAML 1.2\n---\na: 1\na: 2", ":4:1:", "the first is on line 3"),
		Entry("a later YAML", "f", "%YAML 1.21\n---\na: 1", ":1:1:", "1.1 and 1.2"),
		Entry("JSON cut short", "f.json", `{"a": [`, ":1:7:", "unexpected end"),

		Entry("an alias bomb", "f", aliasBomb(), ":18:", "limit of 1000000 values"),
		Entry("aliases of a long text", "f", "[&a "+strings.Repeat("x", 1<<20)+strings.Repeat(", *a", 17)+"]",
			":1:", "limit of 16 MiB of text"),
		Entry("deep YAML", "f", strings.Repeat("[", 3000)+strings.Repeat("]", 3000),
			":1:2501:", "more than 2500 levels"),
		Entry("deep JSON", "f.json", strings.Repeat("[", 3000)+strings.Repeat("]", 3000),
			":1:2501:", "more than 2500 levels"),
		Entry("depth that the parser itself stops at", "f", strings.Repeat("- ", 20000),
			":1:", "more than 2500 levels"),
		Entry("too many values", "f", "["+strings.Repeat("1,", doc.MaxValues)+"]", ": ", "limit of 600000 values"),
	)
})

var _ = DescribeTable("The limit on values allows a tree of about", func(name, head, leaf, tail string, nodes int) {
	// The limit is checked first. The stray bracket then spares the test a long parse.
	tree := func(leaves int) string { return "]" + head + strings.Repeat(leaf, leaves) + tail }
	Expect(parse(name, tree(nodes-2))).Error().To(MatchError(ContainSubstring("this is not valid")))
	Expect(parse(name, tree(nodes))).Error().To(MatchError(ContainSubstring("limit of 600000 values")))
},
	Entry("120,000 nodes in JSON", "f.json",
		`{"type":"sequence","children":[`, `{"type":"action","name":"a"},`, `{"type":"wait","ms":1}]}`, 120_000),
	Entry("200,000 nodes in YAML without braces", "f.yaml",
		"type: sequence\nchildren:\n", "- type: action\n  name: a\n", "", 200_000),
)

var _ = Describe("A scalar", func() {
	DescribeTable("is a duration, exactly", func(text string, want time.Duration) {
		Expect(doc.Word(text).Duration()).To(Equal(want))
	},
		Entry(nil, "1.5s", 1500*time.Millisecond),
		Entry(nil, "0.1 s", 100*time.Millisecond),
		Entry(nil, "300\u00a0MS", 300*time.Millisecond),
		Entry(nil, "1m 30s", 90*time.Second),
		Entry(nil, "1 m 30 s", 90*time.Second),
		Entry(nil, "1_000", time.Second),
		Entry(nil, "1_0_0ms", 100*time.Millisecond),
		Entry(nil, "010", 10*time.Millisecond),
		Entry(nil, "1e3", time.Second),
		Entry(nil, "1700000000012.5", 1700000000012500*time.Microsecond),
	)

	DescribeTable("is no duration", func(text, want string) {
		Expect(doc.Word(text).Duration()).Error().To(MatchError(ContainSubstring(want)))
	},
		Entry(nil, "-1", "cannot be negative"),
		Entry(nil, "1,5s", "such as 1.5s"),
		Entry(nil, "1__000", "such as 1.5s"),
		Entry(nil, "1 000", "such as 1.5s"),
		Entry(nil, "1e300", "292 years"),
		Entry(nil, ".nan", "want a duration"),
	)

	It("with grouped digits is a number where one is wanted, but does not look like one", func() {
		Expect(doc.Word("-1_000.5").Number()).To(Equal(-1000.5))
		Expect(doc.Word("1_000").LooksNumeric()).To(BeFalse())
		Expect(doc.Word("1_000").LooksGrouped()).To(BeTrue())
		Expect(doc.Word("1000").LooksGrouped()).To(BeFalse())
		Expect(doc.String("1_000").LooksGrouped()).To(BeFalse())
	})

	It("is a number in decimal, quoted or not, and finite", func() {
		Expect(doc.Word("010").Number()).To(Equal(10.0))
		Expect(doc.String(" 2.5").Number()).To(Equal(2.5))
		Expect(doc.Word(".inf").Number()).Error().To(MatchError(ContainSubstring("finite")))
		_, err := doc.Word("1.5").Whole(1, 9)
		Expect(err).To(MatchError(ContainSubstring("whole number from 1 to 9")))
	})
})
