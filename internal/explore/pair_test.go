package explore_test

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
)

// TestPairs holds comparisons to brute force, and to the walk with neither stubs nor merging, which goes deeper.
func TestPairs(t *testing.T) {
	for _, c := range []struct {
		name string
		aim  aim
	}{
		{"free", atPairs(nativeAim(), 1)},
		{"scripted", atPairs(atMerging(nativeAim()), 4)},
		{"with inputs that are written", atPairs(atLazyInputs(nativeAim()), 4)},
		{"free in XML", atPairs(xmlAim(), 1)},
		{"scripted in XML", atPairs(atMerging(xmlAim()), 4)},
		{"with timers in XML", atPairs(atLooseTimers(xmlAim()), 2)},
		{"with skips", atPairs(atSkips(), 2)},
		{"with rows of stubs", atRows(nativeAim())},
		{"with rows of stubs in XML", atRows(xmlAim())},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var seen tally
			for seed := *firstWorld; seed < *firstWorld+*worldsPerAim && !t.Failed(); seed++ {
				checkPairsOf(t, c.aim, seed, &seen)
			}
			NewWithT(t).Expect(min(seen.proofs, seen.late)).To(BeNumerically(">", *worldsPerAim/8), "dull: %+v", seen)
		})
	}
}

func atPairs(a aim, freeOneIn int) aim {
	a.nodes = 7
	a.freeOneIn = freeOneIn
	a.resetOneIn = 2
	return a
}

// atRows gives trees that are large enough to have unchanged branches side by side.
func atRows(a aim) aim {
	a = atPairs(a, 1)
	a.nodes = 12
	inTurn := a.composites[:6] // those that go through their children one at a time
	a.composites = slices.Concat(inTurn, inTurn, a.composites)
	return a
}

// checkPairsOf compares a world with a few others, whose trees differ from its own by one slip of the text.
func checkPairsOf(t *testing.T, a aim, seed int, seen *tally) {
	const pairs = 3
	b := newBuilder(a, uint64(seed))
	tree, rest, _ := b.world()
	old := loadPairWorld(t, tree, rest)
	for range pairs {
		edited := editText(b.Rand, a, tree)
		changed := loadPairWorld(t, edited, rest)
		if old == nil || changed == nil {
			continue
		}
		g := NewGomega(func(message string, _ ...int) {
			t.Fatalf("world %d: %s\n%s\n%s\n%s", seed, message, tree, edited, rest)
		})
		first, second, err := explore.Unite(old, changed)
		g.Expect(err).NotTo(HaveOccurred())
		checkPair(g, first, second, seen)
	}
}

// loadPairWorld returns nil if an edit has made a tree that does not load.
func loadPairWorld(t *testing.T, tree, rest string) *scenario.File {
	name := "tree.yaml"
	if strings.HasPrefix(tree, "<") {
		name = "tree.xml"
	}
	dir := t.TempDir()
	NewWithT(t).Expect(os.WriteFile(filepath.Join(dir, name), []byte(tree), 0o600)).To(Succeed())
	file, err := scenario.Loader{}.LoadText(filepath.Join(dir, "a.scenario.yaml"), "tree: "+name+"\n"+rest)
	if err != nil {
		return nil
	}
	return file
}

var (
	nativeLeaf = regexp.MustCompile(`\{type: (action|condition), name: \w+\}`)
	xmlLeaf    = regexp.MustCompile(`<(Action|Condition) ID="\w+"/>`)
	nativeType = regexp.MustCompile(`type: (sequence|selector|reactiveSequence|reactiveSelector)\b`)
	xmlElement = regexp.MustCompile(`<(\w+)[^<>]* name="(n\d+)">`)
	aTime      = regexp.MustCompile(`\b[1-4]00\b`)
)

// editText wraps a leaf, swaps two, changes a time, or changes an inner node's type. Many such edits change nothing.
func editText(random *rand.Rand, a aim, tree string) string {
	leaf, wrappers := nativeLeaf, []string{"{type: sequence, children: [%s]}", "{type: succeed, child: %s}",
		"{type: timeout, ms: 300, child: %s}", "{type: invert, child: {type: invert, child: %s}}"}
	if a.isXML {
		leaf, wrappers = xmlLeaf, []string{"<Sequence>%s</Sequence>", "<ForceSuccess>%s</ForceSuccess>",
			`<Timeout msec="300">%s</Timeout>`, `<Repeat num_cycles="1">%s</Repeat>`,
			`<Fallback _skipIf="q">%s</Fallback>`}
	}
	wrap := func(text string) string { return fmt.Sprintf(wrappers[random.IntN(len(wrappers))], text) }
	switch random.IntN(5) {
	case 0:
		return replaceOne(random, tree, leaf, wrap)
	case 1:
		return swapTwo(random, tree, leaf)
	case 2:
		return replaceOne(random, tree, aTime, func(ms string) string { return ms[:1] + "50" })
	case 3:
		return wrapBranch(random, a, tree, wrap)
	default:
		return retype(random, a, tree)
	}
}

