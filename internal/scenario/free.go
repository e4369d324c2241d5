package scenario

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

func isAll(v *doc.Value) bool { return v.Kind == doc.Scalar && source.Fold(v.Text) == "all" }

// freeing is one item of 'free'.
type freeing struct {
	name    *doc.Value
	listed  *doc.Value // its answers as written, or nil for any
	answers shape.Outcomes
	filter  *leafFilter // nil for a plain name
}

// readFree reads a list of leaves, a map from leaves to their answers, or "all" if no leaf has that name.
func (l *loader) readFree(v *doc.Value) {
	if v == nil {
		return
	}
	if isAll(v) && !hasLeaf(l.roles, v.Text) {
		l.freeAll()
		return
	}
	var filters []freeing
	named := map[roleScript]freeing{}
	for _, item := range l.freeings(v) {
		name := item.name.Text
		if item.filter != nil {
			name = item.filter.name
			filters = append(filters, item)
		} else {
			l.checkLeafName(item.name, "a free leaf", l.roles)
		}
		for _, r := range l.roles {
			scripting := l.file.Setup.Roles[r.Number]
			r.checkAnswerable(scripting, r.leavesNamed(name), item.name)
			for _, node := range r.scriptable[name] {
				named[roleScript{r.Number, scripting.scriptName(node)}] = item
			}
		}
	}
	l.freeNamed(func(r *roleLoader, name string) freeing { return named[roleScript{r.Number, name}] })
	l.freeFiltered(filters)
}

// roleScript is a script name within one role.
type roleScript struct {
	role int
	name string
}

func (l *loader) freeings(v *doc.Value) (items []freeing) {
	if v.Kind == doc.Map {
		for _, entry := range l.Entries(v, "'free'") {
			items = append(items, l.limitedFreeing(entry))
		}
	} else {
		for _, name := range v.List() {
			items = append(items, freeing{name: name, answers: shape.AnyAnswer})
		}
	}
	for i, item := range items {
		items[i].filter = l.filterNamed(item.name.Text, item.name.Pos)
	}
	return items
}

func (l *loader) limitedFreeing(entry doc.Field) freeing {
	if isAll(entry.Value) {
		return freeing{name: entry.Key, answers: shape.AnyAnswer}
	}
	item := freeing{name: entry.Key, listed: entry.Value}
	if entry.Value.Kind == doc.Null || len(entry.Value.Each()) == 0 {
		l.errs.Addf(entry.Key.Pos, "a free leaf needs its answers, as in [success, failure], or 'all'")
		return item
	}
	item.answers = shape.OutcomesOf(l.statuses(entry.Value))
	return item
}

// WithAllFree returns a copy of the file in which a search may give any leaf any answer, and reset any agent.
func (f *File) WithAllFree() *File {
	l := &loader{file: new(*f)}
	for _, role := range f.Roles {
		l.roles = append(l.roles, &roleLoader{loader: l, Role: role})
	}
	l.file.Explore.FreeNames = nil
	l.file.Explore.Limited = nil
	l.file.Explore.Reset = true
	l.freeAll()
	return l.file
}

// WithFreeOf returns a copy of the file in which a leaf may also give the answers that another file's 'free' allows it.
func (f *File) WithFreeOf(other *File) *File {
	united := *f
	e := &united.Explore
	items := other.listedFree()
	e.Free = nil
	for _, role := range f.Roles {
		free := slices.Clone(f.Explore.Free[role.Number])
		for node, answers := range f.answersBy(items, other.freesAll(), role) {
			free[node] |= answers
		}
		e.Free = append(e.Free, free)
	}
	e.FreeNames = withAdded(e.FreeNames, other.Explore.FreeNames)
	e.Limited = withAdded(e.Limited, other.Explore.Limited)
	return &united
}

func withAdded[T comparable](own, others []T) []T {
	isOwn := make(map[T]bool, len(own))
	for _, item := range own {
		isOwn[item] = true
	}
	return slices.Concat(own, slices.DeleteFunc(slices.Clone(others), func(item T) bool { return isOwn[item] }))
}

func (f *File) freesAll() bool {
	if !f.Has("explore") {
		return false
	}
	free := f.Doc.Lookup("explore").Value.Lookup("free").Value
	return free != nil && isAll(free) && !slices.Contains(f.Explore.FreeNames, free.Text)
}

