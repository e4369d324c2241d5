package scenario_test

import (
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing/fstest"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/schema"
	"github.com/rehearse/rehearse/internal/source"
)

// keyedMap says where to find the keys of one kind of map in a scenario file.
type keyedMap struct {
	file string // a scenario file with "@" in place of an entry of the map

	page    string   // of the docs
	heading string   // of the section that describes the map
	tables  []string // how the header of each table begins, whose first column has keys
	notKeys []string // other words in those columns
	inProse []string // the keys that the section has in its text or examples, and in no table
}

const waitTree = "tree: {type: wait, ms: 1}\n"

// keyedMaps goes by the schema's name for each map: that of its definition, or else the key that it is under.
var keyedMaps = map[string]keyedMap{
	"file": {
		file:    waitTree + "@",
		page:    "scenarios.md",
		heading: "The file",
		tables:  []string{"Key"},
	},
	"scenarios": {
		file:    waitTree + "scenarios: {@}",
		page:    "scenarios.md",
		heading: "The file",
		tables:  []string{"Scenario key"},
	},
	"agents": {
		file:    waitTree + "agents: [{@}]",
		page:    "scenes.md",
		heading: "Agents",
		tables:  []string{"Key"},
	},
	"script": {
		file:    waitTree + "default_leaf: {@}",
		page:    "scenarios.md",
		heading: "Leaf scripts",
		tables:  []string{"Script", "Hook"},
		notKeys: []string{"success", "failure", "running"},
		inProse: []string{"cycle"},
	},
	"step": {
		file:    waitTree + "scenarios: {name: s, steps: {@}}",
		page:    "scenarios.md",
		heading: "Steps",
		tables:  []string{"Change", "Ticking"},
		inProse: []string{"expect"},
	},
	"force": {
		file:    waitTree + "scenarios: {name: s, steps: {force: {@}}}",
		page:    "scenarios.md",
		heading: "Steps",
		inProse: []string{"node", "answers", "agent", "then"},
	},
	"expect": {
		file:    waitTree + "scenarios: {name: s, steps: {expect: {@}}}",
		page:    "scenarios.md",
		heading: "Expectations",
		tables:  []string{"Key"},
		inProse: []string{"agent"},
	},
	"invariants": {
		file:    waitTree + "invariants: {@}",
		page:    "scenarios.md",
		heading: "Invariants",
		tables:  []string{"Form"},
		inProse: []string{"name"},
	},
	"explore": {
		file:    waitTree + "explore: {@}",
		page:    "exploring.md",
		heading: "The `explore` key",
		tables:  []string{"Key"},
	},
	"vary": {
		file:    waitTree + "vars: {x: 1}\nexplore: {vary: {x: {@}}}",
		page:    "exploring.md",
		heading: "The `explore` key",
		inProse: []string{"min", "max"},
	},
	"start": {
		file:    waitTree + "scenarios: [{name: a, steps: [{}], start: {@}}]",
		page:    "scenarios.md",
		heading: "Starting in the middle of a run",
		tables:  []string{"Key"},
	},
	"btcpp": {
		file:    "tree: tree.xml\nbtcpp: {@}",
		page:    "btcpp.md",
		heading: "The `btcpp` settings",
		tables:  []string{"Setting"},
	},
}

var _ = Describe("The keys of a scenario file", func() {
	for _, name := range slices.Sorted(maps.Keys(keyedMaps)) {
		m := keyedMaps[name]

		It("are the same in the loader and the schema, for "+name, func() {
			Expect(schemaKeys()[name]).To(ConsistOf(m.loaderKeys()), "the schema's keys differ from the loader's")
		})

		It("are the same in the loader and the docs, for "+name, func() {
			Expect(m.docsKeys()).To(ConsistOf(m.loaderKeys()), "the keys in docs/%s differ from the loader's", m.page)
		})
	}

	It("are compared for every map that the schema has", func() {
		Expect(slices.Sorted(maps.Keys(schemaKeys()))).To(Equal(slices.Sorted(maps.Keys(keyedMaps))))
	})
})

