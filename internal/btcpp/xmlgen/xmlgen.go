// Package xmlgen writes random BehaviorTree.CPP trees, for property tests.
//
// Their leaves are the action A and the condition C. Their keys are count, place and ms (whole numbers),
// flag (a bool) and word (a text).
package xmlgen

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// Guard is the ID of a decorator that the trees have, and that must be made to act as a guard.
const Guard = "OwnGuard"

// Generator writes trees of some node types.
type Generator struct {
	Rand        *rand.Rand
	Types       []string // it panics at one that it has no form for
	Version     int      // 3, 4, or 0 for none
	AlwaysWraps bool     // a RoundRobin has no port

	subtrees []string
}

// form is how a type is written. In its ports, "[a|b]" stands for either.
type form struct {
	fewest, most int // children
	ports        string
}

const (
	count     = `"[0|1|2|3|{count}]"`
	threshold = `"[-2|-1|0|1|2|{count}]"`
	millis    = `"[0|100|250|{ms}]"`
	onOrOff   = `"[true|false|{flag}]"`
	key       = `"[count|flag|word|made]"`
	answer    = `"[SUCCESS|FAILURE|RUNNING|SKIPPED]"`
	condition = `"[flag|!flag|count &lt; 1|count == 2|count &gt;= 1 &amp;&amp; flag|word == '1'|@flag]"`
	statement = `"[flag = !flag|count = 0|count = count &lt; 2 ? count + 1 : 0|made := count|word = '1'|@flag = true]"`
	compared  = `value_A="{count}" value_B="[0|1|{place}]" return_on_mismatch="[SUCCESS|FAILURE|RUNNING]"`
	queue     = `queue="[1|1;0|{word}]" if_empty=` + answer
)

var (
	plainDecorator = form{1, 1, ""}
	plainControl   = form{1, 3, ""}
)

var forms = map[string]form{
	"AlwaysSuccess":   {},
	"AlwaysFailure":   {},
	"Sleep":           {0, 0, `msec="[100|300|{ms}]"`},
	"Script":          {0, 0, "code=" + statement},
	"ScriptCondition": {0, 0, "code=" + condition},
	"SetBlackboard":   {0, 0, "output_key=" + key + ` value="[1|0|{count}|{word}]"`},
	"UnsetBlackboard": {0, 0, "key=" + key},
	"WasEntryUpdated": {0, 0, "entry=" + key},

	"Inverter":                plainDecorator,
	"ForceSuccess":            plainDecorator,
	"ForceFailure":            plainDecorator,
	"KeepRunningUntilFailure": plainDecorator,
	"SingleTrigger":           plainDecorator,
	"GoalUpdater":             plainDecorator,
	"DistanceController":      plainDecorator,
	"SpeedController":         plainDecorator,
	"GoalUpdatedController":   plainDecorator,
	"PathLongerOnApproach":    plainDecorator,
	Guard:                     plainDecorator,
	"RateController":          {1, 1, `hz="[4|{count}]"`},
	"Repeat":                  {1, 1, "num_cycles=" + count},
	"RetryUntilSuccessful":    {1, 1, "num_attempts=" + count},
	"RunOnce":                 {1, 1, "then_skip=" + onOrOff},
	"Timeout":                 {1, 1, "msec=" + millis},
	"Delay":                   {1, 1, "delay_msec=" + millis},
	"Precondition":            {1, 1, "if=" + condition + " else=" + answer},
	"SkipUnlessUpdated":       {1, 1, "entry=" + key},
	"WaitValueUpdate":         {1, 1, "entry=" + key},
	"LoopInt":                 {1, 1, queue + ` value="{count}"`},
	"LoopBool":                {1, 1, queue + ` value="{flag}"`},
	"LoopDouble":              {1, 1, queue + ` value="{made}"`},
	"LoopString":              {1, 1, queue + ` value="{word}"`},
	"BlackboardCheckInt":      {1, 1, compared},
	"BlackboardCheckBool":     {1, 1, compared},
	"BlackboardCheckDouble":   {1, 1, compared},
	"BlackboardCheckString":   {1, 1, compared},

	"Sequence":            plainControl,
	"Fallback":            plainControl,
	"AsyncSequence":       plainControl,
	"AsyncFallback":       plainControl,
	"SequenceWithMemory":  plainControl,
	"SequenceStar":        plainControl,
	"ReactiveSequence":    plainControl,
	"ReactiveFallback":    plainControl,
	"PipelineSequence":    plainControl,
	"NonblockingSequence": plainControl,
	"RoundRobin":          {1, 3, "wrap_around=" + onOrOff},
	"PersistentSequence":  {1, 3, `current_child_idx="{place}"`},
	"IfThenElse":          {2, 3, ""},
	"WhileDoElse":         {2, 3, ""},
	"TryCatch":            {2, 3, "catch_on_halt=" + onOrOff},
	"ParallelAll":         {2, 3, "max_failures=" + threshold},
	"Parallel":            {2, 3, "success_count=" + threshold + ` failure_count="[-1|0|1|2]"`},
	"RecoveryNode":        {2, 2, "number_of_retries=" + count},
	"Switch2":             switchOf(2),
	"Switch3":             switchOf(3),
	"Switch4":             switchOf(4),
	"Switch5":             switchOf(5),
	"Switch6":             switchOf(6),
}

