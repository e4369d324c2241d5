package starter

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
)

// sketch is what a world is made for.
type sketch struct {
	loader scenario.Loader
	bare   *scenario.File
	path   string
	isFree bool // see [Free]
}

// world is the variables and scripts of a first scenario file.
type world struct {
	sketch
	options *doc.Value
	tree    *shape.Tree // as the options make it
	wishes  wishes

	vars    []*variable
	isTaken map[string]bool // the names of the variables and of the tree's entries
	leaves  *doc.Value
	actions []string
}

// variable is one that the file declares.
type variable struct {
	name    string
	values  []shape.TypedValue // the first is its first value
	isFixed bool               // a search has no reason to vary it
}

func newWorld(s sketch, options *doc.Value) (*world, error) {
	w := &world{
		sketch:  s,
		options: options,
		isTaken: map[string]bool{},
		leaves:  doc.NewMap(),
	}
	// The options may say that some leaves are conditions, so the tree is loaded again with them.
	probe := w.fileWithTree()
	probe.Add("default_leaf", doc.Word("success"))
	probe.Steps = []scenariotext.Step{{}}
	file, err := w.loader.LoadText(w.path, probe.Compact())
	if err != nil {
		return nil, err
	}
	w.tree = file.Roles[0].Tree
	for _, v := range file.Vars { // those of the Go code
		w.isTaken[v.Name] = true
	}
	w.wishes = findWishes(w.tree)
	w.addEntries()
	w.addLeaves(file.Setup.Roles[0])
	return w, nil
}

func (w *world) entries() []shape.Entry {
	if w.tree.Blackboard == nil {
		return nil
	}
	return w.tree.Blackboard.Entries
}

func (w *world) addEntries() {
	for _, entry := range w.entries() {
		w.isTaken[entry.Variable] = true
		if entry.NeedsValue {
			w.addEntry(entry)
		}
	}
}

func (w *world) addEntry(entry shape.Entry) {
	isFixed := entry.Written || entry.ReadAtLoad || len(entry.Examples) == 1
	w.vars = append(w.vars, &variable{name: entry.Variable, values: slices.Clone(entry.Examples), isFixed: isFixed})
}

func (w *world) addLeaves(setup *scenario.Scripting) {
	nodesOf := make([][]int, len(setup.ScriptNames))
	for node, index := range setup.ScriptOf {
		if index >= 0 {
			nodesOf[index] = append(nodesOf[index], node)
		}
	}
	for index, name := range setup.ScriptNames {
		nodes := nodesOf[index]
		onlyAsks := func(node int) bool { return !w.tree.Nodes[node].Acts() }
		lacksCode := func(node int) bool { return !w.tree.Nodes[node].HasCode }
		isInstant := func(node int) bool {
			return w.tree.Nodes[node].Kind == shape.Finally || mustBeInstant(w.tree, node)
		}
		switch {
		case !slices.ContainsFunc(nodes, lacksCode): // its Go code answers
		case w.tree.Nodes[nodes[0]].Kind == shape.Choice:
			w.leaves.Put(name, doc.Word("0"))
		case slices.ContainsFunc(nodes, onlyAsks):
			w.addConditions(name, nodes)
		case slices.ContainsFunc(nodes, isInstant):
			w.leaves.Put(name, doc.Word("success"))
			w.actions = append(w.actions, name)
		case w.isFree:
			w.leaves.Put(name, doc.Word(plainAnswer(w.tree, nodes[0])))
		default:
			w.leaves.Put(name, doc.NewMap().Put("takes", doc.Word("300ms")))
			w.actions = append(w.actions, name)
		}
	}
}

func (w *world) addCondition(scriptName, words string, node int) {
	n := &w.tree.Nodes[node]
	name := w.freeName(words)
	holds := quietValue(name, w.wishes[node]) && !n.FailsWhenFresh
	if w.isFree {
		w.leaves.Put(scriptName, doc.Word(shape.StatusOf(holds).Word()))
		return
	}
	v := &variable{
		name:   name,
		values: []shape.TypedValue{{Value: expr.OfBool(holds)}, {Value: expr.OfBool(!holds)}},
	}
	w.vars = append(w.vars, v)
	script := doc.String(v.name)
	if n.FailsWhenFresh {
		script = doc.NewMap().Put("answers", script).Put("when_fresh", doc.Word("failure"))
	}
	w.leaves.Put(scriptName, script)
}

var (
	afterLowerCase = regexp.MustCompile(`(\p{Ll}|\p{Nd})(\p{Lu})`)
	afterCapitals  = regexp.MustCompile(`(\p{Lu})(\p{Lu}\p{Ll})`)
	word           = regexp.MustCompile(`[\pL\p{Nd}]+`)
)

// freeName makes a name such as is_battery_low of IsBatteryLow.
func (w *world) freeName(words string) string {
	const mostWords = 8
	spaced := afterLowerCase.ReplaceAllString(words, "$1 $2")
	spaced = afterCapitals.ReplaceAllString(spaced, "$1 $2")
	plain := strings.Join(word.FindAllString(strings.ToLower(spaced), mostWords), "_")
	if expr.CheckName(plain) != nil {
		plain = "is_" + plain
	}
	name := plain
	for number := 2; w.isTaken[name]; number++ {
		name = fmt.Sprint(plain, "_", number)
	}
	w.isTaken[name] = true
	return name
}
