package sim

import (
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// Role is a role of the file, with the scripts that it has in this world.
type Role struct {
	*scenario.Role
	Scripting *scenario.Scripting

	scriptOf []int              // that of Scripting, one load nearer, as every call of a leaf reads it
	scripts  []*scenario.Script // those of Scripting, as Rescript has changed them
}

func newRoles(config Config) []*Role {
	roles := make([]*Role, len(config.File.Roles))
	for i, role := range config.File.Roles {
		scripting := config.Setup.Roles[i]
		roles[i] = &Role{
			Role:      role,
			Scripting: scripting,
			scriptOf:  scripting.ScriptOf,
			scripts:   slices.Clone(scripting.Scripts),
		}
	}
	return roles
}

// Script returns the script that answers for a node, or nil.
func (a *Agent) Script(node int) *scenario.Script { return a.Role.Script(node) }

// Script returns the script that answers for a node, or nil.
func (r *Role) Script(node int) *scenario.Script {
	if index := r.scriptOf[node]; index >= 0 {
		return r.scripts[index].For(r.Role, node)
	}
	return nil
}

// ScriptName returns the name of a node's script.
func (a *Agent) ScriptName(node int) string {
	scripting := a.Role.Scripting
	return scripting.ScriptNames[scripting.ScriptOf[node]]
}

// Rescript replaces a script. A list starts at its first item.
func (w *World) Rescript(r scenario.Rescript) {
	w.Roles[r.Role].scripts[r.Index] = r.Script
	for _, a := range w.Agents {
		if a.extra != nil && a.Role.Number == r.Role {
			a.extra.nextAnswer[r.Index] = 0
		}
	}
}

// makeMachines gives each agent its machine, one role at a time.
func (w *World) makeMachines() {
	hosts := make([][]shape.Host, len(w.Roles))
	for _, a := range w.Agents {
		hosts[a.Role.Number] = append(hosts[a.Role.Number], a)
	}
	for number, role := range w.Roles {
		w.currentRole = role
		program := role.Tree.Program
		if w.Programs != nil && w.Programs[number] != nil {
			program = w.Programs[number]
		}
		for i, machine := range program.Machines(hosts[number], w.File.Seed) {
			hosts[number][i].(*Agent).machine = machine
		}
	}
}
