package shape

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/source"
)

// Wired is a program whose nodes depend on more than a [Node] shows.
type Wired interface {
	// Wiring has a text for each node that stands for its ports and scripts, with the entries that their keys lead to.
	Wiring() []string
}

// Likenesses has a text for each node, which leaves out its name and its children.
// Two nodes with one text act alike, given children and scripts that do.
func (t *Tree) Likenesses() []string {
	var wiring []string
	if wired, is := t.Program.(Wired); is {
		wiring = wired.Wiring()
	}
	texts := make([]string, len(t.Nodes))
	for i := range t.Nodes {
		n := &t.Nodes[i]
		var text strings.Builder
		fmt.Fprintf(&text, "%d %t %t %v ", n.Kind, n.Reactive, n.Instant, n.Weights)
		if n.Scripted() {
			fmt.Fprintf(&text, "%q ", n.CallName())
		}
		if n.HasOwnRule { // its builder can read its name
			fmt.Fprintf(&text, "%q ", n.Name)
		}
		if wiring != nil {
			text.WriteString(wiring[i])
		} else {
			fmt.Fprintf(&text, "%q %q %q %q", n.ruleName(), n.ActsAs, n.Ports, n.Assumed)
		}
		texts[i] = text.String()
	}
	return texts
}

// ruleName keeps the spelling of a type of the user's own, since two of those may differ only in that.
func (n *Node) ruleName() string {
	if n.Declared || n.HasOwnRule {
		return n.Type
	}
	return source.Fold(n.Type)
}

// CallType is the type of a leaf of the user's own type that goes by another name, and otherwise "".
func (n *Node) CallType() string {
	if n.IsLeaf() && (n.Declared || n.HasOwnRule) && n.Type != n.CallName() {
		return n.Type
	}
	return ""
}

// CallName is what the world knows a leaf or a cleanup by. A leaf of a declared type
// goes by its label, as it does with Go code bound, so that both runs can share their checks.
func (n *Node) CallName() string {
	if n.Declared && n.Kind != Finally {
		return n.Label
	}
	return n.ID
}
