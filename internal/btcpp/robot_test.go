package btcpp_test

import (
	"fmt"
	"strings"
	"testing/fstest"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/internal/btcpp"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/source"
)

// files are texts by path. The tree is in t.xml.
type files map[string]string

func (f files) load(options btcpp.Options) (tree *shape.Tree, errs, warnings source.Errors) {
	disk := fstest.MapFS{}
	for path, text := range f {
		disk[path] = &fstest.MapFile{Data: []byte(text)}
	}
	loader := btcpp.Loader{Options: options, Disk: source.Disk{FS: disk}, Errs: &errs, Warnings: &warnings}
	loader.Open = func(path string, from source.Pos) *source.File {
		file, err := loader.Disk.Read(path)
		errs.Add(from, err)
		return file
	}
	tree = loader.Load("t.xml", source.Pos{})
	return tree, errs, warnings
}

func (f files) tree(options btcpp.Options) *shape.Tree {
	GinkgoHelper()
	tree, errs, _ := f.load(options)
	Expect(errs.Err()).To(Succeed())
	return tree
}

// document puts the main tree's nodes on line 2, and each further part on a line of its own.
func document(nodes string, parts ...string) files {
	return files{"t.xml": `<root BTCPP_format="4" main_tree_to_execute="Main"><BehaviorTree ID="Main">` + "\n" +
		nodes + "</BehaviorTree>\n" + strings.Join(parts, "\n") + "</root>"}
}

func subtree(id, nodes string) string {
	return `<BehaviorTree ID="` + id + `">` + nodes + `</BehaviorTree>`
}

var (
	once        = btcpp.Options{}
	exactlyOnce = btcpp.Options{ExactlyOnce: true}
)

// robot hosts one machine, and notes what it does.
type robot struct {
	tree    *shape.Tree
	machine shape.Machine
	answer  func(n *shape.Node) shape.Status
	vars    map[string]expr.Value
	first   []shape.FirstEntry

	events []string // the last step's calls and halts of leaves
	heard  []string // all else that the host heard in it
	open   []bool
	seen   []shape.Outcomes
}

func newRobot(tree *shape.Tree, answer func(*shape.Node) shape.Status, first ...shape.FirstEntry) *robot {
	r := &robot{
		tree:   tree,
		answer: answer,
		first:  first,
		vars:   map[string]expr.Value{},
		open:   make([]bool, len(tree.Nodes)),
		seen:   make([]shape.Outcomes, len(tree.Nodes)),
	}
	r.machine = r.newMachine()
	return r
}

func (r *robot) newMachine() shape.Machine { return r.tree.Program.Machines([]shape.Host{r}, 0)[0] }

// cycling gives each ID's answers in turn, wrapping round.
func cycling(answers func(id string) []string) func(*shape.Node) shape.Status {
	places := map[string]int{}
	return func(n *shape.Node) shape.Status {
		list := answers(n.ID)
		places[n.ID]++
		return shape.ParseStatus(list[(places[n.ID]-1)%len(list)])
	}
}

// scripts are answers by ID, as in "running success". Any other leaf succeeds.
type scripts map[string]string

func (s scripts) on(tree *shape.Tree) *robot {
	return newRobot(tree, cycling(func(id string) []string {
		if s[id] == "" {
			return []string{"success"}
		}
		return strings.Fields(s[id])
	}))
}

func (r *robot) Identity() (name string, index int) { return "robot", 0 }

func (r *robot) Call(kind engine.CallKind, node int) shape.Status {
	n := &r.tree.Nodes[node]
	if kind == engine.CallHalt {
		r.events = append(r.events, "halt "+n.ID)
		return 0
	}
	status := r.answer(n)
	r.events = append(r.events, "tick "+n.ID+" "+status.Word())
	return status
}

func (r *robot) Started(node int) {
	r.open[node], r.heard = true, append(r.heard, fmt.Sprint("start ", node))
}

func (r *robot) Ended(node int, status shape.Status) {
	r.open[node], r.heard = false, append(r.heard, fmt.Sprint("end ", node, status))
	r.seen[node] |= status.Outcome()
}

func (r *robot) Halted(node int, cause engine.Cause, by int) {
	r.open[node], r.heard = false, append(r.heard, fmt.Sprint("halt ", node, cause, by))
	r.seen[node] |= shape.CanRun | shape.CanHalt
}

func (r *robot) Lookup(name string) (expr.Value, bool) {
	value, ok := r.vars[name]
	return value, ok
}

func (r *robot) Store(name string, value expr.Value) { r.vars[name] = value }

func (r *robot) FirstEntries() []shape.FirstEntry { return r.first }

func (r *robot) HasScript(int) bool { return false }

func (r *robot) Tested(node, code int, holds bool) {
	r.heard = append(r.heard, fmt.Sprint("test ", node, code, holds))
}

func (r *robot) Bypassed(node int, status shape.Status) { r.Ended(node, status) }

// step resets the tree, or else ticks it.
func (r *robot) step(reset bool, now time.Duration) (status shape.Status, fault *shape.Fault) {
	r.events, r.heard = []string{}, nil
	defer func() {
		if thrown := recover(); thrown != nil {
			var ours bool
			if fault, ours = thrown.(*shape.Fault); !ours {
				panic(thrown)
			}
		}
	}()
	if reset {
		r.machine.Reset()
	} else {
		status = r.machine.Tick(now)
	}
	for node, open := range r.open {
		if open {
			r.seen[node] |= shape.CanRun
		}
	}
	return status, nil
}

// tick tells a tick's story, as in "A success, halt B: running", or gives its fault with the node's position.
func (r *robot) tick(ms time.Duration) string {
	status, fault := r.step(false, ms*time.Millisecond)
	if fault != nil {
		n := &r.tree.Nodes[fault.Node]
		return fmt.Sprintf("%v: %s %s", n.Pos, n.Label, fault.Reason)
	}
	return r.story() + ": " + status.Word()
}

func (r *robot) reset() string {
	r.step(true, 0)
	return r.story()
}

func (r *robot) story() string { return strings.ReplaceAll(strings.Join(r.events, ", "), "tick ", "") }
