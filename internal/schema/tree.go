package schema

import (
	"maps"
	"slices"
)

// Tree returns the schema of a JSON or YAML tree.
func Tree() []byte { return encode("rehearse tree", ref("node"), properties{"node": node()}) }

func node() *schema {
	child := properties{"child": ref("node")}
	children := properties{"children": someOf(ref("node"))}
	ms := properties{"ms": duration().about("Milliseconds, or a duration such as 1.5s.")}
	threshold := func(description string) *schema { return anyOf(fromZero(), plainWords("all")).about(description) }
	forms := []struct {
		types              []string
		required, optional []properties
	}{
		{types: []string{"condition", "action", "tree"}, required: []properties{{"name": name()}}},
		{types: []string{"wait"}, required: []properties{ms}},
		{types: []string{"sequence", "selector"}, required: []properties{children}},
		{[]string{"reactiveSequence", "reactiveSelector"}, []properties{children},
			[]properties{{"haltFirst": flag().about("Halt the running child before an earlier child's action is called.")}}},
		{[]string{"parallel"}, []properties{children}, []properties{{
			"succeed": threshold("How many children must succeed. All by default."), "fail": threshold("How many must fail. 1 by default."),
		}}},
		{types: []string{"invert", "succeed"}, required: []properties{child}},
		{types: []string{"repeat", "retry"}, required: []properties{child, {"times": anyOf(fromOne(), unlimited())}}},
		{types: []string{"cooldown", "timeout"}, required: []properties{child, ms}},
		{types: []string{"finally"}, required: []properties{child, {"cleanup": name().about("The action to call once the child ends in any way.")}}},
		{types: []string{"chance"}, required: []properties{child, {"p": probability()}}},
	}
	var types []string
	node := &schema{Type: []string{"object"}, Required: []string{"type"}}
	for _, form := range forms {
		then := object(properties{
			"type":    {},
			"name":    scalar(),
			"$schema": typed("string"),
			"nolint":  orNothing(list(typed("string"))).about("Lint rules to silence here."),
		})
		for _, keys := range form.required {
			then.Required = append(then.Required, slices.Sorted(maps.Keys(keys))...)
		}
		for _, keys := range slices.Concat(form.required, form.optional) {
			maps.Copy(then.Properties, keys)
		}
		types = append(types, form.types...)
		node.AllOf = append(node.AllOf, &schema{If: &schema{Properties: properties{"type": words(form.types...)}, Required: []string{"type"}}, Then: then})
	}
	node.Properties = properties{"type": words(types...)}
	return node
}