func replaceOne(random *rand.Rand, text string, pattern *regexp.Regexp, with func(string) string) string {
	spans := pattern.FindAllStringIndex(text, -1)
	if spans == nil {
		return text
	}
	span := spans[random.IntN(len(spans))]
	return text[:span[0]] + with(text[span[0]:span[1]]) + text[span[1]:]
}

func swapTwo(random *rand.Rand, text string, pattern *regexp.Regexp) string {
	spans := pattern.FindAllStringIndex(text, -1)
	if len(spans) < 2 {
		return text
	}
	at := random.IntN(len(spans) - 1)
	a, b := spans[at], spans[at+1]
	return text[:a[0]] + text[b[0]:b[1]] + text[a[1]:b[0]] + text[a[0]:a[1]] + text[b[1]:]
}

// someBranch returns where an inner node begins and ends, or 0 and 0.
func someBranch(random *rand.Rand, a aim, tree string) (from, to int) {
	opens, closes := regexp.MustCompile(`\{name: n`), regexp.MustCompile(`\{|\}`)
	if a.isXML {
		opens, closes = xmlElement, regexp.MustCompile(`<[^<>]*[^/]>`)
	}
	spans := opens.FindAllStringIndex(tree, -1)
	if spans == nil {
		return 0, 0
	}
	from = spans[random.IntN(len(spans))][0]
	depth := 0
	for _, span := range closes.FindAllStringIndex(tree[from:], -1) {
		depth++
		if token := tree[from+span[0]:]; token[0] == '}' || token[1] == '/' {
			depth -= 2
		}
		if depth == 0 {
			return from, from + span[1]
		}
	}
	return 0, 0
}

func wrapBranch(random *rand.Rand, a aim, tree string, wrap func(string) string) string {
	from, to := someBranch(random, a, tree)
	if to == 0 {
		return tree
	}
	return tree[:from] + wrap(tree[from:to]) + tree[to:]
}

func retype(random *rand.Rand, a aim, tree string) string {
	if !a.isXML {
		types := []string{"sequence", "selector", "reactiveSequence", "reactiveSelector"}
		anyType := func(string) string { return "type: " + types[random.IntN(len(types))] }
		return replaceOne(random, tree, nativeType, anyType)
	}
	from, to := someBranch(random, a, tree)
	if to == 0 {
		return tree
	}
	branch := tree[from:to]
	inside := branch[strings.Index(branch, ">")+1 : strings.LastIndex(branch, "<")]
	tags := []string{"Sequence", "ReactiveSequence", "SequenceWithMemory", "PipelineSequence",
		"AsyncFallback", "Fallback"}
	tag := tags[random.IntN(len(tags))]
	return tree[:from] + "<" + tag + ">" + inside + "</" + tag + ">" + tree[to:]
}

func checkPair(g Gomega, old, changed *scenario.File, seen *tally) {
	compare := func(without explore.Saving) explore.Comparison {
		options := explore.PairOptions{Work: 30_000, Memory: 1 << 20, Without: without}
		first, second := explore.Version{File: old}, explore.Version{File: changed}
		return explore.Compare(context.Background(), first, second, options)
	}
	reference := compare(noSaving)
	partsAt, triedUpTo := bruteForcePair(old, changed)
	for _, without := range []explore.Saving{noSaving, explore.Stubs, explore.Merging, 0} {
		result := compare(without)
		areDifferent := partsAt > 0 || reference.Parting != nil
		g.Expect(result.Same && areDifferent).To(BeFalse(), "a false proof, without %b", without)
		found := result.Parting
		if found == nil {
			continue
		}
		g.Expect(reference.Same).To(BeFalse(), "a false difference, without %b", without)
		g.Expect(found.Ticks).To(BeNumerically(">=", cmp.Or(partsAt, triedUpTo+1)), "without %b", without)
		for _, shortest := range []int{partsAt, shortestOf(reference)} {
			if found.Shortest && shortest > 0 {
				g.Expect(found.Ticks).To(Equal(shortest), "without %b", without)
			}
		}
	}
	if reference.Same {
		seen.proofs++
	} else if shortestOf(reference) > 1 {
		seen.late++
	}
}

func shortestOf(c explore.Comparison) int {
	if c.Parting == nil || !c.Parting.Shortest {
		return 0
	}
	return c.Parting.Ticks
}
