package scenario

import (
	"fmt"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

var checkKeys = []string{"status", "running", "halted", "halt_order", "events", "trace", "that"}

// Halted is the word of a halt among a step's events.
const Halted = "halted"

// expect reads a step's checks, and notes where it has an empty list or map of them.
func (r *stepReader) expect(s *Step, v *doc.Value) {
	if len(v.Each()) == 0 {
		s.EmptyChecks = append(s.EmptyChecks, v.Pos)
	}
	for _, item := range v.Each() {
		checks := r.checks(item)
		s.Checks = append(s.Checks, checks...)
		if that := item.Lookup("that").Value; that != nil && len(that.Each()) == 0 {
			s.EmptyChecks = append(s.EmptyChecks, that.Pos)
		} else if len(checks) == 0 {
			s.EmptyChecks = append(s.EmptyChecks, item.Pos)
		}
	}
}

// checks reads one map of expectations.
func (r *stepReader) checks(v *doc.Value) []Check {
	keys := r.KeysWithHints(v, "'expect'", r.expectHints(), append([]string{"agent"}, checkKeys...)...)
	agent := r.agentOrEvery(keys["agent"])
	var checks []Check
	for kind, key := range checkKeys {
		value := keys[key]
		if value == nil {
			continue
		}
		check := Check{Kind: CheckKind(kind), Pos: v.Lookup(key).Key.Pos, Agent: agent}
		switch {
		case value.Kind == doc.Null:
			r.errs.Addf(check.Pos, "'%s' has no value; an empty list is written []", key)
		case check.Kind == CheckThat:
			for _, item := range value.Each() {
				check.That, check.Pos = r.condition(item, r.checkScope()), item.Pos
				checks = append(checks, check)
			}
		case r.file.Tree != nil || check.Kind == CheckStatus || check.Kind == CheckTrace:
			r.fill(&check, value)
			checks = append(checks, check)
		}
	}
	return checks
}

func (r *stepReader) expectHints() doc.Hints {
	return doc.Hints{
		ForScalar: "; an expression goes under 'that', as in {that: hp == 2}",
		ForKey: func(field doc.Field) string {
			if r.vars[field.Key.Text] == nil {
				return ""
			}
			return fmt.Sprintf("; check a variable under 'that', as in {that: %s == %s}", field.Key.Text, field.Value.Flow())
		},
	}
}

var stepHints = doc.Hints{ForKey: func(field doc.Field) string {
	if slices.Contains(checkKeys, field.Key.Text) {
		return "; it goes inside 'expect'"
	}
	return ""
}}

func (r *stepReader) fill(check *Check, v *doc.Value) {
	switch check.Kind {
	case CheckStatus:
		check.Status = r.status(v.Text, v)
	case CheckTrace:
		check.Trace = shape.TrimTrace(v.Text)
		if v.Kind != doc.Scalar {
			r.errs.Addf(v.Pos, "a trace is text: write 'trace: |' and the lines below it")
		}
	default:
		what := "a name"
		if check.Kind == CheckEvents {
			what = "an event such as 'hurt success', with no colon"
		}
		for _, item := range v.Each() {
			word := r.Name(item, what)
			switch {
			case word == "" || r.errs.Full():
			case check.Kind == CheckHaltOrder:
				nodes, err := r.file.Tree.Named(word)
				r.errs.Add(item.Pos, err)
				check.Nodes = append(check.Nodes, nodes)
			case check.Kind == CheckEvents:
				word = r.event(item)
			default:
				r.checkKey(word, item.Pos, true)
			}
			check.Words = append(check.Words, word)
		}
	}
}

func (r *stepReader) status(word string, in *doc.Value, others ...string) shape.Status {
	status := shape.ParseStatus(word)
	if in.Kind != doc.Scalar {
		r.errs.Addf(in.Pos, "want one status, got %s", in.Describe())
	} else if status == 0 || status == shape.Skipped && r.file.Tree != nil && !r.file.Tree.Skips {
		r.errs.Addf(in.Pos, "want a status, got %s%s", doc.Word(word).Describe(), source.Suggest(word, slices.Concat(answerWords, others)))
	}
	return status
}

// event returns "hurt success" or "chase halted" in its proper spelling.
func (r *stepReader) event(v *doc.Value) string {
	space := strings.LastIndexByte(v.Text, ' ')
	if space < 0 {
		r.errs.Addf(v.Pos, "an event is a leaf and what it did, such as 'hurt success' or 'chase halted'; got %s", v.Describe())
		return v.Text
	}
	key, word := v.Text[:space], v.Text[space+1:]
	if !slices.Contains(r.scenario.Setup.ScriptNames, key) {
		key = strings.TrimRight(key, " ")
	}
	if source.Fold(word) == Halted {
		r.checkKey(key, v.Pos, true)
		return key + " " + Halted
	}
	r.checkKey(key, v.Pos, false)
	return key + " " + r.status(word, v, Halted).Word()
}

// checkKey checks that some leaf, or some action, goes by a name.
func (r *stepReader) checkKey(name string, pos source.Pos, action bool) {
	setup, tree := r.scenario.Setup, r.file.Tree
	for _, node := range r.scriptable[name] {
		if setup.ScriptNames[setup.ScriptOf[node]] == name && (!action || tree.Nodes[node].Kind == shape.Action) {
			return
		}
	}
	nodes, _ := tree.Find(name)
	switch {
	case len(nodes) == 0:
		r.errs.Unknownf(pos, name, func() []string { return setup.ScriptNames }, "no leaf '%s'", source.Printable(name))
	case tree.Nodes[nodes[0]].Kind == shape.Action:
		r.errs.Addf(pos, "here that leaf goes by the name of its script: write '%s'", setup.ScriptNames[setup.ScriptOf[nodes[0]]])
	default:
		r.errs.Addf(pos, "'%s' is not an action; for other nodes use 'halt_order', or running(%q) under 'that'", source.Printable(name), name)
	}
}
