package harness

import (
	"slices"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/source"
)

// separateSlugs gives separate goldens to those of a file's scenarios that would share one.
//
// A golden is named by the slug of its scenario's name, and names that differ only in combining marks have the same
// slug. Each scenario therefore also has a distinct path to fall back on. No stored golden moves: one at a distinct
// path belongs to that scenario, and one at the slug's path belongs to one of the others.
func (c *config) separateSlugs(f *File) {
	users := goldenUsers(f)
	bySlug := map[string][]goldenUser{}
	for _, user := range users {
		bySlug[user.Golden] = append(bySlug[user.Golden], user)
	}
	for _, user := range users {
		path := user.Golden
		if alike, pending := bySlug[path]; pending {
			delete(bySlug, path) // each group is assigned once
			c.assignGoldens(path, alike)
		}
	}
}

// assignGoldens leaves the slug's path to the scenario that owns it, and gives the others their distinct paths.
func (c *config) assignGoldens(path string, alike []goldenUser) {
	owners := slices.DeleteFunc(slices.Clone(alike), func(user goldenUser) bool {
		return c.exists(user.distinctPath())
	})
	switch {
	case len(alike) > 1 && !c.exists(path): // nothing is stored there, so all of them can move
		owners = nil
	case len(owners) > 1 && !owners[0].File.NeedsGo:
		owners = c.ownersByText(path, owners)
	}
	for _, user := range alike {
		if !slices.Contains(owners, user) {
			user.Golden = user.distinctPath()
		}
	}
}

// ownersByText picks the scenarios whose runs match a golden, since a golden does not name its scenario.
// Several may be compared with one golden. In an update only the first keeps it, and the others get their own.
func (c *config) ownersByText(path string, candidates []goldenUser) []goldenUser {
	stored, err := c.Disk.ReadFile(path)
	if err != nil {
		candidates[0].refuse(c.Disk.Explain(path, err))
		return nil
	}
	owners := slices.DeleteFunc(slices.Clone(candidates), func(user goldenUser) bool {
		return golden.Diff(string(stored), user.transcript()) != ""
	})
	if len(owners) == 0 {
		for _, user := range candidates {
			user.refuse(source.Errorf(user.Pos,
				"cannot tell whose golden %s is, as no run matches it; if it belongs to '%s', rename it to %s",
				path, source.Printable(user.Name), user.distinctPath()))
		}
		return nil
	}
	if c.writesGoldens() {
		return owners[:1]
	}
	return owners
}
