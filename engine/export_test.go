package engine

import "slices"

// Kind is a row of the kinds table, for the tests outside this package.
type Kind struct {
	Name                    string   // "" for the custom kind
	Keys                    []string // its own: not the children's, nor those common to all kinds, nor ports
	HasChild, HasChildren   bool
	IsSubtree, IsCustomKind bool
}

// isPortsKey finds the one key that is not in the fingerprint. It is tested in ports_test.go.
func isPortsKey(key string) bool { return key == portsKey }

func Kinds() []Kind {
	var rows []Kind
	for k, row := range kinds {
		rows = append(rows, Kind{
			Name:         row.name,
			Keys:         slices.DeleteFunc(slices.Concat(row.required, row.optional), isPortsKey),
			HasChild:     row.children == oneChild,
			HasChildren:  row.children == manyChildren,
			IsSubtree:    kind(k) == kindSubtree,
			IsCustomKind: kind(k) == kindCustom,
		})
	}
	return rows
}
