package btcpp

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/shape"
)

// nodeType is one entry of a catalog.
type nodeType struct {
	name  string
	rule  rule
	role  role
	kind  shape.Kind
	ports []portSpec // those that its rule uses

	fewest, most  int    // children, or the tick throws; 0 for any number
	withholds     string // see [shape.Node]
	hasOtherPorts bool   // any other attribute is shown, and is no mistake
	isNav2        bool
}

// role is how many children a type has: none, one, or one or more.
type role uint8

const (
	leaf role = iota
	decorator
	control
)

func newLeaf(r rule, ports ...portSpec) *nodeType {
	return &nodeType{rule: r, role: leaf, ports: ports}
}

func newDecorator(r rule, ports ...portSpec) *nodeType {
	return &nodeType{rule: r, role: decorator, ports: ports}
}

func newControl(r rule, ports ...portSpec) *nodeType {
	return &nodeType{rule: r, role: control, ports: ports}
}

func (t *nodeType) as(kind shape.Kind) *nodeType {
	t.kind = kind
	return t
}

func (t *nodeType) needing(fewest, most int) *nodeType {
	t.fewest = fewest
	t.most = most
	return t
}

func (t *nodeType) withholding(why string) *nodeType {
	t.withholds = why
	return t
}

// withOtherPorts returns a copy that takes any attribute, as a node of the user's own does.
func (t *nodeType) withOtherPorts() *nodeType {
	own := *t
	own.hasOtherPorts = true
	return &own
}

func (t *nodeType) portNames() []string {
	names := make([]string, len(t.ports))
	for i, port := range t.ports {
		names[i] = port.name
	}
	return names
}

// The types that no tag names.
var (
	actionType    = newLeaf(scriptedLeaf{}).as(shape.Action).withOtherPorts()
	conditionType = newLeaf(scriptedLeaf{}).as(shape.Condition).withOtherPorts()
	subTreeType   = newDecorator(subTree{}).withOtherPorts()
	standInAction = &nodeType{name: "action", rule: scriptedLeaf{}, role: leaf, kind: shape.Action}
	guardType     = &nodeType{name: "guard", rule: guard{}, role: decorator, kind: shape.ScriptedDecorator}
)

// catalog is the node types of one dialect, by ID.
type catalog map[string]*nodeType

func (c catalog) names() []string { return slices.Sorted(maps.Keys(c)) }

var catalogs = func() map[dialect]catalog {
	dialects := []dialect{newDialect(NoVersion, "")}
	for _, release := range releaseNames {
		dialects = append(dialects, newDialect(NoVersion, Release(release)))
	}
	all := map[dialect]catalog{}
	for _, d := range dialects {
		all[d] = newCatalog(d)
	}
	return all
}()

func newCatalog(d dialect) catalog {
	c := commonTypes(d)
	switch d.version {
	case Version3:
		maps.Copy(c, version3Types())
	case Version4:
		maps.Copy(c, version4Types())
		maps.Copy(c, scriptTypes())
	case NoVersion:
		maps.Copy(c, version4Types())
	}
	for id, t := range nav2Types(d) {
		t.isNav2 = true
		c[id] = t
	}
	for id, t := range c {
		t.name = id
	}
	return c
}

const (
	intType      = blackboard.Int
	unsignedType = blackboard.Unsigned
	doubleType   = blackboard.Double
	boolType     = blackboard.Bool
	stringType   = blackboard.String
)

// commonTypes is the library's nodes that both versions have.
func commonTypes(d dialect) catalog {
	isOld := d.version == Version3
	repeater := repeat{goesOn: success, yields: !isOld}
	retrier := repeat{goesOn: failure, yields: !isOld, rereads: d.version == Version4}
	limiter := timeout{survivesHalt: isOld, rereads: d.hasBlackboard()}
	c := catalog{
		"AlwaysSuccess": newLeaf(constant{success}),
		"AlwaysFailure": newLeaf(constant{failure}),

		"Sequence":         newControl(sequence{goesOn: success}).as(shape.Sequence),
		"Fallback":         newControl(sequence{goesOn: failure}).as(shape.Selector),
		"ReactiveSequence": newControl(reactive{goesOn: success}).as(shape.Sequence),
		"ReactiveFallback": newControl(reactive{goesOn: failure}).as(shape.Selector),
		"IfThenElse":       newControl(ifThenElse{}).needing(2, 3),
		"WhileDoElse":      newControl(whileDoElse{}).needing(2, 3),

		"Inverter":                newDecorator(mapAnswer{onSuccess: failure, onFailure: success}).as(shape.Invert),
		"ForceSuccess":            newDecorator(mapAnswer{onSuccess: success, onFailure: success}),
		"ForceFailure":            newDecorator(mapAnswer{onSuccess: failure, onFailure: failure}),
		"KeepRunningUntilFailure": newDecorator(mapAnswer{onSuccess: running, onFailure: failure}),
		"Repeat":                  newDecorator(repeater, required("num_cycles", intType)).as(shape.Loop),
		"RetryUntilSuccessful":    newDecorator(retrier, required("num_attempts", intType)).as(shape.Loop),
		"Timeout":                 newDecorator(limiter, required("msec", unsignedType)).as(shape.Timeout),
		"Delay": newDecorator(delay{rereads: d.hasBlackboard()}, required("delay_msec", unsignedType)).
			withholding("is still delaying it"),
	}
	for cases := 2; cases <= 6; cases++ {
		ports := []portSpec{optional("variable", stringType, "")}
		for nth := range cases {
			ports = append(ports, optional(fmt.Sprint("case_", nth+1), stringType, ""))
		}
		c[fmt.Sprint("Switch", cases)] = newControl(switchCase{textsOnly: isOld}, ports...).needing(cases+1, cases+1)
	}
	return c
}