var choicesForUnknownKey = regexp.MustCompile(`has no key 'qqqqqq'; the choices are (.*)`)

// loaderKeys gives the loader an unknown key, and returns the choices that its error lists.
func (m keyedMap) loaderKeys() []string {
	GinkgoHelper()
	const xmlTree = `<root BTCPP_format="4"><BehaviorTree ID="main"><AlwaysSuccess/></BehaviorTree></root>`
	loader := scenario.Loader{Disk: source.Disk{FS: fstest.MapFS{"tree.xml": {Data: []byte(xmlTree)}}}}
	_, err := loader.LoadText("a.scenario.yaml", strings.Replace(m.file, "@", "qqqqqq: 1", 1))
	Expect(err).To(MatchError(MatchRegexp(choicesForUnknownKey.String())))
	choices := choicesForUnknownKey.FindStringSubmatch(err.Error())[1]
	return strings.Split(choices, ", ")
}

// schemaKeys returns the keys of each map that the schema allows no others in, apart from a tree's nodes.
func schemaKeys() map[string][]string {
	GinkgoHelper()
	var root map[string]any
	Expect(json.Unmarshal(schema.Scenario(), &root)).To(Succeed())
	delete(root["definitions"].(map[string]any), "node")
	found := map[string][]string{}
	addSchemaKeys(found, "file", root)
	return found
}

func addSchemaKeys(found map[string][]string, name string, part any) {
	switch part := part.(type) {
	case []any:
		for _, item := range part {
			addSchemaKeys(found, name, item)
		}
	case map[string]any:
		addKeysOfObject(found, name, part)
	}
}

func addKeysOfObject(found map[string][]string, name string, object map[string]any) {
	if object["additionalProperties"] == false {
		found[name] = slices.Sorted(maps.Keys(object["properties"].(map[string]any)))
	}
	for keyword, value := range object {
		if keyword != "properties" && keyword != "definitions" {
			addSchemaKeys(found, name, value)
			continue
		}
		for innerName, inner := range value.(map[string]any) {
			addSchemaKeys(found, innerName, inner)
		}
	}
}

// keyInCell matches a word that is a whole piece of code, or has a colon after it.
var keyInCell = regexp.MustCompile("`([$a-z_][a-z_0-9]*)`|([a-z_]+):")

func (m keyedMap) docsKeys() []string {
	GinkgoHelper()
	section := docsSection(m.page, m.heading)
	keys := map[string]bool{}
	for _, header := range m.tables {
		for _, match := range keyInCell.FindAllStringSubmatch(firstColumn(section, header), -1) {
			keys[match[1]+match[2]] = true
		}
	}
	for _, word := range m.notKeys {
		delete(keys, word)
	}
	for _, key := range m.inProse {
		asCode := regexp.MustCompile("(`|{|, )" + key + "[`:,}]")
		if asCode.MatchString(section) {
			keys[key] = true
		}
	}
	return slices.Sorted(maps.Keys(keys))
}

// docsSection returns the text under a second-level heading, with its subsections.
func docsSection(page, heading string) string {
	GinkgoHelper()
	text, err := os.ReadFile(filepath.Join("..", "..", "docs", page))
	Expect(err).NotTo(HaveOccurred())
	_, rest, found := strings.Cut(string(text), "\n## "+heading+"\n")
	Expect(found).To(BeTrue(), "docs/%s has no heading %q", page, heading)
	section, _, _ := strings.Cut(rest, "\n## ")
	return section
}

// firstColumn returns the first cell of each row of a table, a line each.
func firstColumn(section, header string) string {
	GinkgoHelper()
	_, rest, found := strings.Cut(section, "\n| "+header+" |")
	Expect(found).To(BeTrue(), "no table begins with %q", header)
	table, _, _ := strings.Cut(rest, "\n\n")
	var cells []string
	for _, row := range strings.Split(table, "\n")[1:] {
		cell, _, _ := strings.Cut(strings.TrimPrefix(row, "|"), "|")
		cells = append(cells, cell)
	}
	return strings.Join(cells, "\n")
}
