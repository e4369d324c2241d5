package diff

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/explore"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// checkout is one side's tree, and the files that belong with it.
type checkout struct {
	*scenario.Role
	// top and otherTop are where the paths of the two trees part. One may lie inside the other.
	top, otherTop string
}

// adviseOnIncludes says why the files that were read may not be those of the real trees, or returns nil.
func (p *Pair) adviseOnIncludes() *explore.Advice {
	for _, roles := range p.rolesAsGiven() {
		oldTop, newTop := topsOf(roles[0].TreePath, roles[1].TreePath)
		old := checkout{Role: roles[0], top: oldTop, otherTop: newTop}
		changed := checkout{Role: roles[1], top: newTop, otherTop: oldTop}
		if advice := p.adviseOnCheckouts(old, changed); advice != nil {
			return advice
		}
	}
	return nil
}

// rolesAsGiven lists each pair of roles that some agent has.
// For bare trees it passes over their worlds, which name the files that were found as if the user had.
func (p *Pair) rolesAsGiven() (pairs [][2]*scenario.Role) {
	if p.bare != nil {
		return [][2]*scenario.Role{{p.bare[0].BareRole(), p.bare[1].BareRole()}}
	}
	isListed := map[[2]*scenario.Role]bool{}
	for agent := range p.Old.Agents {
		roles := [2]*scenario.Role{p.Old.RoleOf(agent), p.New.RoleOf(agent)}
		if !isListed[roles] {
			isListed[roles] = true
			pairs = append(pairs, roles)
		}
	}
	return pairs
}

func (p *Pair) adviseOnCheckouts(old, changed checkout) *explore.Advice {
	for _, c := range []checkout{old, changed} {
		if at := slices.IndexFunc(c.Includes.Sought, c.isOthers); at >= 0 {
			const cause = "%s takes %s, which belongs with the other tree"
			return &explore.Advice{
				Cause:  fmt.Sprintf(cause, c.TreePath, c.Includes.Sought[at]),
				Change: "give each tree a whole checkout, apart from the other, or include the file by a relative path",
			}
		}
	}
	switch {
	case !slices.Equal(old.missing(), changed.missing()):
		return &explore.Advice{
			Cause:  "one tree includes a file that cannot be found, and the other does not include that file",
			Change: "put each tree in a checkout that has its includes",
		}
	case !slices.Equal(old.rivalTexts(p.loader.Disk), changed.rivalTexts(p.loader.Disk)):
		return &explore.Advice{
			Cause:  "several files have a subtree, and those that were not taken are not the same for both trees",
			Change: "name the right file in an <include>, or under 'include' in a scenario file for each",
		}
	}
	return nil
}

func (c checkout) missing() []string { return slices.Sorted(slices.Values(c.Includes.Missing)) }

// rivalTexts has the texts of the side's own files that lost a guess, each once and in order.
func (c checkout) rivalTexts(disk source.Disk) (texts []string) {
	for _, file := range c.Includes.Rivals {
		if !c.isOthers(file) {
			data, _ := disk.ReadFile(file) // it has been read once already
			texts = append(texts, string(data))
		}
	}
	slices.Sort(texts)
	return slices.Compact(texts)
}

// isOthers reports whether a file lies in the other side's checkout, and not in this one's within that.
func (c checkout) isOthers(file string) bool {
	if c.top == c.otherTop || !isWithin(file, c.otherTop) {
		return false
	}
	return !isWithin(file, c.top) || isWithin(c.otherTop, c.top)
}

func isWithin(path, top string) bool {
	const separator = string(filepath.Separator)
	return strings.HasPrefix(source.Absolute(path)+separator, strings.TrimSuffix(top, separator)+separator)
}

// topsOf drops what the folders of two trees end in alike, so base/bt/a.xml and bt/a.xml give base and ".".
// Of two trees in one folder, each has only its own file. It gives "" for both unless both have files.
func topsOf(old, changed string) (oldTop, newTop string) {
	if old == "" || changed == "" {
		return "", ""
	}
	old = source.Absolute(old)
	changed = source.Absolute(changed)
	oldTop = filepath.Dir(old)
	newTop = filepath.Dir(changed)
	if oldTop == newTop {
		return old, changed
	}
	for filepath.Base(oldTop) == filepath.Base(newTop) && filepath.Dir(oldTop) != oldTop {
		oldTop = filepath.Dir(oldTop)
		newTop = filepath.Dir(newTop)
	}
	return oldTop, newTop
}