func version4Types() catalog {
	return catalog{
		"Sleep": newLeaf(sleep{}, required("msec", unsignedType)).as(shape.Wait),

		"AsyncSequence":      newControl(sequence{goesOn: success, yields: true}).as(shape.Sequence),
		"AsyncFallback":      newControl(sequence{goesOn: failure, yields: true}).as(shape.Selector),
		"SequenceWithMemory": newControl(sequenceWithMemory).as(shape.Sequence),
		"Parallel": newControl(parallel{},
			optional("success_count", intType, "-1"), optional("failure_count", intType, "1")).as(shape.Parallel),
		"ParallelAll": newControl(parallelAll{}, optional("max_failures", intType, "1")).as(shape.Parallel),
		"TryCatch":    newControl(tryCatch{}, optional("catch_on_halt", boolType, "false")).needing(2, math.MaxInt),

		"RunOnce": newDecorator(runOnce{}, optional("then_skip", boolType, "true")).
			withholding("has run its child once already"),
	}
}

// scriptTypes is version 4's nodes that need its blackboard.
func scriptTypes() catalog {
	const notUpdated = "has seen no write to its entry"
	watched := required("entry", blackboard.Any).holding(watchedKey)
	c := catalog{
		"Script":          newLeaf(runScript{}, required("code", stringType).holding(statements)),
		"ScriptCondition": newLeaf(scriptCondition{}, required("code", blackboard.Open).holding(condition)),
		"SetBlackboard":   newLeaf(setEntry{}, setEntryPorts()...),
		"UnsetBlackboard": newLeaf(unsetEntry{}, required("key", stringType).holding(removedKey)),
		"WasEntryUpdated": newLeaf(wasUpdated{}, watched),

		"Precondition": newDecorator(precondition{},
			required("if", stringType).holding(condition), optional("else", blackboard.Foreign, "FAILURE")),
		"SkipUnlessUpdated": newDecorator(whenUpdated{otherwise: skipped}, watched).withholding(notUpdated),
		"WaitValueUpdate":   newDecorator(whenUpdated{otherwise: running}, watched).withholding(notUpdated),
	}
	items := map[string]blackboard.Type{"Int": intType, "Bool": boolType, "Double": doubleType, "String": stringType}
	for name, item := range items {
		c["Loop"+name] = newDecorator(queueLoop{item},
			required("queue", blackboard.Open),
			optional("value", item, "").holding(output),
			optional("if_empty", blackboard.Foreign, "SUCCESS"),
		).withholding("has no item left")
	}
	return c
}

func setEntryPorts() []portSpec {
	return []portSpec{required("output_key", blackboard.Open).holding(writtenKey), required("value", blackboard.Open)}
}

func version3Types() catalog {
	c := catalog{
		"SequenceStar": newControl(sequence{goesOn: success, resumesAfterFailure: true}).as(shape.Sequence),
		"WhileDoElse":  newControl(whileDoElse{}).needing(3, 3),
		"Parallel": newControl(parallelVersion3{},
			required("success_threshold", intType), optional("failure_threshold", intType, "1")).as(shape.Parallel),
		"SetBlackboard": newLeaf(setEntryVersion3{}, setEntryPorts()...),
	}
	types := map[string]blackboard.Type{"Int": intType, "Bool": boolType, "Double": doubleType, "String": stringType}
	for name, compared := range types {
		c["BlackboardCheck"+name] = newDecorator(checkEntries{compared},
			optional("value_A", blackboard.Open, ""),
			optional("value_B", blackboard.Open, ""),
			optional("return_on_mismatch", blackboard.Foreign, "FAILURE"),
		).withholding("found that its two values differ")
	}
	return c
}

func nav2Types(d dialect) catalog {
	const notDue = "was not due"
	scripted := func(r rule) *nodeType {
		return newDecorator(r).as(shape.ScriptedDecorator).withholding(notDue).withOtherPorts()
	}
	c := catalog{
		"PipelineSequence": newControl(pipeline{}),
		"RecoveryNode":     newControl(recovery{d.version}, optional("number_of_retries", intType, "1")).needing(2, 2),
		"RoundRobin":       newControl(roundRobin{}),

		"RateController": newDecorator(rateController{d.version}, optional("hz", doubleType, "10")).withholding(notDue),
		"SingleTrigger":  newDecorator(singleTrigger{}).withholding("has fired already"),
		"GoalUpdater":    newDecorator(passOn{}).withOtherPorts(),

		"DistanceController":    scripted(dueController{}),
		"SpeedController":       scripted(dueController{}),
		"GoalUpdatedController": scripted(dueController{}),
		"PathLongerOnApproach":  scripted(pathLonger{}),
	}
	if d.nav2 == Lyrical {
		place := required("current_child_idx", intType).holding(inputAndOutput)
		c["RoundRobin"] = newControl(roundRobin{}, optional("wrap_around", boolType, "false"))
		c["NonblockingSequence"] = newControl(nonblocking{})
		c["PersistentSequence"] = newControl(persistent{}, place).as(shape.Sequence)
	}
	return c
}
