package btcpp

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/rehearse/rehearse/internal/shape"
)

type op uint8

const (
	opLeaf op = iota
	opConstant
	opSleep
	opSequence // and Fallback, with their Async and WithMemory forms
	opReactive
	opParallel
	opParallelAll
	opIfThenElse
	opWhileDoElse
	opTryCatch
	opSwitch
	opMap // Inverter, the two Force nodes and KeepRunningUntilFailure
	opSubTree
	opLoop
	opRunOnce
	opTimeout
	opDelay
	opPipeline
	opRecovery
	opRoundRobin
	opNonblocking
	opPersistent
	opRate
	opDue
	opPathLonger
	opSingleTrigger
	opPassOn
)

// rule is what is known of a node type.
type rule struct {
	name  string
	op    op
	kind  shape.Kind
	role  role
	ports []portRule // those that decide its flow

	goesOn             shape.Status // for sequences, fallbacks and loops; a constant's answer
	yields, remembers  bool
	onSuccess, onFail  shape.Status // for opMap
	fewest, most       int          // children, or the tick throws
	withholds          string
	showsAnyAttributes bool // its other ports differ between Nav2's releases
}

// standIn is the rule for a user's node that acts as this one, and has ports of its own.
func (r *rule) standIn() *rule {
	own := *r
	own.showsAnyAttributes = true
	return &own
}

type role uint8

const (
	leaf role = iota
	decorator
	control
)

type portKind uint8

const (
	whole portKind = iota
	millis
	real
	flag
	text
)

type portRule struct {
	name     string
	kind     portKind
	fallback string // "" if it must be given
}

const (
	success = shape.Success
	failure = shape.Failure
	running = shape.Running
	skipped = shape.Skipped
	idle    = shape.Status(0)
)

func ports(name string, kind portKind, fallback string) []portRule {
	return []portRule{{name, kind, fallback}}
}

