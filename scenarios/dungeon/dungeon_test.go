package dungeon_test

import (
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/scenarios/dungeon"
)

// edited returns the game's trees with one text replaced in the grunt's.
func edited(g Gomega, old, replacement string) fs.FS {
	grunt, err := dungeon.Files.ReadFile("trees/grunt.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(string(grunt)).To(ContainSubstring(old))
	attack, err := dungeon.Files.ReadFile("trees/attack.yaml")
	g.Expect(err).NotTo(HaveOccurred())
	return fstest.MapFS{
		"trees/grunt.yaml":  {Data: []byte(strings.Replace(string(grunt), old, replacement, 1))},
		"trees/attack.yaml": {Data: attack},
	}
}

// jabbing returns a dungeon whose one grunt has begun a jab at time 0.
func jabbing(g Gomega) (*dungeon.Dungeon, *dungeon.Grunt) {
	d, err := dungeon.New(edited(g, "weights: [3, 1]", "weights: [1, 0]"), 1, 0)
	g.Expect(err).NotTo(HaveOccurred())
	grunt := d.Grunts[0]
	grunt.SeesHero = true
	d.Tick(0)
	g.Expect(grunt.Clip).To(Equal("jab"))
	return d, grunt
}

func TestAnEditedWindUpKeepsItsStart(t *testing.T) {
	g := NewWithT(t)
	d, grunt := jabbing(g)
	g.Expect(d.Reload(edited(g, "windup: 200, damage: 1", "windup: 300, damage: 2"))).To(Succeed())
	d.Tick(200 * time.Millisecond)
	g.Expect(grunt.Dealt).To(BeZero())
	d.Tick(300 * time.Millisecond)
	g.Expect(grunt.Dealt).To(Equal(2))
}

func TestARemovedActionIsHalted(t *testing.T) {
	g := NewWithT(t)
	d, err := dungeon.New(dungeon.Files, 2, 0)
	g.Expect(err).NotTo(HaveOccurred())
	d.Tick(0)
	g.Expect(d.Grunts).To(HaveEach(HaveField("Clip", "walk")))
	g.Expect(d.Reload(edited(g, "{type: action, name: patrol}", "{type: wait, ms: 500}"))).To(Succeed())
	g.Expect(d.Grunts).To(HaveEach(HaveField("Clip", "")))
}

func TestAMistakeIsReportedAtItsLineAndChangesNothing(t *testing.T) {
	g := NewWithT(t)
	d, grunt := jabbing(g)
	g.Expect(d.Reload(edited(g, "hp: 3", "hp: low"))).To(MatchError(HavePrefix("trees/grunt.yaml:10:")))
	g.Expect(d.Reload(edited(g, "damage: 4", "damage: lots"))).To(MatchError(ContainSubstring("damage")))
	d.Tick(200 * time.Millisecond)
	g.Expect(grunt.Dealt).To(Equal(1))
}