func switchOf(cases int) form {
	return form{cases + 1, cases + 1, `variable="[{count}|{word}]" case_1="0" case_2="1"`}
}

// common is the types that real trees have most of, and that are drawn more often.
var common = []string{"Sequence", "Fallback", "ReactiveSequence", "ReactiveFallback", "PipelineSequence", "Timeout"}

// File writes a whole file, whose main tree has at most so many levels above its leaves.
func (g *Generator) File(depth int) string { return g.FileWith(g.Node(depth)) }

// FileWith writes a file for a main tree, with the subtrees of all the nodes that have been written so far.
func (g *Generator) FileWith(main string) string {
	format := ` BTCPP_format="4"`
	if g.Version == 3 {
		format = ""
	}
	return `<root` + format + ` main_tree_to_execute="Main"><BehaviorTree ID="Main">` + main + `</BehaviorTree>` +
		strings.Join(g.subtrees, "") + `<TreeNodesModel><Condition ID="C"/></TreeNodesModel></root>`
}

func (g *Generator) oneOf(choices ...string) string { return choices[g.Rand.IntN(len(choices))] }

var alternatives = regexp.MustCompile(`\[.*?]`)

func (g *Generator) choose(text string) string {
	return alternatives.ReplaceAllStringFunc(text, func(list string) string {
		return g.oneOf(strings.Split(strings.Trim(list, "[]"), "|")...)
	})
}

// Node writes an element with at most so many levels above its leaves.
func (g *Generator) Node(depth int) string {
	switch {
	case depth == 0 || g.Rand.IntN(8) == 0:
		return g.element(g.leafType(), 0)
	case g.Rand.IntN(12) == 0:
		return g.subtree(depth)
	case g.Rand.IntN(4) == 0:
		return g.element(g.oneOf(common...), depth)
	case g.Rand.IntN(30) == 0:
		return g.element(Guard, depth)
	}
	return g.element(g.oneOf(g.Types...), depth)
}

func (g *Generator) leafType() string {
	for g.Rand.IntN(3) == 0 {
		for range 10 {
			if id := g.oneOf(g.Types...); forms[id].most == 0 {
				return id
			}
		}
	}
	return g.oneOf("A", "C")
}

func (g *Generator) element(id string, depth int) string {
	f, known := forms[id]
	if !known && id != "A" && id != "C" {
		panic("xmlgen has no form for " + id)
	}
	switch {
	case id == "RoundRobin" && (g.AlwaysWraps || g.Version == 3):
		f.ports = ""
	case id == "Parallel" && g.Version == 3:
		f.ports = strings.ReplaceAll(f.ports, "_count=", "_threshold=")
	}
	const wide = 4 // the children of a wider node are leaves, to keep the tree small
	if f.fewest > wide {
		depth = 1
	}
	var children strings.Builder
	for range f.fewest + g.Rand.IntN(f.most-f.fewest+1) {
		children.WriteString(g.Node(depth - 1))
	}
	return fmt.Sprintf("<%s %s%s>%s</%s>", id, g.choose(f.ports), g.scripts(), children.String(), id)
}

// scripts sometimes gives a node some of the eight script attributes.
func (g *Generator) scripts() string {
	written := ""
	if g.Version == 4 && g.Rand.IntN(4) == 0 {
		written += " [_skipIf|_while|_successIf|_failureIf]=" + condition
	}
	if g.Version == 4 && g.Rand.IntN(6) == 0 {
		written += " [_onSuccess|_onFailure|_onHalted|_post]=" + statement
	}
	return g.choose(written)
}

func (g *Generator) subtree(depth int) string {
	body := g.Node(depth - 1)
	id := fmt.Sprint("S", len(g.subtrees))
	g.subtrees = append(g.subtrees, `<BehaviorTree ID="`+id+`">`+body+`</BehaviorTree>`)
	tag := `SubTree _autoremap="true" [|count="{place}"|count="1"]`
	if g.Version == 3 {
		tag = `[SubTree __shared_blackboard="true"|SubTreePlus __autoremap="true" count="1"|SubTree count="place"]`
	}
	return fmt.Sprintf(`<%s ID="%s"%s/>`, g.choose(tag), id, g.scripts())
}
