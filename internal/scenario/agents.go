package scenario

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// Agents is the agents from one index up to another: one, all, or those of a [Group].
type Agents struct{ From, To int }

// Every means all agents.
var Every = Agents{From: 0, To: MaxAgents + 1}

// One means the agent with an index.
func One(index int) Agents { return Agents{From: index, To: index + 1} }

// Has reports whether the agent with an index is one of them.
func (a Agents) Has(index int) bool { return a.From <= index && index < a.To }

// Overlaps reports whether some agent is among both.
func (a Agents) Overlaps(other Agents) bool { return a.From < other.To && other.From < a.To }

// Count is how many they are. For Every it is more than any file has.
func (a Agents) Count() int { return a.To - a.From }

// Group is the agents of one entry under 'agents'.
type Group struct {
	Name string // "" if the agents are only counted
	Agents
	Role *Role

	pos        source.Pos
	keys       keyValues // nil unless the entry is a map
	isNumbered bool      // it has a count, so its agents have its name and a number
	isNameless bool      // it is a map that lacks a 'name'
}

// GroupOf returns the group of the agent with an index.
func (f *File) GroupOf(agent int) *Group {
	after, _ := slices.BinarySearchFunc(f.Groups, agent+1, func(g *Group, from int) int { return g.From - from })
	return f.Groups[after-1]
}

// RoleOf returns the role of the agent with an index.
func (f *File) RoleOf(agent int) *Role { return f.GroupOf(agent).Role }

// AllGroups returns the agents of each group.
func (f *File) AllGroups() []Agents {
	groups := make([]Agents, len(f.Groups))
	for i, g := range f.Groups {
		groups[i] = g.Agents
	}
	return groups
}

// Sample lists some agents to show, in order, up to a limit. It takes one of each group before a second of any.
func Sample(groups []Agents, limit int) []int {
	var agents []int
	for nth := range limit {
		for _, g := range groups {
			if nth < g.Count() && len(agents) < limit {
				agents = append(agents, g.From+nth)
			}
		}
	}
	slices.Sort(agents)
	return agents
}

// readAgents reads a count or a list of entries. With neither, there is one agent.
func (l *loader) readAgents(v *doc.Value) {
	switch {
	case v == nil:
		l.addCounted(1)
	case v.LooksNumeric():
		l.addCounted(l.Whole(v, 1, MaxAgents))
	default:
		l.readGroups(v)
	}
}

func (l *loader) addCounted(count int) {
	l.addGroup(&Group{isNumbered: true}, count)
}

func (l *loader) readGroups(v *doc.Value) {
	l.warnIfGrouped(v)
	for _, item := range v.Each() {
		l.readGroup(item)
	}
	if len(l.file.Agents) == 0 {
		l.errs.Addf(v.Pos, "there must be at least one agent")
		l.addCounted(1)
	}
	for _, g := range l.file.Groups {
		if _, isTaken := l.numberedAgent(g.Name); isTaken {
			l.errs.Addf(g.pos, "there are two agents named '%s'", source.Printable(g.Name))
		}
	}
}

// readGroup reads a name, or a map with one.
func (l *loader) readGroup(v *doc.Value) {
	g := &Group{pos: v.Pos}
	name := v
	if v.Kind == doc.Map {
		var keysOK bool
		g.keys, keysOK = l.readKeys(v, "an agent", agentKeys)
		name = g.keys["name"]
		if name == nil && keysOK {
			l.errs.Addf(v.Pos, "an agent needs a 'name'")
		}
	}
	if name == nil {
		g.isNameless = true
		name = doc.String("?") // so that the rest of the file can still be checked
	}
	g.Name = l.Name(name, "an agent's name")
	if l.groups[g.Name] != nil && name.Pos.File != nil {
		l.errs.Addf(name.Pos, "there are two agents named %s", name.Describe())
	}
	count := 1
	if given := g.keys["count"]; given != nil {
		g.isNumbered = true
		count = l.Whole(given, 1, MaxAgents)
	}
	if len(l.file.Agents)+count > MaxAgents {
		l.errs.Addf(v.Pos, "this takes the agents over the limit of %d", MaxAgents)
		return
	}
	l.addGroup(g, count)
}

func (l *loader) addGroup(g *Group, count int) {
	f := l.file
	g.Agents = Agents{From: len(f.Agents), To: len(f.Agents) + count}
	f.Groups = append(f.Groups, g)
	l.groups[g.Name] = g
	f.Agents = slices.Grow(f.Agents, count)
	for nth := range count {
		f.Agents = append(f.Agents, g.nameOf(nth))
	}
}

// nameOf is the name of the group's nth agent.
func (g *Group) nameOf(nth int) string {
	switch {
	case !g.isNumbered:
		return g.Name
	case g.Name == "":
		return strconv.Itoa(nth)
	}
	return g.Name + "_" + strconv.Itoa(nth)
}

// numberedAgent finds an agent such as "3" or "grunt_3". Those are in no map, as there may be a million of them.
func (l *loader) numberedAgent(name string) (index int, found bool) {
	underscore := strings.LastIndexByte(name, '_')
	g := l.groups[name[:max(0, underscore)]]
	nth, err := strconv.Atoi(name[underscore+1:])
	if g == nil || err != nil || nth < 0 || nth >= g.Count() || g.nameOf(nth) != name {
		return 0, false
	}
	return g.From + nth, true
}

// lookUpAgents returns the agent with a name, or the agents of the group with it.
func (l *loader) lookUpAgents(name string) (agents Agents, found bool) {
	if index, found := l.numberedAgent(name); found {
		return One(index), true
	}
	if g := l.groups[name]; g != nil && name != "" {
		return g.Agents, true
	}
	return Every, false
}

// findAgents is lookUpAgents, with an error that suggests a name.
func (l *loader) findAgents(name string) (Agents, error) {
	if agents, found := l.lookUpAgents(name); found {
		return agents, nil
	}
	hint := ""
	if !l.errs.Full() {
		const mostToCompare = 2000
		hint = source.Suggest(name, l.file.Agents[:min(len(l.file.Agents), mostToCompare)])
	}
	return Every, fmt.Errorf("no agent '%s'%s", source.Brief(name), hint)
}

// findAgent is an expr.Scope's Agent.
func (l *loader) findAgent(name string) (int, error) {
	agents, err := l.findAgents(name)
	if err == nil && agents.Count() > 1 {
		const text = "'%s' is %d agents; name one, such as %s, or range over all with count, any, all or sum"
		return 0, fmt.Errorf(text, name, agents.Count(), l.file.Agents[agents.From])
	}
	return agents.From, err
}

// agentsNamed is findAgents, and reports its error.
func (l *loader) agentsNamed(name string, pos source.Pos) Agents {
	agents, err := l.findAgents(name)
	l.errs.Add(pos, err)
	return agents
}

func (l *loader) agentsOrEvery(v *doc.Value) Agents {
	if v == nil {
		return Every
	}
	return l.agentsNamed(l.Name(v, "an agent's name"), v.Pos)
}

// NameOf is how a file names some agents, other than Every.
func (f *File) NameOf(agents Agents) string {
	if agents.Count() > 1 {
		return f.GroupOf(agents.From).Name
	}
	return f.Agents[agents.From]
}
