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
		if wiring != nil {
			text.WriteString(wiring[i])
		} else {
			fmt.Fprintf(&text, "%q %q", source.Fold(n.Type), n.Ports)
		}
		texts[i] = text.String()
	}
	return texts
}

// CallName is what the world knows a leaf or a cleanup by. A node of a declared type
// goes by its label, as it does with Go code bound, so that both runs can share their checks.
func (n *Node) CallName() string {
	if n.Declared {
		return n.Label
	}
	return n.ID
}