// catalog is every node type that has a rule of its own.
var catalog = func() map[string]*rule {
	gate := rule{op: opDue, kind: shape.ScriptedDecorator, role: decorator, withholds: "was not due", showsAnyAttributes: true}
	rules := map[string]*rule{
		"AlwaysSuccess": {op: opConstant, goesOn: success},
		"AlwaysFailure": {op: opConstant, goesOn: failure},
		"Sleep":         {op: opSleep, kind: shape.Wait, ports: ports("msec", millis, "")},

		"Sequence":           {op: opSequence, kind: shape.Sequence, role: control, goesOn: success},
		"Fallback":           {op: opSequence, kind: shape.Selector, role: control, goesOn: failure},
		"AsyncSequence":      {op: opSequence, kind: shape.Sequence, role: control, goesOn: success, yields: true},
		"AsyncFallback":      {op: opSequence, kind: shape.Selector, role: control, goesOn: failure, yields: true},
		"SequenceWithMemory": {op: opSequence, kind: shape.Sequence, role: control, goesOn: success, yields: true, remembers: true},
		"ReactiveSequence":   {op: opReactive, kind: shape.Sequence, role: control, goesOn: success},
		"ReactiveFallback":   {op: opReactive, kind: shape.Selector, role: control, goesOn: failure},
		"Parallel": {op: opParallel, kind: shape.Parallel, role: control,
			ports: []portRule{{"success_count", whole, "-1"}, {"failure_count", whole, "1"}}},
		"ParallelAll": {op: opParallelAll, kind: shape.Parallel, role: control, ports: ports("max_failures", whole, "1")},
		"IfThenElse":  {op: opIfThenElse, role: control, fewest: 2, most: 3},
		"WhileDoElse": {op: opWhileDoElse, role: control, fewest: 2, most: 3},
		"TryCatch":    {op: opTryCatch, role: control, fewest: 2, most: math.MaxInt, ports: ports("catch_on_halt", flag, "false")},

		"Inverter":                {op: opMap, kind: shape.Invert, role: decorator, onSuccess: failure, onFail: success},
		"ForceSuccess":            {op: opMap, role: decorator, onSuccess: success, onFail: success},
		"ForceFailure":            {op: opMap, role: decorator, onSuccess: failure, onFail: failure},
		"KeepRunningUntilFailure": {op: opMap, role: decorator, onSuccess: running, onFail: failure},
		"Repeat":                  {op: opLoop, kind: shape.Loop, role: decorator, goesOn: success, ports: ports("num_cycles", whole, "")},
		"RetryUntilSuccessful":    {op: opLoop, kind: shape.Loop, role: decorator, goesOn: failure, ports: ports("num_attempts", whole, "")},
		"RunOnce":                 {op: opRunOnce, role: decorator, withholds: "has run its child once already", ports: ports("then_skip", flag, "true")},
		"Timeout":                 {op: opTimeout, kind: shape.Timeout, role: decorator, ports: ports("msec", millis, "")},
		"Delay":                   {op: opDelay, role: decorator, withholds: "is still delaying it", ports: ports("delay_msec", millis, "")},

		"PipelineSequence":    {op: opPipeline, role: control},
		"RecoveryNode":        {op: opRecovery, role: control, fewest: 2, most: 2, ports: ports("number_of_retries", whole, "1")},
		"RoundRobin":          {op: opRoundRobin, role: control, ports: ports("wrap_around", flag, "false")},
		"NonblockingSequence": {op: opNonblocking, role: control},
		"PersistentSequence":  {op: opPersistent, kind: shape.Sequence, role: control, ports: ports("current_child_idx", whole, "")},
		"RateController":      {op: opRate, role: decorator, withholds: "was not due", ports: ports("hz", real, "10")},
		"SingleTrigger":       {op: opSingleTrigger, role: decorator, withholds: "has fired already"},
		"GoalUpdater":         {op: opPassOn, role: decorator, showsAnyAttributes: true},

		"DistanceController": new(gate), "SpeedController": new(gate), "GoalUpdatedController": new(gate),
		"PathLongerOnApproach": {op: opPathLonger, kind: shape.ScriptedDecorator, role: decorator, withholds: "was not due", showsAnyAttributes: true},
	}
	for cases := 2; cases <= 6; cases++ {
		r := &rule{op: opSwitch, role: control, fewest: cases + 1, most: cases + 1, ports: ports("variable", text, "")}
		for i := range cases {
			r.ports = append(r.ports, portRule{name: fmt.Sprint("case_", i+1), kind: text})
		}
		rules[fmt.Sprint("Switch", cases)] = r
	}
	for name, r := range rules {
		r.name = name
	}
	return rules
}()

var (
	actionRule    = &rule{kind: shape.Action, showsAnyAttributes: true}
	conditionRule = &rule{kind: shape.Condition, showsAnyAttributes: true}
	subTreeRule   = &rule{op: opSubTree, role: decorator, showsAnyAttributes: true}
)

func catalogNames() []string { return slices.Sorted(maps.Keys(catalog)) }

const needsScripts = "it needs BehaviorTree.CPP's script language, which rehearse does not run"

// refused is the nodes that cannot be run as the library would, with why.
var refused = map[string]string{
	"Precondition": needsScripts,
	"LoopInt":      "it takes its items from the blackboard, which rehearse does not model",
	"LoopBool":     "it takes its items from the blackboard, which rehearse does not model",
	"LoopDouble":   "it takes its items from the blackboard, which rehearse does not model",
	"LoopString":   "it takes its items from the blackboard, which rehearse does not model",

	"SkipUnlessUpdated":     "it watches the blackboard, which rehearse does not model",
	"WaitValueUpdate":       "it watches the blackboard, which rehearse does not model",
	"PauseResumeController": "it is driven by ROS services",
}

var scriptAttributes = []string{"_skipIf", "_successIf", "_failureIf", "_while", "_onSuccess", "_onFailure", "_onHalted", "_post"}

// Version 3's names for what version 4 has.
var (
	oldNodes = map[string]string{"SequenceStar": "SequenceWithMemory", "RetryUntilSuccesful": "RetryUntilSuccessful", "SubTreePlus": "SubTree"}
	oldPorts = map[string]string{
		"success_threshold": "success_count", "failure_threshold": "failure_count",
		"__autoremap": "_autoremap", "__shared_blackboard": "_autoremap",
	}
)