// listedFree has the answers of each script name and port filter.
func (f *File) listedFree() map[string]shape.Outcomes {
	items := map[string]shape.Outcomes{}
	for _, name := range f.Explore.FreeNames {
		items[name] = shape.AnyAnswer
	}
	for _, leaf := range f.Explore.Limited {
		items[leaf.Name] = leaf.Answers
	}
	return items
}

// answersBy returns, by node, the answers that some items of 'free' allow. They may name leaves that the tree lacks.
func (f *File) answersBy(items map[string]shape.Outcomes, freesAll bool, role *Role) []shape.Outcomes {
	scripting := f.Setup.Roles[role.Number]
	filtered := answersByFilters(items, role.Tree)
	answers := make([]shape.Outcomes, len(scripting.ScriptOf))
	for node, index := range scripting.ScriptOf {
		n := &role.Tree.Nodes[node]
		if index == noScript || n.BuiltIn && scripting.Scripts[index] == nil {
			continue
		}
		answers[node] = cmp.Or(filtered[node], items[scripting.ScriptNames[index]])
		if freesAll {
			answers[node] = shape.AnyAnswer
		}
		if !n.CanAnswerRunning() {
			answers[node] &^= shape.CanRun
		}
	}
	return answers
}

// answersByFilters has, by node, the answers of the port filter with most ports.
func answersByFilters(items map[string]shape.Outcomes, tree *shape.Tree) map[int]shape.Outcomes {
	answers := map[int]shape.Outcomes{}
	mostPorts := map[int]int{}
	for _, name := range slices.Sorted(maps.Keys(items)) {
		filter, isFilter := shape.ParsePortFilter(name)
		if !isFilter {
			continue
		}
		nodes, _ := tree.Filtered(filter) // it may mean no leaf here
		for _, node := range nodes {
			if len(filter.Ports) > mostPorts[node] {
				mostPorts[node] = len(filter.Ports)
				answers[node] = items[name]
			}
		}
	}
	return answers
}

func (l *loader) freeNone() { l.freeNamed(func(*roleLoader, string) freeing { return freeing{} }) }

func (l *loader) freeAll() {
	l.freeNamed(func(*roleLoader, string) freeing { return freeing{answers: shape.AnyAnswer} })
}

// freeNamed frees leaves by their script names, but for a built-in node that runs by its own rule.
func (l *loader) freeNamed(freeingOf func(r *roleLoader, name string) freeing) {
	explore := &l.file.Explore
	explore.Free = make([][]shape.Outcomes, len(l.roles))
	isListed := map[string]bool{}
	for _, r := range l.roles {
		scripting := l.file.Setup.Roles[r.Number]
		explore.Free[r.Number] = make([]shape.Outcomes, len(scripting.ScriptOf))
		for node, index := range scripting.ScriptOf {
			if index == noScript || r.Tree.Nodes[node].BuiltIn && scripting.Scripts[index] == nil {
				continue
			}
			name := scripting.ScriptNames[index]
			item := freeingOf(r, name)
			if item.answers == 0 {
				continue
			}
			l.free(r, node, item)
			if !isListed[name] {
				isListed[name] = true
				explore.list(name, item)
			}
		}
	}
}

// freeFiltered comes after the plain names, as a port filter wins over one. More ports win over fewer.
func (l *loader) freeFiltered(items []freeing) {
	for _, item := range items {
		l.file.Explore.list(item.filter.name, item)
	}
	slices.SortStableFunc(items, func(a, b freeing) int { return a.filter.ports - b.filter.ports })
	for _, item := range items {
		for _, r := range l.roles {
			for _, node := range r.filtered[item.filter] {
				l.free(r, node, item)
			}
		}
	}
}

func (l *loader) free(r *roleLoader, node int, item freeing) {
	n := &r.Tree.Nodes[node]
	possible := shape.AnyAnswer
	if !n.CanAnswerRunning() {
		possible &^= shape.CanRun
	}
	switch {
	case item.listed == nil:
	case n.Picks():
		l.errs.Addf(item.listed.Pos, "%s picks a child, so it has no answers to list", item.name.Describe())
	case item.answers&^possible != 0:
		l.errs.Addf(item.listed.Pos, "%s cannot answer running", item.name.Describe())
	}
	l.file.Explore.Free[r.Number][node] = item.answers & possible
}

func (e *Explore) list(name string, item freeing) {
	if item.listed == nil {
		e.FreeNames = append(e.FreeNames, name)
	} else {
		e.Limited = append(e.Limited, Limited{Name: name, Answers: item.answers})
	}
}
