package treefile_test

import (
	"errors"
	"strings"
	"testing"
	"testing/fstest"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/treefile"
)

func folder(namesAndTexts map[string]string) fstest.MapFS {
	files := fstest.MapFS{}
	for name, text := range namesAndTexts {
		files[name] = &fstest.MapFile{Data: []byte(text)}
	}
	return files
}

func TestSubtreesComeFromFilesAndThenFromTheRegistry(t *testing.T) {
	g := NewWithT(t)
	withTrees := registry
	withTrees.Trees = map[string]*engine.Spec{
		"attack": {Type: "wait", Name: "hidden"},
		"rest":   {Type: "wait", Name: "nap"},
	}
	tree, err := treefile.Load(folder(map[string]string{
		"a/grunt.yaml":  "{type: sequence, children: [{type: tree, name: attack}, {type: tree, name: rest}]}",
		"a/attack.json": `{"type": "action", "name": "strike"}`,
	}), "a/grunt.yaml", withTrees)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect([]string{tree.Node(1).Label, tree.Node(2).Label}).To(Equal([]string{"strike", "nap"}))
	g.Expect(tree.NewAgent().Tick(new(grunt), 0)).To(Equal(engine.Success))
	g.Expect(withTrees.Trees["attack"].Name).To(Equal("hidden"), "the registry is left alone")
}

func TestAMistakeHasItsPlace(t *testing.T) {
	for name, c := range map[string]struct {
		text    string
		line    int
		message string
	}{
		"bad syntax":          {"type: wait\n\tms: 1", 2, "tab"},
		"a leaf with no code": {"type: action\nname: roar", 2, "roar"},
		"an unknown type":     {"\ntype: hpBelow", 2, "hpBelow"},
		"a missing subtree":   {"type: tree\nname: rest", 2, "rest"},
		"a cycle":             {"type: tree\nname: grunt", 2, "grunt"},
		"a wrong value":       {"type: wait\nms: soon", 2, "ms"},
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			tree, err := treefile.Load(folder(map[string]string{"grunt.yaml": c.text}), "grunt.yaml", registry)
			g.Expect(tree).To(BeNil())
			first, _ := errors.AsType[*treefile.Error](err)
			g.Expect(first).To(And(
				HaveField("File", "grunt.yaml"),
				HaveField("Line", c.line),
				HaveField("Message", ContainSubstring(c.message)),
			))
		})
	}
}

func TestEveryMistakeHasALine(t *testing.T) {
	const text = "type: sequence\nchildren:\n- {type: action, name: a}\n- {type: action, name: b}"
	_, err := treefile.Load(folder(map[string]string{"grunt.yaml": text}), "grunt.yaml", registry)
	NewWithT(t).Expect(strings.Split(err.Error(), "\n")).
		To(HaveExactElements(HavePrefix("grunt.yaml:3:"), HavePrefix("grunt.yaml:4:")))
}

func TestAMissingFileIsAnError(t *testing.T) {
	g := NewWithT(t)
	_, err := treefile.Load(folder(map[string]string{"grunt.yaml": ""}), "grnut.yaml", registry)
	g.Expect(err).To(MatchError(ContainSubstring("did you mean 'grunt.yaml'")))
	_, err = treefile.Load(nil, "grunt.yaml", registry)
	g.Expect(err).To(MatchError(ContainSubstring("no file system")))
}
