package schema

import "slices"

// Scenario returns the schema of a scenario file.
func Scenario() []byte {
	file := object(properties{
		"$schema":      typed("string"),
		"tree":         typed("string", "object").about("A path to a JSON, YAML or XML tree, or the root node."),
		"trees":        table(typed("string", "object")).about("Named subtrees, each a path or a node."),
		"types":        table(declaredType()).about("What each of your own node types is, where no Go code is bound."),
		"go":           flag().about("The file needs Go code, so only a Go test runs it."),
		"vars":         values().about("Variables and their first values, one copy for each agent."),
		"shared":       values().about("Variables with one copy for all agents."),
		"agents":       agents().about("A count, or a list of names and of maps with a name."),
		"world":        orNothing(list(typed("string"))).about("Effects that run before every tick."),
		"leaves":       table(ref("script")).about("A script for each leaf name."),
		"default_leaf": ref("script").about("The script of every other leaf."),
		"dt":           clockStep().about("The clock's step. 100ms by default."),
		"seed":         seed().about("Seeds chance and randomSelector nodes."),
		"invariants":   orNothing(list(invariant())).about("What must hold after every tick."),
		"explore":      orNothing(explore()).about("The inputs that rehearse explore may choose."),
		"btcpp":        btcpp().about("How to read and tick a BehaviorTree.CPP tree."),
		"scenarios":    orNothing(list(scenario())),
		"may_lack":     orNothing(list(name())).about("Leaves that the file may name though the tree lacks them."),
		"nolint":       noLint().about("Rules to silence: a list, or a map from each rule to its nodes or to 'all'."),
	})
	// Go code may bring node types of its own, or the whole tree. So trees are checked only in other files.
	needsGo := having("go")
	needsGo.Properties = properties{"go": anyOf(&schema{Const: new(true)}, plainWords("true", "yes", "on"))}
	file.If = needsGo
	file.Else = anyOf(having("tree"), having("agents"))
	file.Else.If = having("types") // nor can the user's own types be checked
	file.Else.Else = inlineTrees()
	file.Else.Else.Properties["agents"] = inlineTreesOfAgents()

	definitions := properties{"node": node(), "script": script(), "step": step(), "expect": expect()}
	return encode("rehearse scenario file", file, definitions)
}

// inlineTrees checks the nodes under 'tree' and 'trees'.
func inlineTrees() *schema {
	tree := &schema{If: typed("object"), Then: ref("node")}
	return &schema{Properties: properties{"tree": tree, "trees": table(tree)}}
}

// inlineTreesOfAgents is inlineTrees for one agent or a list. It passes over an agent with its own types.
func inlineTreesOfAgents() *schema {
	agent := schema{If: having("types"), Else: inlineTrees()}
	oneOrList := agent
	oneOrList.Items = &agent
	return &oneOrList
}

func values() *schema     { return table(scalar()) }
func expression() *schema { return typed("string", "boolean") }
func answer() *schema     { return anyOf(words("success", "failure", "running"), flag()) }

// declaredType is a value of 'types'.
func declaredType() *schema {
	types := []string{"decorator", "choice"}
	for _, f := range nodeForms() {
		types = append(types, f.types...)
	}
	return words(slices.DeleteFunc(types, func(typ string) bool { return typ == "tree" })...)
}

// agents takes a lone number for a count, never for a name.
func agents() *schema {
	names := someOf(anyOf(name(), agent()))
	names.Not = typed("number")
	return anyOf(fromOne(), names)
}

func agent() *schema {
	return object(properties{
		"name":   name(),
		"count":  fromOne().about("Make this many, named as in grunt_0 and grunt_1."),
		"vars":   values().about("First values in place of the file's."),
		"tree":   typed("string", "object").about("A path or the root node, in place of the file's tree."),
		"trees":  table(typed("string", "object")).about("Subtrees, beside or in place of the file's."),
		"types":  table(declaredType()).about("Your own node types, beside or in place of the file's."),
		"btcpp":  btcpp().about("Settings, beside or in place of the file's."),
		"leaves": table(ref("script")).about("Scripts in place of the file's."),
	}, "name")
}

