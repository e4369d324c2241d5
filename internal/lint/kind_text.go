package lint

import (
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// kindOfText judges a file by how it starts, in whatever encoding and however broken it is.
func kindOfText(path string, start []byte) fileKind {
	// Only ASCII counts, which is also what remains of UTF-16 and UTF-32 without their zero bytes.
	text := string(slices.DeleteFunc(start, func(b byte) bool { return b == 0 || b > '~' }))
	switch {
	case hasExtension(path, []string{".tree"}) && strings.TrimSpace(text) == "":
		return treeFile
	case hasExtension(path, xmlExtensions) && strings.HasPrefix(strings.TrimSpace(text), "<"):
		return kindOfXML(text)
	case hasExtension(path, xmlExtensions) && xmlTree.MatchString(text):
		return treeFile
	}
	return kindOfBrokenMap(text)
}

var (
	xmlAside   = regexp.MustCompile(`(?s)<!--.*?-->|<!\[CDATA\[.*?]]>`)
	xmlTree    = regexp.MustCompile(`<BehaviorTree\b`)
	xmlRoot    = regexp.MustCompile(`<root\s[^>]*(BTCPP_format|main_tree_to_execute)`)
	xmlMain    = regexp.MustCompile(`<root\s[^>]*main_tree_to_execute`)
	xmlInclude = regexp.MustCompile(`<include\b`)
)

// kindOfXML passes over a palette of models, and a project that only lists other files.
func kindOfXML(text string) fileKind {
	text = xmlAside.ReplaceAllString(text, "")
	var isTree bool
	switch {
	case xmlTree.MatchString(text):
		isTree = true
	case xmlInclude.MatchString(text):
		isTree = xmlMain.MatchString(text)
	default:
		isTree = xmlRoot.MatchString(text) && !strings.Contains(text, "<TreeNodesModel")
	}
	if isTree {
		return treeFile
	}
	return otherFile
}

var (
	// preamble is what may come before the first key: comments, a Markdown fence, a directive and "---".
	preamble = regexp.MustCompile("^(?:\\s|(?:#|//|%|```|---).*|/\\*(?s:.*?)\\*/|\\{)*")
	firstKey = regexp.MustCompile(`^["']?([$\w-]+)`)
	anyKey   = regexp.MustCompile(`([\w-]+)["']?\s*:`)
	anyType  = regexp.MustCompile(`(?i)(?:^|[^\w-])type["']?\s*:?\s*["']?([\w-]+)`)
)

// kindOfBrokenMap looks for the words of a tree or a scenario file. Other files may use one of
// those words by chance, so a file must also begin as ours do, or else have many of them.
func kindOfBrokenMap(text string) fileKind {
	text = text[len(preamble.FindString(text)):]
	first := foldedMatches(firstKey, text)
	keys := foldedMatches(anyKey, text)
	nodes := countAmong(foldedMatches(anyType, text), builtInTypes...)
	switch {
	case countAmong(first, "tree", "go")+countAmong(first, scenarioKeys...) > 0 &&
		countAmong(keys, "tree") > 0 && countAmong(keys, scenarioKeys...) > 0:
		return scenarioFile
	case countAmong(first, nodeKeys...) > 0 && nodes > 0 && beginsAsNode(keys),
		countAmong(keys, "child", "children") > 0 && nodes > 1:
		return treeFile
	}
	return otherFile
}

// beginsAsNode reports whether only a node's keys come before the first type.
func beginsAsNode(keys []string) bool {
	before := keys[:max(0, slices.Index(keys, "type"))]
	return countAmong(before, nodeKeys...) == len(before)
}

// foldedMatches returns the pattern's first group wherever it matches.
func foldedMatches(pattern *regexp.Regexp, text string) []string {
	var words []string
	for _, match := range pattern.FindAllStringSubmatch(text, -1) {
		words = append(words, source.Fold(match[1]))
	}
	return words
}

func countAmong(words []string, among ...string) int {
	count := 0
	for _, word := range words {
		if slices.Contains(among, word) {
			count++
		}
	}
	return count
}
