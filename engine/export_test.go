package engine

import "slices"

// Kind is a row of the kinds table, for the tests outside this package.
type Kind struct {
	Name                    string   // "" for the custom kind
	Keys                    []string // its own: not the children's, nor those common to all kinds
	HasChild, HasChildren   bool
	IsSubtree, IsCustomKind bool
}

func Kinds() []Kind {
	var rows []Kind
	for k, row := range kinds {
		rows = append(rows, Kind{
			Name:         row.name,
			Keys:         slices.Concat(row.required, row.optional),
			HasChild:     row.children == oneChild,
			HasChildren:  row.children == manyChildren,
			IsSubtree:    kind(k) == kindSubtree,
			IsCustomKind: kind(k) == kindCustom,
		})
	}
	return rows
}
