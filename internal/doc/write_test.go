package doc_test

import (
	"math/rand/v2"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/doc"
)

var awkward = []string{
	"a", "é", "守", "🏃", "1", "0x1", ".5", "e3", "true", "No", "null", "~", "<<",
	" ", "  ", "\t", "\n", "\r", "\x00", "\x1b", "\x7f",
	"\u0085", "\u00a0", "\u2028", "\ufeff", "\uffff", "\xff",
	":", ": ", "#", " #", "-", "- ", "---", "...", "?", ",", "[", "]", "{", "}",
	"(", ")", "&", "*", "!", "|", ">", "%", "@", "\x60", "$", "=", "'", `"`, `\`, strings.Repeat("long ", 210),
}

func anyText(r *rand.Rand) string {
	var text strings.Builder
	for range r.IntN(5) {
		text.WriteString(awkward[r.IntN(len(awkward))])
	}
	return text.String()
}

// anyValue returns a value, and what it should read back as: bytes that are not UTF-8 cannot be kept.
func anyValue(r *rand.Rand, depth int) (value, want *doc.Value) {
	text := func() (string, string) { s := anyText(r); return s, strings.ToValidUTF8(s, "\uFFFD") }
	switch kind := r.IntN(3); {
	case depth == 0 || kind == 0:
		raw, valid := text()
		return doc.String(raw), doc.String(valid)
	case kind == 1:
		value, want = doc.NewList(), doc.NewList()
		for range r.IntN(4) {
			v, w := anyValue(r, depth-1)
			value.Items, want.Items = append(value.Items, v), append(want.Items, w)
		}
		return value, want
	}
	value, want = doc.NewMap(), doc.NewMap()
	taken := map[string]bool{}
	for range r.IntN(4) {
		if raw, valid := text(); !taken[valid] {
			taken[valid] = true
			v, w := anyValue(r, depth-1)
			value.Put(raw, v)
			want.Put(valid, w)
		}
	}
	return value, want
}

// meaning is all that decides the type and the value of a variable.
func meaning(v *doc.Value) []any {
	if v.Kind != doc.Scalar {
		return []any{v.Kind}
	}
	isBool := strings.EqualFold(v.Text, "true") && !v.Quoted
	return []any{v.Text, isBool, v.LooksNumeric() && !v.Quoted, v.LooksGrouped()}
}

var _ = Describe("Writing YAML", func() {
	It("reads back the same, for any text in any place", func() {
		r := rand.New(rand.NewPCG(1, 2))
		for range 3000 {
			value, want := anyValue(r, 3)
			for _, text := range []string{value.YAML(), value.Flow()} {
				Expect(string(mustParse("f", text).AppendJSON(nil))).To(Equal(string(want.AppendJSON(nil))), text)
			}
		}
	})

	It("keeps the text and the type of every scalar, plain or quoted", func() {
		pieces := []string{"", "-", "+", ".", "_", "0", "5", "e", "x", ":", "inf", "NaN", "true", "No", "ms", "1_0"}
		r := rand.New(rand.NewPCG(3, 4))
		for range 3000 {
			var text strings.Builder
			for range 1 + r.IntN(4) {
				text.WriteString(pieces[r.IntN(len(pieces))])
			}
			for _, written := range []string{text.String(), `"` + text.String() + `"`} {
				if file, err := parse("f", "x: "+written); err == nil {
					again := mustParse("f", file.YAML())
					Expect(meaning(again.Fields[0].Value)).To(Equal(meaning(file.Fields[0].Value)), written)
				}
			}
		}
	})

	It("quotes only what needs it, and keeps on one line what fits", func() {
		step := doc.NewMap().Put("set", doc.NewMap().Put("hp", doc.Word("-1")).Put("mode", doc.String("10"))).
			Put("until", doc.String(`running("walk to post")`))
		scenario := doc.NewMap().Put("name", doc.String("hp < 3")).Put("steps", doc.NewList(step, step))
		Expect(scenario.YAML()).To(Equal(`name: hp < 3
steps:
  - {set: {hp: -1, mode: "10"}, until: 'running("walk to post")'}
  - {set: {hp: -1, mode: "10"}, until: 'running("walk to post")'}
`))
	})
})
