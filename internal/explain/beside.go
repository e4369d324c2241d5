package explain

import (
	"fmt"
	"strings"

	"github.com/rehearse/rehearse/internal/prose"
)

// StateBeside is like [State], but folds the branches of a large tree that went the same way in another tree.
func (b *Beat) StateBeside(other *Beat) string {
	rows := b.rows(b.tree.IsLarge())
	if b.tree.IsLarge() {
		rows = foldAlike(rows, other.rows(true))
	}
	return b.withVars(draw(rows))
}

// foldAlike puts one row in place of neighbouring branches that the others have too, if that saves a few rows.
func foldAlike(rows, others []row) []row {
	const fewestRows = 3
	isInOthers := map[string]bool{}
	for at := range others {
		isInOthers[branchText(others[at:endOfBranch(others, at)])] = true
	}
	folded := []row{rows[0]}
	for at := 1; at < len(rows); {
		end, branches := at, 0
		for end < len(rows) && rows[end].depth == rows[at].depth {
			next := endOfBranch(rows, end)
			if !isInOthers[branchText(rows[end:next])] {
				break
			}
			end = next
			branches++
		}
		if end-at < fewestRows {
			folded = append(folded, rows[at])
			at++
			continue
		}
		folded = append(folded, rowOfAlike(rows[at], branches))
		at = end
	}
	return folded
}

func rowOfAlike(first row, branches int) row {
	first.note = "alike in both"
	if branches > 1 {
		first.note = "and " + prose.Count(branches-1, "later sibling") + ": alike in both"
	}
	return first
}

func endOfBranch(rows []row, at int) int {
	end := at + 1
	for end < len(rows) && rows[end].depth > rows[at].depth {
		end++
	}
	return end
}

// branchText is the same for a branch at any depth.
func branchText(branch []row) string {
	var text strings.Builder
	for _, r := range branch {
		fmt.Fprintf(&text, "%d %s %s\n", r.depth-branch[0].depth, r.text, r.note)
	}
	return text.String()
}
