package harness

import (
	"slices"

	"github.com/rehearse/rehearse/golden"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// separateSlugs finds a golden for each of a file's scenarios whose names differ only in combining marks, and so
// have one slug. No stored golden moves: one at a scenario's distinct path is that scenario's, and one at the slug's
// own path belongs to one of the rest.
func (c *config) separateSlugs(f *File) {
	users := goldenUsers(f)
	bySlug := map[string][]goldenUser{}
	for _, user := range users {
		bySlug[user.Golden] = append(bySlug[user.Golden], user)
	}
	for _, user := range users {
		path := user.Golden
		if alike, pending := bySlug[path]; pending {
			delete(bySlug, path)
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
	case len(alike) > 1 && !c.exists(path):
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

// ownersByText picks the scenarios whose runs match a golden, as its text names no scenario.
// Several may be compared with it, but an update gives all but the first a copy of their own.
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
	if c.update && c.Disk.FS == nil {
		return owners[:1]
	}
	return owners
}

func (u goldenUser) distinctPath() string {
	return scenario.DistinctGoldenPath(u.File.Disk, u.File.Path, u.Name)
}

func (c *config) exists(path string) bool {
	_, err := c.Disk.Stat(path)
	return err == nil
}
