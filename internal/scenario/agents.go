package scenario

import (
	"strconv"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

// readAgents reads a count or a list of names. With neither, there is one agent.
func (l *loader) readAgents(v *doc.Value) {
	switch {
	case v == nil:
		l.file.Agents = numberedAgents(1)
	case v.LooksNumeric():
		l.file.Agents = numberedAgents(l.Whole(v, 1, MaxAgents))
	default:
		l.readAgentNames(v)
	}
}

func numberedAgents(count int) []string {
	names := make([]string, count)
	for i := range names {
		names[i] = strconv.Itoa(i)
	}
	return names
}

func (l *loader) readAgentNames(v *doc.Value) {
	l.warnIfGrouped(v)
	for _, item := range v.Each() {
		name := l.Name(item, "an agent's name")
		if _, taken := l.agents[name]; taken {
			l.errs.Addf(item.Pos, "there are two agents named %s", item.Describe())
		}
		l.addAgent(name)
	}
	if len(l.file.Agents) == 0 {
		l.errs.Addf(v.Pos, "there must be at least one agent")
		l.addAgent("0")
	}
}

func (l *loader) addAgent(name string) {
	l.agents[name] = len(l.file.Agents)
	l.file.Agents = append(l.file.Agents, name)
}

// agent returns the index of the agent with a name.
func (l *loader) agent(name string, pos source.Pos) int {
	names := l.file.Agents
	// Numbered agents are not in l.agents, as there may be a million of them.
	number, err := strconv.Atoi(name)
	if err == nil && number >= 0 && number < len(names) && names[number] == name {
		return number
	}
	index, known := l.agents[name]
	if !known {
		l.errs.Unknownf(pos, name, func() []string { return names }, "no agent '%s'", source.Brief(name))
	}
	return index
}

func (l *loader) agentOrEvery(v *doc.Value) int {
	if v == nil {
		return Every
	}
	return l.agent(l.Name(v, "an agent's name"), v.Pos)
}
