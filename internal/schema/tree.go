package schema

import "strings"

// Tree returns the schema of a JSON or YAML tree.
func Tree() []byte { return encode("rehearse tree", ref("node"), properties{"node": anyNode()}) }

// form is the keys that some node types have, besides those that every node has.
type form struct {
	types    []string
	required []key
	optional []key
}

type key struct {
	name  string
	value *schema
}

// valueOrPort also allows a subtree's port, as in "{windup}", for any key but the children.
func (k key) valueOrPort() *schema {
	if k.name == "child" || k.name == "children" {
		return k.value
	}
	port := &schema{Type: []string{"string"}, Pattern: `^\{[^{}]+\}$`}
	return anyOf(k.value, port).about(k.value.Description)
}

// nodeForms has a form for every built-in type.
func nodeForms() []form {
	threshold := func() *schema { return anyOf(fromZero(), plainWords("all")) }
	var (
		leafName  = key{"name", name()}
		child     = key{"child", ref("node")}
		children  = key{"children", someOf(ref("node"))}
		ms        = key{"ms", duration().about("Milliseconds, or a duration such as 1.5s.")}
		times     = key{"times", anyOf(fromOne(), unlimited())}
		p         = key{"p", probability()}
		cleanup   = key{"cleanup", name().about("The action to call once the child ends in any way.")}
		succeed   = key{"succeed", threshold().about("How many children must succeed. All by default.")}
		fail      = key{"fail", threshold().about("How many must fail. 1 by default.")}
		from      = key{"from", words("end", "start", "success").about("When the time starts. At the end by default.")}
		weights   = key{"weights", someOf(typed("number", "string")).about("A weight for each child. 1 by default.")}
		ports     = key{"ports", typed("object").about("Named settings. In a subtree, \"{name}\" stands for one.")}
		haltFirst = key{"haltFirst", flag().about("Halt the running child before an earlier child's action is called.")}
	)
	return []form{
		{types: []string{"condition", "action", "tree"}, required: []key{leafName}, optional: []key{ports}},
		{types: []string{"wait"}, required: []key{ms}},
		{types: []string{"sequence", "selector"}, required: []key{children}},
		{
			types:    []string{"reactiveSequence", "reactiveSelector"},
			required: []key{children},
			optional: []key{haltFirst},
		},
		{types: []string{"parallel"}, required: []key{children}, optional: []key{succeed, fail}},
		{types: []string{"invert", "succeed"}, required: []key{child}},
		{types: []string{"repeat", "retry"}, required: []key{child, times}},
		{types: []string{"randomSelector"}, required: []key{children}, optional: []key{weights}},
		{types: []string{"timeout"}, required: []key{child, ms}},
		{types: []string{"cooldown"}, required: []key{child, ms}, optional: []key{from}},
		{types: []string{"finally"}, required: []key{child, cleanup}},
		{types: []string{"chance"}, required: []key{child, p}},
	}
}

func builtInTypes() []string {
	var types []string
	for _, f := range nodeForms() {
		types = append(types, f.types...)
	}
	return types
}

// node is a node of any built-in type.
func node() *schema {
	node := having("type")
	for _, f := range nodeForms() {
		node.AllOf = append(node.AllOf, f.rule())
	}
	node.Properties = properties{"type": words(builtInTypes()...)}
	return node
}

// anyNode is a node of a built-in type, or of the user's own. Only the children of the latter can be checked.
func anyNode() *schema {
	s := node()
	ownType := &schema{Type: []string{"string"}, MinLength: 1, Not: nearMisses(builtInTypes())}
	s.Properties["type"] = anyOf(s.Properties["type"], ownType)
	// A built-in type's rule checks its children, and a second check would double the work at each level.
	s.If = &schema{Properties: properties{"type": words(builtInTypes()...)}}
	s.Else = &schema{Properties: properties{"child": ref("node"), "children": list(ref("node"))}}
	return s
}

// rule says that a node with one of the form's types has the form's keys, and no others.
func (f form) rule() *schema {
	hasType := &schema{Properties: properties{"type": words(f.types...)}, Required: []string{"type"}}
	hasKeys := object(properties{
		"type":    {},
		"name":    scalar(),
		"$schema": typed("string"),
		"nolint":  orNothing(list(typed("string"))).about("Lint rules to silence here."),
	})
	for _, k := range f.required {
		hasKeys.Required = append(hasKeys.Required, k.name)
		hasKeys.Properties[k.name] = k.valueOrPort()
	}
	for _, k := range f.optional {
		hasKeys.Properties[k.name] = k.valueOrPort()
	}
	return &schema{If: hasType, Then: hasKeys}
}

// nearMisses matches each word with a letter added, dropped or changed, or with two neighbouring letters swapped.
func nearMisses(all []string) *schema {
	const separator = "[-_]?"
	pattern := func(letters string) string { return anyCasePattern(letters, separator) }
	var misses []string
	for _, word := range all {
		for i := range len(word) {
			before := pattern(word[:i])
			added := before + "." + pattern(word[i:])
			droppedOrChanged := before + ".?" + pattern(word[i+1:])
			misses = append(misses, added, droppedOrChanged)
			if i+1 < len(word) {
				misses = append(misses, before+pattern(word[i+1:i+2]+word[i:i+1]+word[i+2:]))
			}
		}
		misses = append(misses, pattern(word)+".")
	}
	return &schema{Pattern: "^(" + strings.Join(misses, "|") + ")$"}
}
