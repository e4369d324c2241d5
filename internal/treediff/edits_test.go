package treediff_test

import (
	"fmt"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
	"github.com/rehearse/rehearse/internal/treediff"
)

func node(kind, name string, children ...string) string {
	return fmt.Sprintf("{type: %s, name: %s, children: [%s]}", kind, name, strings.Join(children, ", "))
}

func action(name string) string { return "{type: action, name: " + name + "}" }

func load(g Gomega, tree string) *shape.Tree {
	file, err := scenario.Loader{}.LoadText("a.scenario.yaml", "default_leaf: success\nexplore: {}\ntree: "+tree)
	g.Expect(err).NotTo(HaveOccurred())
	return file.Roles[0].Tree
}

func TestEdits(t *testing.T) {
	a, b, c := action("a"), action("b"), action("c")
	old := node("sequence", "root", a, b, c)
	for want, changed := range map[string]string{
		"":                                  old,
		"removed b":                         node("sequence", "root", a, c),
		"added d":                           node("sequence", "root", a, b, action("d"), c),
		"moved a, to child 3 of root":       node("sequence", "root", b, c, a),
		"changed root: name root → top":     node("sequence", "top", a, b, c),
		"changed root: sequence → selector": node("selector", "root", a, b, c),
		"added rest, above b and c":         node("sequence", "root", a, node("sequence", "rest", b, c)),
	} {
		g := NewWithT(t)
		before, after := load(g, old), load(g, changed)
		var told []string
		for _, edit := range treediff.New(before, after, before.Likenesses(), after.Likenesses()).Edits() {
			told = append(told, string(edit.Kind)+" "+edit.Text)
		}
		g.Expect(strings.Join(told, "\n")).To(Equal(want))
	}
}
