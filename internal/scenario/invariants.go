package scenario

import (
	"cmp"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/source"
)

func (l *loader) readInvariants(v *doc.Value) {
	taken := map[string]bool{}
	for _, item := range v.List() {
		keys, keysOK := l.readKeys(item, "an invariant", invariantKeys)
		if keysOK {
			l.checkInvariantForm(keys, item.Pos)
		}
		inv := &Invariant{Pos: item.Pos, Doc: item}
		if name := keys["name"]; name != nil {
			inv.Name = l.Name(name, "a name")
			if taken[inv.Name] {
				l.errs.Addf(name.Pos, "there are two invariants named %s", name.Describe())
			}
			taken[inv.Name] = true
		}
		scope := l.checkScope()
		inv.Always = l.condition(keys["always"], scope)
		inv.Never = l.condition(keys["never"], scope)
		inv.While = l.condition(keys["while"], scope)
		inv.Eventually = l.condition(keys["eventually"], scope)
		inv.Possibly = l.condition(cmp.Or(keys["possibly"], keys["always_possibly"]), scope)
		inv.FromEveryState = keys["always_possibly"] != nil
		if within := keys["within"]; within != nil {
			inv.Within = l.Duration(within)
		}
		l.file.Invariants = append(l.file.Invariants, inv)
	}
}

// checkInvariantForm reports keys that are missing, or that do not go together.
func (l *loader) checkInvariantForm(keys keyValues, pos source.Pos) {
	deadlineKeys := []string{"while", "eventually", "within"}
	deadlineParts := len(keys.given(deadlineKeys...))
	switch {
	case keys["name"] == nil:
		l.errs.Addf(pos, "an invariant needs a 'name'")
	case len(keys.given("always", "never", "while", "possibly", "always_possibly")) != 1:
		l.errs.Addf(pos,
			"an invariant needs exactly one of 'always', 'never', 'while', 'possibly' and 'always_possibly'")
	case deadlineParts > 0 && deadlineParts < len(deadlineKeys):
		l.errs.Addf(pos, "'while', 'eventually' and 'within' go together")
	}
}

// readInvariantNames lists the invariants of a file whose expressions only the Go code can give a meaning.
func (l *loader) readInvariantNames(v *doc.Value) {
	for _, item := range v.List() {
		inv := &Invariant{Pos: item.Pos, Doc: item}
		if name := item.Lookup("name").Value; name != nil {
			inv.Name = name.Text
		}
		l.file.Invariants = append(l.file.Invariants, inv)
	}
}
