package btcpp

import (
	"regexp"
	"strings"

	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/source"
)

var (
	xmlAside   = regexp.MustCompile(`(?s)<!--.*?-->|<!\[CDATA\[.*?]]>`)
	xmlTree    = regexp.MustCompile(`<BehaviorTree\b`)
	xmlRoot    = regexp.MustCompile(`<root\s[^>]*(BTCPP_format|main_tree_to_execute)`)
	xmlMain    = regexp.MustCompile(`<root\s[^>]*main_tree_to_execute`)
	xmlInclude = regexp.MustCompile(`<include\b`)
)

// recognises passes over a palette of models, and a project that only lists other files.
func recognises(c format.Candidate) bool {
	if !source.HasExtension(c.Path, extensions...) {
		return false
	}
	if c.Map == nil && strings.TrimSpace(c.Start) == "" {
		return source.HasExtension(c.Path, ".tree") // only that extension means nothing else
	}
	if !c.IsMarkup() {
		return xmlTree.MatchString(c.Start)
	}
	text := xmlAside.ReplaceAllString(c.Start, "")
	switch {
	case xmlTree.MatchString(text):
		return true
	case xmlInclude.MatchString(text):
		return xmlMain.MatchString(text)
	}
	return xmlRoot.MatchString(text) && !strings.Contains(text, "<TreeNodesModel")
}