func noLint() *schema {
	return orNothing(anyOf(list(typed("string")), table(orNothing(list(scalar())))))
}

func commands() *schema { return orNothing(list(typed("string"))) }

func script() *schema {
	answers := func() *schema { return anyOf(someOf(answer()), someOf(fromZero()), expression()) }
	effects := func(when string) *schema {
		return list(typed("string")).about("Statements such as hp -= 1, run " + when + ".")
	}
	const amountPattern = `[a-zA-Z_]\w*\.[a-zA-Z_]|[\w)"']\s*[*/?(]|[\w)]\s+[-+]\s|^[a-zA-Z]\w*$`
	amount := &schema{Type: []string{"string"}, Pattern: amountPattern}
	outcome := anyOf(words("success", "failure"), flag())
	form := object(properties{
		"answers":      answers().about("A status, an expression, or a list with one status for each call."),
		"cycle":        flag().about("Wrap round at the end of a list."),
		"takes":        anyOf(duration(), amount).about("Run for this long: a duration, or an expression in ms."),
		"when_fresh":   answer().about("The answer to the first call after a reset."),
		"then":         someOf(outcome).about("How each attempt ends. Success by default."),
		"succeed_when": expression(),
		"fail_when":    expression(),
		"on_start":     effects("when the leaf starts"),
		"on_tick":      effects("at each call"),
		"on_success":   effects("when it succeeds"),
		"on_failure":   effects("when it fails"),
		"on_halt":      effects("when it is halted"),
	})
	form.Dependencies = map[string][]string{"then": {"takes"}}
	form.OneOf = []*schema{having("answers"), having("takes"), anyOf(having("succeed_when"), having("fail_when"))}
	return anyOf(answers(), form)
}

func scenario() *schema {
	return object(properties{
		"name":   name(),
		"tags":   orNothing(list(name())),
		"golden": anyOf(flag(), words("brief")).about("Compare the run with a golden file."),
		"vars":   values().about("First values in place of the file's."),
		"leaves": table(ref("script")).about("Scripts in place of the file's."),
		"start":  start().about("The state to begin in, in the middle of a run."),
		"steps":  anyOf(&schema{Type: []string{"array"}, Items: orNothing(ref("step")), MinItems: 1}, ref("step")),
	}, "name", "steps")
}

func start() *schema {
	return object(properties{
		"after":     duration().about("The time of the last tick before the scenario."),
		"running":   table(duration()).about("The running nodes, and when each started. Those above them run too."),
		"passes":    table(fromZero()).about("The passes that a repeat or a retry has made."),
		"cooldowns": table(duration()).about("When the time of a cooldown began."),
		"finished":  table(answer()).about("The finished children of a parallel or a randomSelector."),
	})
}

func step() *schema {
	step := object(properties{
		"set":    values().about("Values for variables: hp is every agent's, ada.hp one agent's."),
		"do":     commands().about("Commands of the Go code: hurt(5) for every agent, ada.hurt(5) for one."),
		"leaves": table(ref("script")).about("Replaces these scripts from here on."),
		"force":  orNothing(list(force())).about("Answers to use, in call order, in place of a script's own."),
		"ticks":  fromOne(),
		"for":    clockStep().about("Tick for this long."),
		"at":     duration().about("Tick once, at this time."),
		"until":  expression().about("Tick until this holds for every agent."),
		"within": duration().about("How long 'until' may take."),
		"reset":  anyOf(flag(), someOf(name())).about("Reset all agents, or these, and do not tick."),
		"halt":   anyOf(flag(), someOf(name())).about("The same, but they keep their cooldowns."),
		"expect": list(ref("expect")),
	})
	step.Dependencies = map[string][]string{"until": {"within"}, "within": {"until"}}
	isFalse := anyOf(&schema{Const: new(false)}, plainWords("false", "no", "off"))
	modes := []*schema{having("ticks"), having("for"), having("at"), having("until")}
	for _, key := range []string{"reset", "halt"} {
		resets := having(key)
		resets.Properties = properties{key: not(isFalse)}
		modes = append(modes, resets)
	}
	step.AllOf = []*schema{atMostOne(modes...)}
	return step
}

