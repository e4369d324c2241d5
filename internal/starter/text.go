package starter

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

const (
	header      = "Run this file with `rehearse test`, and watch it with `rehearse trace`."
	goHeader    = "Run this file with the command that has your Go code in it: `test` checks it, and `trace` shows it."
	varsComment = "The first values are a guess at a quiet start. A step's `set` changes them."
	noVars      = "Variables for scripts and checks to read. A step's `set` changes them.\nvars: {hp: 10}"

	scriptsComment = `A script answers for each leaf. Some forms:
  success    hp < 3    [running, running, failure]    {takes: 300ms, on_success: hp += 1}`

	typesComment = "Your own node types. Check each: it is a guess from the type's name and children.\n" +
		"A type is a condition, an action, a decorator, a choice, or any built-in type."

	exploreComment = "What `rehearse explore` may try. Add `invariants` for it to prove or break."

	footer = `A step makes its changes, ticks, and then checks. For example:
- set: {hp: 2}
  for: 2s
  expect: {status: running, halted: [], that: hp < 3}`
)

// fileWithTree is a file that has only its tree and the format's options.
func (w *world) fileWithTree() scenariotext.File {
	file := scenariotext.File{Name: "the first tick"}
	if w.loader.Code != nil {
		file.Add("go", doc.Word("true"))
	}
	file.Add("tree", cmp.Or(w.bare.Roles[0].Root, doc.String(filepath.Base(w.bare.Path))))
	comment := append([]string{w.bare.Roles[0].Format.OptionsComment}, w.bare.Roles[0].Choices...)
	addUnlessEmpty(&file, w.bare.Roles[0].Format.OptionsKey, w.options, strings.Join(comment, "\n"))
	if w.bare.Roles[0].Types != nil {
		addUnlessEmpty(&file, "types", w.bare.Roles[0].Types, typesComment)
	}
	return file
}

func addUnlessEmpty(file *scenariotext.File, name string, entries *doc.Value, comment string) {
	if len(entries.Fields) > 0 {
		file.Keys = append(file.Keys, scenariotext.Key{Name: name, Value: entries, Comment: comment})
	}
}

// text writes the world as a scenario file with one step.
func (w *world) text(step scenariotext.Step) string {
	file := w.fileWithTree()
	file.Header = header
	if w.loader.Code != nil {
		file.Header = goHeader
	}
	file.Steps = []scenariotext.Step{step}
	file.Footer = footer
	addUnlessEmpty(&file, "vars", w.firstValues(), varsComment)
	if len(w.vars) == 0 {
		file.Keys = append(file.Keys, scenariotext.Key{Comment: noVars})
	}
	addUnlessEmpty(&file, "leaves", w.leaves, scriptsComment)
	addUnlessEmpty(&file, "explore", w.explore(), exploreComment)
	return file.Annotated()
}

func (w *world) firstValues() *doc.Value {
	vars := doc.NewMap()
	for _, v := range w.vars {
		vars.Put(v.name, v.values[0].Doc())
	}
	return vars
}

func (w *world) varied() *doc.Value {
	vary := doc.NewMap()
	for _, v := range w.vars {
		if !v.isFixed {
			vary.Put(v.name, inOrder(v.values))
		}
	}
	for _, name := range w.goFlags() {
		vary.Put(name, doc.NewList(doc.Word("false"), doc.Word("true")))
	}
	return vary
}

func (w *world) explore() *doc.Value {
	explore := doc.NewMap()
	if vary := w.varied(); len(vary.Fields) > 0 {
		explore.Put("vary", vary)
	}
	return explore.Put("free", doc.Strings(w.actions))
}

// goFlags lists the bools of the Go code that a search can set.
func (w *world) goFlags() []string {
	if w.loader.Code == nil {
		return nil
	}
	var names []string
	for _, v := range w.loader.Code.Vars() {
		if v.Type == expr.Bool && !v.ReadOnly {
			names = append(names, v.Name)
		}
	}
	return names
}

// inOrder lists numbers from the least, and false before true. Texts keep their order.
func inOrder(values []shape.TypedValue) *doc.Value {
	values = slices.Clone(values)
	slices.SortStableFunc(values, func(a, b shape.TypedValue) int { return cmp.Compare(a.Num, b.Num) })
	list := doc.NewList()
	for _, value := range values {
		list.Items = append(list.Items, value.Doc())
	}
	return list
}
