package btcpp

import (
	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/format"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// Options are a scenario file's 'btcpp' settings.
type Options struct {
	Main        Word
	Models      []Word // paths
	ExactlyOnce bool
	ActsAs      map[string]Stand
	// Guess lets an unknown control act as a Sequence, and an unknown decorator pass
	// its child's answer on. That is enough to draw a tree, but not to judge it.
	Guess bool
}

// Word is a name or a path, and where it was written.
type Word struct {
	Text string
	Pos  source.Pos
}

// Stand says which known node one of the user's own acts as, and gives it ports.
type Stand struct {
	Node  Word
	Ports map[string]Word
}

// optionsReader reads the 'btcpp' key of a scenario file.
type optionsReader struct{ doc.Reader }

func readOptions(request format.Request) Options {
	options := Options{Guess: request.Bare}
	if request.Options == nil || request.Options.Kind == doc.Null {
		return options
	}
	r := optionsReader{doc.Reader{Errs: request.Errs}}
	keys := r.Keys(request.Options, "'btcpp'", "main", "models", "tick", "acts_as")
	if main := keys["main"]; main != nil {
		options.Main = r.word(main, "a tree's ID")
	}
	for _, path := range keys["models"].List() {
		r.Name(path, "a path")
		options.Models = append(options.Models, Word{Text: request.Beside(path), Pos: path.Pos})
	}
	if tick := keys["tick"]; tick != nil {
		options.ExactlyOnce = r.isExactlyOnce(tick)
	}
	options.ActsAs = map[string]Stand{}
	for _, entry := range r.Entries(keys["acts_as"], "'acts_as'") {
		options.ActsAs[entry.Key.Text] = r.stand(entry.Value)
	}
	return options
}

func (r optionsReader) word(v *doc.Value, what string) Word {
	return Word{Text: r.Name(v, what), Pos: v.Pos}
}

func (r optionsReader) isExactlyOnce(tick *doc.Value) bool {
	word := source.Fold(tick.Text)
	if word != "once" && word != "exactlyonce" {
		r.Errs.Addf(tick.Pos, "'tick' is once or exactly_once, not %s", tick.Describe())
	}
	return word == "exactlyonce"
}

// stand reads a node's name, or a map of a 'node' and its ports.
func (r optionsReader) stand(v *doc.Value) Stand {
	node := v
	ports := map[string]Word{}
	for _, field := range v.Fields {
		if source.Fold(field.Key.Text) == "node" {
			node = field.Value
		} else {
			ports[field.Key.Text] = r.word(field.Value, `a port's value, with a "{key}" in quotes`)
		}
	}
	return Stand{Node: r.word(node, "a known node, such as Sequence or {node: Repeat, num_cycles: 3}"), Ports: ports}
}

func warnOfUnusedStands(request format.Request, tree *shape.Tree) {
	r := doc.Reader{Errs: request.Errs}
	for _, entry := range r.Entries(request.Options.Lookup("acts_as").Value, "'acts_as'") {
		if _, err := tree.Named(entry.Key.Text); err != nil {
			request.Warnings.Addf(entry.Key.Pos, "'acts_as' has no effect here: %v", err)
		}
	}
}

// moveModels is the format's MoveOptions. Only 'models' has paths.
func moveModels(options *doc.Value, move func(*doc.Value) *doc.Value) *doc.Value {
	moved := doc.NewMap()
	for _, field := range options.Fields {
		if source.Fold(field.Key.Text) == "models" {
			field.Value = movePaths(field.Value, move)
		}
		moved.Fields = append(moved.Fields, field)
	}
	return moved
}

func movePaths(paths *doc.Value, move func(*doc.Value) *doc.Value) *doc.Value {
	if paths.Kind == doc.Scalar {
		return move(paths)
	}
	moved := &doc.Value{Kind: paths.Kind}
	for _, path := range paths.Items {
		moved.Items = append(moved.Items, move(path))
	}
	return moved
}