func force() *schema {
	counted := &schema{Type: []string{"string"}, Pattern: `^\w+ x[1-9][0-9]*$`}
	return object(properties{
		"node":    name(),
		"agent":   name(),
		"answers": someOf(anyOf(answer(), words("hit", "miss"), fromZero(), counted)),
		"then":    words("reset", "halt").about("What the leaf does to its own agent at the last answer."),
	}, "node", "answers")
}

func expect() *schema {
	return object(properties{
		"agent":          name().about("Check only this agent, or these of one kind."),
		"status":         words("success", "failure", "running", "skipped").about("The root's last answer."),
		"running":        list(name()).about("Exactly these actions are running, in tree order."),
		"halted":         list(name()).about("Exactly these actions were halted during the step, in this order."),
		"actions":        list(typed("string")).about("The calls and halts of actions in each tick of the step."),
		"halt_order":     list(name()).about("Every node halted during the step, by name or path."),
		"events":         list(typed("string")).about("Every leaf call and halt in the step, as in 'hurt success'."),
		"events_include": list(typed("string")).about("These events happened in this order, among any others."),
		"trace":          typed("string").about("The last tick's trace."),
		"that":           list(expression()).about("Expressions that hold."),
	})
}

func invariant() *schema {
	inv := object(properties{
		"name":            name(),
		"always":          expression(),
		"never":           expression(),
		"while":           expression(),
		"eventually":      expression(),
		"within":          duration(),
		"possibly":        expression().about("Some run makes it true. Only a search can check that."),
		"always_possibly": expression().about("From every state, some run still makes it true."),
	}, "name")
	inv.OneOf = []*schema{
		having("always"), having("never"), having("while"), having("possibly"), having("always_possibly"),
	}
	inv.Dependencies = map[string][]string{
		"while":      {"eventually", "within"},
		"eventually": {"while"},
		"within":     {"while"},
	}
	return inv
}

func explore() *schema {
	free := anyOf(list(name()), table(someOf(anyOf(words("all", "success", "failure", "running"), flag()))))
	span := object(properties{"min": integer(), "max": integer()}, "min", "max")
	return object(properties{
		"vary":  table(anyOf(someOf(scalar()), span)).about("The values that each variable may be given."),
		"free":  orNothing(free).about("Leaves that may answer anything, all of them, or the answers of each."),
		"do":    commands().about("Commands of the Go code, each of which may be called before a tick."),
		"dt":    someOf(clockStep()).about("The steps that the clock may take."),
		"reset": flag().about("An agent may be reset before any tick."),
	})
}

func btcpp() *schema {
	knownNode := anyOf(typed("string"), having("node"))
	return object(properties{
		"version":    typed("number", "string").about("The major version of BehaviorTree.CPP: 3 or 4."),
		"nav2":       words("humble", "jazzy", "kilted", "lyrical").about("The release of Nav2."),
		"include":    list(typed("string")).about("Further files with subtrees."),
		"enums":      table(integer()).about("The enums that the program registers."),
		"conditions": list(name()).about("The leaves that are conditions, for those with no model."),
		"main":       name().about("The ID of the tree to run."),
		"models":     list(typed("string")).about("Files with a TreeNodesModel."),
		"tick":       words("once", "exactly_once"),
		"acts_as":    table(knownNode).about("The known node that each of your own acts as."),
	})
}
