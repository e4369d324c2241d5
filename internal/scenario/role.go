package scenario

import (
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Role is a tree and its scripts, which some of a file's agents share.
// A node's index means something only together with a role.
type Role struct {
	Number int    // its index in File.Roles
	Name   string // that of its first group
	// TreePath is the file of its tree, or "" if the tree has none of its own.
	TreePath string
	Format   *format.Format
	format.Loaded

	entries map[*expr.Var]*shape.Entry
	types   *doc.Value // the 'types' that its tree was read with, or nil
}

// Entry returns what the tree does with the blackboard entry that a variable stands for, or nil if it mentions none.
func (r *Role) Entry(v *expr.Var) *shape.Entry { return r.entries[v] }

// HasOnBoard reports whether a variable stands for an entry of this tree's blackboard.
func (r *Role) HasOnBoard(v *expr.Var) bool {
	board := r.Tree.Blackboard
	return v.OnBoard && board != nil && (board.ComputesKeys || r.entries[v] != nil)
}

// Writes reports whether the tree's own nodes may change a variable.
func (r *Role) Writes(v *expr.Var) bool {
	if entry := r.Entry(v); entry != nil {
		return entry.Written
	}
	for _, read := range r.Tree.Reads {
		if read.Writes && read.Variable == v.Name {
			return true
		}
	}
	return r.HasOnBoard(v) // the tree works out its keys as it runs
}

// TreeWrites reports whether the nodes of any tree may change a variable.
func (f *File) TreeWrites(v *expr.Var) bool {
	return slices.ContainsFunc(f.Roles, func(r *Role) bool { return r.Writes(v) })
}

// Plays reports whether one of some agents has a role.
func (f *File) Plays(role *Role, agents Agents) bool {
	return agents == Every || f.RoleOf(agents.From) == role // any other Agents lie within one group
}

// AnyTree reports whether the tree of some role passes a test.
func (f *File) AnyTree(test func(*shape.Tree) bool) bool {
	return slices.ContainsFunc(f.Roles, func(r *Role) bool { return r.Tree != nil && test(r.Tree) })
}

// VarsOf lists the variables that matter to a role's agents. It leaves out the entries that only other trees have.
func (f *File) VarsOf(role *Role) []*expr.Var {
	if len(f.Roles) == 1 {
		return f.Vars
	}
	return slices.DeleteFunc(slices.Clone(f.Vars), func(v *expr.Var) bool {
		return v.Undeclared && !role.HasOnBoard(v) && !f.Assigned[v]
	})
}

// Find returns the nodes that a user means by a name, in each tree. It is an error only if no tree has one.
func (f *File) Find(name string) (expr.Nodes, error) { return f.inAnyTree(name, (*shape.Tree).Find) }

// inAnyTree looks for a name in each tree. If all give an error, it returns that of the likeliest.
func (f *File) inAnyTree(name string, find func(*shape.Tree, string) ([]int, error)) (expr.Nodes, error) {
	nodes := make(expr.Nodes, len(f.Roles))
	errs := make([]error, len(f.Roles))
	for i, role := range f.Roles {
		nodes[i], errs[i] = find(role.Tree, name)
	}
	if slices.ContainsFunc(errs, isNil) {
		return nodes, nil
	}
	return nodes, errs[f.likeliestRole(name)]
}

// likeliestRole is the first role whose tree has a name or a near one, or else the first of all.
func (f *File) likeliestRole(name string) int {
	if len(f.Roles) == 1 {
		return 0
	}
	return max(0, slices.IndexFunc(f.Roles, func(r *Role) bool { return r.Tree.HasNameNear(name) }))
}

// roleLoader is what a load knows of one role.
type roleLoader struct {
	*loader
	*Role
	agentKeys keyValues // those of its group; nil for the role of the agents that have no tree or scripts of their own

	scripts      scriptsByName           // the file's, with the agent's own in their place
	scriptable   map[string][]int        // by a name that a script may have: the nodes it could answer for
	filtered     map[*leafFilter][]int   // the leaves that each filter means
	ties         map[[2]*leafFilter]bool // those that have been reported
	forceTargets map[string][]int        // what [ForceTargets] has returned, by name
}

// makeRoles gives a role to each group that has a tree or scripts of its own, and one more to all the others.
func (l *loader) makeRoles(top keyValues) {
	var common *Role
	for _, g := range l.file.Groups {
		hasGoTree := top["tree"] == nil && l.code().HasTreeNamed(g.Name)
		hasOwn := hasGoTree || len(g.keys.given(roleKeys...)) > 0
		switch {
		case hasOwn && len(l.roles) >= MaxRoles:
			l.errs.Addf(g.pos, "the agents with their own trees or scripts are over the limit of %d; "+
				"give one of them a 'count'", MaxRoles)
			g.Role = l.file.Roles[0]
		case hasOwn:
			g.Role = l.addRole(g.Name, orEmpty(g.keys)).Role
		case common == nil:
			common = l.addRole(g.Name, nil).Role
			g.Role = common
		default:
			g.Role = common
		}
	}
}

func orEmpty(keys keyValues) keyValues {
	if keys == nil {
		return keyValues{}
	}
	return keys
}

func (l *loader) addRole(name string, agentKeys keyValues) *roleLoader {
	r := &roleLoader{
		loader:       l,
		Role:         &Role{Number: len(l.roles), Name: name},
		agentKeys:    agentKeys,
		filtered:     map[*leafFilter][]int{},
		ties:         map[[2]*leafFilter]bool{},
		forceTargets: map[string][]int{},
	}
	l.roles = append(l.roles, r)
	l.file.Roles = append(l.file.Roles, r.Role)
	return r
}

// lacksTree reports whether some tree did not load, so that no name can be said to be unknown.
func (l *loader) lacksTree() bool {
	return slices.ContainsFunc(l.roles, func(r *roleLoader) bool { return r.Tree == nil })
}

// inAnyRole reads a name against each role's tree. If every role gives errors, it keeps those of the likeliest.
func (l *loader) inAnyRole(name string, read func(r *roleLoader)) {
	if len(l.roles) == 1 {
		read(l.roles[0])
		return
	}
	earlier := l.errs
	errs := make([]error, len(l.roles))
	for i, r := range l.roles {
		l.errs = nil
		read(r)
		errs[i] = l.errs.Err()
	}
	l.errs = earlier
	if !slices.ContainsFunc(errs, isNil) {
		l.errs.Add(source.Pos{}, errs[l.file.likeliestRole(name)])
	}
}

// readRoleScripts gives each role the file's scripts, and then those of its own agents.
func (l *loader) readRoleScripts(fileLeaves *doc.Value) {
	ofFile := l.readScripts(fileLeaves, l.roles)
	for _, r := range l.roles {
		r.scripts = ofFile.with(l.readScripts(r.agentKeys["leaves"], []*roleLoader{r}))
	}
}

// indexScriptable notes the names that scripts may have.
func (r *roleLoader) indexScriptable() {
	if r.Tree == nil {
		return
	}
	r.scriptable = map[string][]int{}
	for _, name := range r.Tree.UnusedLeaves {
		r.scriptable[name] = nil
	}
	for node := range r.Tree.Nodes {
		n := &r.Tree.Nodes[node]
		if !n.Scripted() {
			continue
		}
		r.scriptable[n.ID] = append(r.scriptable[n.ID], node)
		if n.Alias != "" {
			r.scriptable[n.Alias] = append(r.scriptable[n.Alias], node)
		}
	}
}

func isNil(err error) bool { return err == nil }
