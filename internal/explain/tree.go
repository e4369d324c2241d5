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
	maxTreeLines    = 120 // a longer drawing loses its middle
	maxPortsWidth   = 60  // columns of an XML node's ports
	maxAlignedWidth = 56  // notes line up after the widest line, or after this many columns
	noteGap         = 3   // columns between a line and its note
)

// row is one line of a drawn tree.
type row struct {
	depth int
	text  string // the node's label and status
	note  string
}

func (r row) indented() string { return strings.Repeat("  ", r.depth) + r.text }

// Tree draws the trace, with the values behind each answer and the halts in order.
// In a large tree, neighbouring branches that were not touched share a line.
func (b *Beat) Tree() string {
	rows := b.rows(b.tree.IsLarge())
	if len(rows) == len(b.tree.Nodes) && len(rows) <= maxTreeLines {
		return draw(rows)
	}
	flags := "--full"
	if b.world.Ticks > 0 && !b.world.IsReset {
		flags += fmt.Sprintf(" --tick %d", b.world.Ticks)
	}
	return draw(rows) + "\n(rehearse trace " + flags + " draws every node)"
}

func draw(rows []row) string {
	lines := alignNotes(rows)
	if extra := len(lines) - maxTreeLines; extra > 0 {
		const kept = maxTreeLines / 2
		lines = slices.Replace(lines, kept, kept+extra, fmt.Sprintf("… %d more lines", extra))
	}
	return strings.Join(lines, "\n")
}

func (b *Beat) rows(folds bool) []row {
	isBusy := func(node int) bool { return !folds || b.Touched(node) }
	var rows []row
	for node := 0; node < len(b.tree.Nodes); {
		n := &b.tree.Nodes[node]
		next := row{depth: n.Depth, text: source.Printable(n.Label) + " " + b.Shown(node).String()}
		if branches, end := b.tree.IdleRun(node, isBusy); end-node > 1 {
			next.note = idleNote(len(branches)-1, end-node)
			node = end
		} else {
			next.note = b.note(node)
			node++
		}
		rows = append(rows, next)
	}
	return rows
}

// idleNote says what else a row stands for, given its later siblings and all its nodes.
func idleNote(siblings, nodes int) string {
	if siblings == 0 {
		return "and " + prose.Count(nodes-1, "node") + " below it"
	}
	return fmt.Sprintf("and %s: %d nodes not ticked", prose.Count(siblings, "later sibling"), nodes)
}

// alignNotes writes rows as lines, with their notes in one column.
func alignNotes(rows []row) []string {
	width := 0
	for _, r := range rows {
		width = max(width, uniseg.StringWidth(r.indented()))
	}
	width = min(width, maxAlignedWidth)

	lines := make([]string, len(rows))
	for i, r := range rows {
		lines[i] = r.indented()
		if r.note != "" {
			padding := max(0, width-uniseg.StringWidth(lines[i]))
			lines[i] += strings.Repeat(" ", padding+noteGap) + r.note
		}
	}
	return lines
}

// note is what a drawn tree says beside a node.
func (b *Beat) note(node int) string {
	var parts []string
	if b.Shown(node) != b.Statuses[node] {
		if b.world.Fault != nil {
			parts = append(parts, "the tick was cut short")
		} else {
			parts = append(parts, "still running, though not ticked")
		}
	}
	if evidence := b.evidence(node); evidence != "" {
		parts = append(parts, evidence)
	}
	n := &b.tree.Nodes[node]
	if b.tree.ShowsPorts && b.Touched(node) && b.hasMoreSettings(node) {
		parts = append(parts, Clip(n.Settings(), maxPortsWidth))
	}
	if b.wasHalted(node) {
		reason := haltReason(b.world, b.lastHalt(node), b.Title)
		parts = append(parts, fmt.Sprintf("halt %d: %s", b.Halt(node), reason))
	}
	return strings.Join(parts, "; ")
}

// hasMoreSettings reports whether a node has ports or code beyond the condition that its evidence quotes.
func (b *Beat) hasMoreSettings(node int) bool {
	n := &b.tree.Nodes[node]
	settings := len(n.Ports)
	for _, code := range n.Code {
		if !code.IsPort {
			settings++
		}
	}
	if _, isQuoted := b.decidedAt[node]; isQuoted {
		settings--
	}
	return settings > 0
}

// Clip shortens text to so many columns of a terminal.
func Clip(text string, columns int) string {
	if uniseg.StringWidth(text) <= columns {
		return text
	}
	var kept strings.Builder
	room := columns - 1 // the ellipsis takes one
	graphemes := uniseg.NewGraphemes(text)
	for graphemes.Next() && graphemes.Width() <= room {
		kept.WriteString(graphemes.Str())
		room -= graphemes.Width()
	}
	return kept.String() + "…"
}
