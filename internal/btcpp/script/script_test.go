package script_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/recordedvalue"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/recording"
)

type recordedScript struct {
	Name, Script, Error string
	Vars, After         recordedvalue.Board
	Enums               blackboard.Enums
	Result              recordedvalue.Value
	Truth               recordedvalue.Value // a bool, or the text "error"
}

func readScripts() []recordedScript {
	GinkgoHelper()
	scripts, err := recording.Read[recordedScript]("testdata/expressions.jsonl.gz")
	Expect(err).NotTo(HaveOccurred())
	return scripts
}

func boardsWith(vars recordedvalue.Board, enums blackboard.Enums) *blackboard.Boards {
	boards := blackboard.New(blackboard.NewLayout(false, enums))
	for key, v := range vars {
		if err := boards.Put(blackboard.Place{Key: key}, v.Value); err != nil {
			panic(err)
		}
	}
	return boards
}

// outcome runs a script, and gives its result or the kind of its error.
func outcome(text string, boards *blackboard.Boards) string {
	s, err := script.Parse(text)
	if err != nil {
		return "syntax"
	}
	result, err := s.Run(boards, blackboard.Root)
	if err != nil {
		return "run"
	}
	if truth, err := result.Truth(); err == nil {
		return fmt.Sprint(recordedvalue.Show(result), " is ", truth)
	}
	return recordedvalue.Show(result) + " is 'error'"
}

var _ = It("gives each recorded script the library's result, and leaves the library's board", func() {
	scripts := readScripts()
	Expect(scripts).To(HaveLen(1500))
	for _, r := range scripts {
		want := r.Error
		if want == "" {
			want = recordedvalue.Show(r.Result.Value) + " is " + r.Truth.String()
		}
		boards := boardsWith(r.Vars, r.Enums)
		Expect(outcome(r.Script, boards)).To(Equal(want), "%s: %s", r.Name, r.Script)
		Expect(recordedvalue.RootOf(boards).Shown()).To(Equal(r.After.Shown()), "%s: %s", r.Name, r.Script)
	}
})

var _ = DescribeTable("an error points at its cause", func(text, from, message string) {
	s, err := script.Parse(text)
	if err == nil {
		_, err = s.Holds(boardsWith(nil, nil), blackboard.Root)
	}
	Expect(err).To(MatchError(ContainSubstring(message)))
	Expect(text[err.Offset:]).To(HavePrefix(from))
},
	Entry(nil, `a := "x"`, `"x"`, "a text goes in single quotes"),
	Entry(nil, `{a} > 1`, `{a}`, "without braces"),
	Entry(nil, `a := 'x`, `'x`, "no closing quote"),
	Entry(nil, `a := 12ab`, `ab`, "the number 12 runs into 'a'"),
	Entry(nil, `a := (1; 2`, `; 2`, "want ')', got ';'"),
	Entry(nil, `c ? a=1 : b=2`, `=2`, "want a value or a name, got '='"),
	Entry(nil, `1 + low`, `low`, "there is no entry low"),
	Entry(nil, `n = 1`, `n`, "only ':=' creates one"),
	Entry(nil, `n := 5; n /= 2`, `/=`, "it holds an integer, and 2.5 is not a whole number"),
	Entry(nil, `n := 2; n`, `n`, "the integer 2 is neither true nor false"),
	Entry(nil, `'abc' == 1`, `==`, "cannot compare 'abc' with 1"),
	Entry("past the limit of depth", strings.Repeat("(", 5000), "(((", "nested more than 200 levels"),
	Entry("past the limit of length", strings.Repeat("1;", 50_001), "1;", "longer than the limit"),
	Entry("past the limit of a text", "s := 'ab';"+strings.Repeat("s += s;", 60), "+=", "grown past the limit"),
)

// signature is what a script's views of a key make of a value.
func signature(use *script.Use, v blackboard.Value) string {
	var parts []string
	for _, view := range use.Views {
		result, ok := view(v)
		if !ok {
			result = blackboard.OfText("throws")
		}
		parts = append(parts, recordedvalue.Show(result))
	}
	return strings.Join(parts, ", ")
}

var _ = Describe("a script's views of an entry", func() {
	It("agree on the values that a threshold does not divide", func() {
		s, _ := script.Parse("heat < 70 && door")
		heat := s.Uses(nil)[0]
		at := func(n int64) string { return signature(heat, blackboard.OfInteger(blackboard.Int, n)) }
		Expect(at(0)).To(Equal(at(69)))
		Expect(at(70)).NotTo(Equal(at(69)))
	})

	It("differ wherever a recorded script tells two values apart", func() {
		agreed := 0
		for _, r := range readScripts() {
			s, err := script.Parse(r.Script)
			if err != nil {
				continue
			}
			for _, use := range s.Uses(r.Enums) {
				agreed += checkViews(r, use)
			}
		}
		Expect(agreed).To(BeNumerically(">", 1000))
	})
})

// checkViews runs a script with several values of one entry, and counts those on which its views agree.
func checkViews(r recordedScript, use *script.Use) (agreed int) {
	GinkgoHelper()
	key := use.Key
	if strings.Contains(r.Script, "@") {
		return 0 // two keys may then mean one entry, and each has its own views
	}
	outcomes := map[string]string{} // by signature
	for _, n := range []int64{-3, 0, 1, 2, 3, 7, 100} {
		v := blackboard.OfInteger(blackboard.Int, n)
		vars := maps.Clone(r.Vars)
		vars[key] = recordedvalue.Value{Value: v}
		boards := boardsWith(vars, r.Enums)
		s, _ := script.Parse(r.Script)
		result, err := s.Run(boards, blackboard.Root)
		after := recordedvalue.RootOf(boards).Shown()
		delete(after, key)
		got := fmt.Sprint(after, " throws")
		if err == nil {
			got = fmt.Sprint(after, result)
		}
		if want, seen := outcomes[signature(use, v)]; seen {
			Expect(got).To(Equal(want), "%s with %s = %d", r.Script, key, n)
			agreed++
		}
		outcomes[signature(use, v)] = got
	}
	return agreed
}

func FuzzScript(f *testing.F) {
	for _, seed := range []string{"a := 1; a += 0x1F", "c ? (s := 'x' .. 2.5) : ~-1e3", "@n >= 1 < 2 && !b | 3"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := script.Parse(text)
		if err == nil {
			s.Uses(nil)
			_, err = s.Holds(boardsWith(nil, nil), blackboard.Root)
		}
		if err != nil && (err.Offset < 0 || err.Offset > len(text)) {
			t.Fatalf("the error %q is at %d, outside the script", err, err.Offset)
		}
	})
}
