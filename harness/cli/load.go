package cli

import (
	"fmt"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/source"
)

// howToBindCode is the advice for a file that this command cannot run without the user's Go code.
const howToBindCode = "run this command with your binding, through cli.Test in a Go test or cli.Main in a program"

// loadWithTree loads a file and prints its warnings. It refuses a file whose tree only Go code can build.
func (p *program) loadWithTree(load func(string) (*scenario.File, error), path string) (*scenario.File, error) {
	file, err := load(path)
	if err == nil && file.NeedsGo {
		err = fmt.Errorf("%s needs Go code; %s", path, howToBindCode)
	}
	p.printWarnings(file.LoadWarnings())
	return file, err
}

// groupsNamed returns the agent or the group that --agent names, or every group if the name is "".
func groupsNamed(file *scenario.File, name string) ([]scenario.Agents, error) {
	if name == "" {
		return file.AllGroups(), nil
	}
	if index := slices.Index(file.Agents, name); index >= 0 {
		return []scenario.Agents{scenario.One(index)}, nil
	}
	if at := slices.IndexFunc(file.Groups, func(g *scenario.Group) bool { return g.Name == name }); at >= 0 {
		return []scenario.Agents{file.Groups[at].Agents}, nil
	}
	return nil, fmt.Errorf("no agent '%s'%s", name, source.Suggest(name, file.Agents))
}
