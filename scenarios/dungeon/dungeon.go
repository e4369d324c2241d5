// Package dungeon is a small game. Its leaves and nodes are in Go, and a designer writes its trees in YAML.
// An edited tree can be loaded while the game runs.
package dungeon

import (
	"embed"
	"io/fs"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/treefile"
)

// Files has the trees that ship with the game.
//
//go:embed trees
var Files embed.FS

const gruntPath = "trees/grunt.yaml"

// Dungeon is some grunts, which share one tree.
type Dungeon struct {
	Grunts []*Grunt
	brains []*engine.Agent[*Grunt] // by grunt
}

// New makes a dungeon whose grunts follow the tree in files.
func New(files fs.FS, grunts int, seed uint64) (*Dungeon, error) {
	tree, err := treefile.Load(files, gruntPath, Registry)
	if err != nil {
		return nil, err
	}
	d := new(Dungeon)
	for i := range grunts {
		brain := tree.NewAgent()
		brain.Seed(seed, uint64(i))
		d.brains = append(d.brains, brain)
		d.Grunts = append(d.Grunts, NewGrunt())
	}
	return d, nil
}

// Tick has every grunt think once.
func (d *Dungeon) Tick(now time.Duration) {
	for i, brain := range d.brains {
		brain.Tick(d.Grunts[i], now)
	}
}

// Reload moves every grunt to the tree that is now in files. A tree with a mistake changes nothing.
func (d *Dungeon) Reload(files fs.FS) error {
	edited, err := treefile.Load(files, gruntPath, Registry)
	if err != nil {
		return err
	}
	for i, brain := range d.brains {
		brain.MoveTo(d.Grunts[i], edited)
	}
	return nil
}
