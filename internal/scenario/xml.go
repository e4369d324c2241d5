package scenario

import (
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

func isXML(path string) bool {
	return slices.Contains([]string{".xml", ".tree", ".btproj"}, strings.ToLower(filepath.Ext(path)))
}

// buildXML loads a BehaviorTree.CPP tree. Top is nil for a bare tree.
func (l *loader) buildXML(path string, from source.Pos, top map[string]*doc.Value) {
	options := btcpp.Options{Guess: top == nil}
	if v := top["trees"]; v != nil {
		l.errs.Addf(v.Pos, "an XML tree takes its subtrees from its own file and from <include>, not from 'trees'")
	}
	if len(l.code().Vars()) > 0 {
		l.errs.Addf(from, "an XML tree has no Go context, so it cannot be bound to Go variables")
	}
	if v := top["btcpp"]; v != nil && v.Kind != doc.Null {
		l.xmlOptions(&options, l.fields(v, "'btcpp'", "main", "models", "tick", "acts_as"))
	}
	l.file.Tree = btcpp.Loader{Options: options, Open: l.open, Disk: l.Disk, Errs: &l.errs, Warnings: &l.file.Warnings}.Load(path, from)
	if v := top["btcpp"]; v == nil || l.file.Tree == nil {
		return
	}
	for _, entry := range l.entries(top["btcpp"].Lookup("acts_as").Value, "'acts_as'") {
		if _, err := l.file.Tree.Named(entry.Key.Text); err != nil {
			l.file.Warnings.Addf(entry.Key.Pos, "'acts_as' has no effect here: %v", err)
		}
	}
}

func (l *loader) xmlOptions(options *btcpp.Options, keys map[string]*doc.Value) {
	word := func(v *doc.Value, what string) btcpp.Word { return btcpp.Word{Text: l.name(v, what), Pos: v.Pos} }
	if v := keys["main"]; v != nil {
		options.Main = word(v, "a tree's ID")
	}
	for _, item := range list(keys["models"]) {
		l.name(item, "a path")
		options.Models = append(options.Models, btcpp.Word{Text: l.beside(item), Pos: item.Pos})
	}
	if v := keys["tick"]; v != nil {
		if options.ExactlyOnce = source.Fold(v.Text) == "exactlyonce"; !options.ExactlyOnce && source.Fold(v.Text) != "once" {
			l.errs.Addf(v.Pos, "'tick' is once or exactly_once, not %s", v.Describe())
		}
	}
	options.ActsAs = map[string]btcpp.Stand{}
	for _, entry := range l.entries(keys["acts_as"], "'acts_as'") {
		stand, node := btcpp.Stand{Ports: map[string]btcpp.Word{}}, entry.Value
		for _, field := range entry.Value.Fields {
			if source.Fold(field.Key.Text) == "node" {
				node = field.Value
			} else {
				stand.Ports[field.Key.Text] = word(field.Value, `a port's value, with a "{key}" in quotes`)
			}
		}
		stand.Node = word(node, "a known node, such as Sequence or {node: Repeat, num_cycles: 3}")
		options.ActsAs[entry.Key.Text] = stand
	}
}

// checkReads checks that the variables which ports read are declared.
func (l *loader) checkReads() {
	if l.file.Tree == nil {
		return
	}
	for _, read := range l.file.Tree.Reads {
		switch v := l.vars[read.Variable]; {
		case v == nil && read.Optional:
			l.file.Warnings.Addf(read.Pos, "%s reads the variable '%s', which is not under 'vars', so it is never set", read.What, read.Variable)
		case v == nil:
			l.errs.Addf(read.Pos, "%s reads the variable '%s'; declare it under 'vars', as in {%s: %v}", read.What, read.Variable, read.Variable, read.Example)
		case v.First.Type == expr.Bool && read.Example.Type == expr.Number:
			l.errs.Addf(v.Pos, "'%s' must be a number, as %s reads it", v.Name, read.What)
		case read.Writes && (v.First.Type != expr.Number || v.Shared):
			l.errs.Addf(v.Pos, "'%s' must be a number under 'vars', as %s keeps its position there", v.Name, read.What)
		}
	}
}

// guesswork returns an error if a bare tree loaded only by guessing, which is no ground for a verdict.
func (f *File) guesswork() error {
	const fix = "; 'rehearse init' writes a scenario file in which to say so"
	if f.Doc != nil {
		return nil
	}
	root := f.Tree.Nodes[0].Pos
	switch {
	case len(f.Tree.Guesses) > 0:
		return source.Errorf(root, "a search must know which known nodes stand in for %s%s", strings.Join(slices.Sorted(maps.Keys(f.Tree.Guesses)), " and "), fix)
	case f.Tree.GuessedMain != "":
		return source.Errorf(root, "a search must know which tree is the main one%s", fix)
	case len(f.Tree.Reads) > 0:
		return source.Errorf(f.Tree.Reads[0].Pos, "a search must know the values of the variable '%s'%s", f.Tree.Reads[0].Variable, fix)
	}
	return nil
}
