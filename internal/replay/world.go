package replay

import (
	"fmt"
	"slices"
	"testing/fstest"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/scenariotext"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/sim"
	"github.com/rehearse/rehearse/internal/source"
	"github.com/rehearse/rehearse/internal/starter"
)

// world is a log's tree, and a scenario file for it that has no scenario yet. Both are only in memory.
type world struct {
	name     string
	treeFile File
	// keys is those of the file that say what the tree is.
	keys   []scenariotext.Key
	vars   *doc.Value
	leaves *doc.Value
	file   *scenario.File
	tree   *shape.Tree
}

func newWorld(name string, treeFile File) *world {
	w := &world{name: name, treeFile: treeFile, vars: doc.NewMap()}
	w.keys = []scenariotext.Key{{Name: "tree", Value: doc.String(treeFile.Path)}}
	return w
}

func (w *world) loader() scenario.Loader {
	return scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{w.treeFile.Path: {Data: []byte(w.treeFile.Text)}}}}
}

func (w *world) path() string { return w.name + ".scenario.yaml" }

// load gives each leaf a script of one plain answer.
func (w *world) load() error {
	file, err := w.loadWith("default_leaf", doc.Word("success"))
	if err == nil {
		w.leaves = starter.PlainLeaves(file)
		w.file, err = w.loadWith("leaves", w.leaves)
	}
	if err != nil {
		return cannotLoad(err)
	}
	w.tree = w.file.Roles[0].Tree
	return nil
}

func cannotLoad(err error) error { return fmt.Errorf("its tree does not load: %w", err) }

func (w *world) loadWith(key string, value *doc.Value) (*scenario.File, error) {
	file := scenariotext.File{Keys: slices.Clone(w.keys)}
	file.Add("vars", w.vars)
	file.Add(key, value)
	file.Add("explore", doc.NewMap())
	return w.loader().LoadText(w.path(), file.Suite())
}

// newSim returns a new agent in a world of its own.
func (w *world) newSim(start *scenario.Start) *sim.World {
	setup := *w.file.Setup
	setup.Start = start
	return sim.New(sim.Config{File: w.file, Setup: &setup})
}

// nearest returns the deepest node that is at or above all of some nodes and passes a test, or -1.
func (w *world) nearest(nodes []int, test func(*shape.Node) bool) int {
	if len(nodes) == 0 {
		return -1
	}
	node := slices.Min(nodes)
	for node >= 0 && (w.tree.Nodes[node].End <= slices.Max(nodes) || !test(&w.tree.Nodes[node])) {
		node = w.tree.Nodes[node].Parent
	}
	return node
}

func (w *world) isBelow(node, top int) bool { return top < node && node < w.tree.Nodes[top].End }

// suspect returns the node with a stand-in that is likeliest to be to blame for a parting, or -1.
func (w *world) suspect(p *Parting, hasOtherStandIn func(*shape.Node) bool) int {
	node := w.nearest(p.nodes[:min(2, len(p.nodes))], hasOtherStandIn)
	for _, named := range p.nodes {
		if node < 0 {
			node = w.nearest([]int{named}, hasOtherStandIn)
		}
	}
	return node
}
