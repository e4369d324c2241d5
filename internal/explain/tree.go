package explain

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"

	"github.com/rehearse/rehearse/internal/prose"
	"github.com/rehearse/rehearse/internal/source"
)

const (
	wholeTree    = 40  // a tree of more nodes is shown without the branches that were left alone
	mostLines    = 120 // of any tree
	mostSettings = 60  // columns of an XML node's ports
	notesAt      = 56  // the furthest column at which notes line up
)

// Tree draws the trace, with the values behind each answer and the halts in order.
func (b *Beat) Tree() string {
	var lines, notes []string
	width := 0
	for i := 0; i < len(b.tree.Nodes); i++ {
		n := &b.tree.Nodes[i]
		line, note := strings.Repeat("  ", n.Depth)+source.Printable(n.Label)+" "+b.Shown(i).String(), b.note(i)
		if len(b.tree.Nodes) > wholeTree && len(n.Children) > 0 && !b.Touched(i) {
			note = fmt.Sprintf("and %s below it", prose.Count(n.End-i-1, "node"))
			i = n.End - 1
		}
		lines, notes = append(lines, line), append(notes, note)
		width = min(max(width, uniseg.StringWidth(line)), notesAt)
	}
	for i, note := range notes {
		if note != "" {
			lines[i] += strings.Repeat(" ", max(0, width-uniseg.StringWidth(lines[i]))+3) + note
		}
	}
	if extra := len(lines) - mostLines; extra > 0 {
		lines = slices.Replace(lines, mostLines/2, mostLines/2+extra, fmt.Sprintf("… %d more lines", extra))
	}
	return strings.Join(lines, "\n")
}

func (b *Beat) note(node int) string {
	var parts []string
	switch {
	case b.Shown(node) == b.Statuses[node]:
	case b.world.Fault != nil:
		parts = append(parts, "the tick was cut short")
	default:
		parts = append(parts, "still running, though not ticked")
	}
	if basis := b.evidence(node); basis != "" {
		parts = append(parts, basis)
	}
	if n := &b.tree.Nodes[node]; b.tree.ShowsPorts && len(n.Ports) > 0 && b.Touched(node) {
		parts = append(parts, Clip(n.Settings(), mostSettings))
	}
	if place := b.Halt(node); place > 0 {
		parts = append(parts, fmt.Sprintf("halt %d: %s", place, haltReason(b.Halts[place-1], b.Title)))
	}
	return strings.Join(parts, "; ")
}

// Clip shortens text to so many columns of a terminal.
func Clip(text string, columns int) string {
	if uniseg.StringWidth(text) <= columns {
		return text
	}
	var kept strings.Builder
	for graphemes := uniseg.NewGraphemes(text); graphemes.Next(); kept.WriteString(graphemes.Str()) {
		if columns -= graphemes.Width(); columns < 1 {
			break
		}
	}
	return kept.String() + "…"
}
