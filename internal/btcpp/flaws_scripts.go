package btcpp

import (
	"slices"

	"github.com/rehearse/rehearse/internal/btcpp/blackboard"
	"github.com/rehearse/rehearse/internal/btcpp/script"
	"github.com/rehearse/rehearse/internal/lintrule"
)

// checkScripts finds the scripts that throw whatever their entries hold.
//
// What throws, once an entry has a value, is the kinds of the operands. So it runs each script with a few values
// of each kind that an entry can have, and with those round the constants that the script compares it with.
func (in *inspection) checkScripts(keys *keySurvey) {
	ofEntry := map[*entryMentions][]blackboard.Value{}
	for i := range in.nodes {
		for _, c := range in.nodes[i].scripts() {
			samples := make([][]blackboard.Value, len(c.uses))
			for nth, use := range c.uses {
				e := keys.at(in.nodes[i].place(use.Key))
				if ofEntry[e] == nil {
					ofEntry[e] = in.samplesOf(e, keys)
				}
				samples[nth] = withNeighbours(ofEntry[e], use.Meets)
			}
			if err := in.alwaysThrows(c, samples); err != nil && !in.nodes[i].isOverridden {
				const text = "%s of %s throws whenever it runs, as in: %s"
				in.add(lintrule.ScriptThrows, i, c.attribute.at(err.Offset), text, c.attribute.name, in.label(i), err)
			}
		}
	}
}

var (
	someNumbers = []blackboard.Value{blackboard.OfReal(1), blackboard.OfReal(0)}
	someTexts   = []blackboard.Value{blackboard.OfText("1"), blackboard.OfText("true")}
)

// samplesOf goes by this: a script's first value locks an entry, as a number or as a text.
func (in *inspection) samplesOf(e *entryMentions, keys *keySurvey) []blackboard.Value {
	const mostTexts = 256 // an entry with more is taken to hold any text
	anyKind := slices.Concat(someNumbers, someTexts)
	if !e.has(creates) || in.shape.Blackboard.ComputesKeys || keys.literals[e.place.Key] || e.isGiven {
		return anyKind
	}
	var first []blackboard.Value
	isComputed := false
	for _, m := range e.all {
		if m.script == nil && m.access != reads {
			return anyKind
		}
		if m.script != nil {
			first = append(first, m.script.CreatedAs...)
			isComputed = isComputed || m.script.IsComputed
		}
	}
	switch isNotText := func(v blackboard.Value) bool { return !v.IsText() }; {
	case slices.ContainsFunc(first, blackboard.Value.IsEmpty):
		return anyKind
	case !slices.ContainsFunc(first, blackboard.Value.IsText):
		return someNumbers
	case slices.ContainsFunc(first, isNotText):
		return anyKind
	case isComputed || len(e.texts()) > mostTexts:
		return someTexts
	default:
		return e.texts()
	}
}

// texts lists the constant texts that scripts give the entry or compare it with.
func (e *entryMentions) texts() (texts []blackboard.Value) {
	for _, m := range e.all {
		if m.script != nil {
			texts = append(texts, m.script.Meets...)
		}
	}
	return slices.DeleteFunc(texts, func(v blackboard.Value) bool { return !v.IsText() })
}

// withNeighbours adds the constants that are of a kind which the samples have, and the numbers beside them.
func withNeighbours(samples, constants []blackboard.Value) []blackboard.Value {
	hasNumbers := slices.ContainsFunc(samples, blackboard.Value.IsNumber)
	hasTexts := slices.ContainsFunc(samples, blackboard.Value.IsText)
	all := slices.Clip(samples)
	for _, v := range constants {
		if v.IsText() && hasTexts {
			all = append(all, v)
		}
		if v.IsNumber() && hasNumbers {
			x := v.Number()
			all = append(all, blackboard.OfReal(x-1), blackboard.OfReal(x), blackboard.OfReal(x+1))
		}
	}
	return all
}

// alwaysThrows tries every choice of one sample for each key. It returns the first error, if all give one.
// It returns nil too if the choices are too many to try.
func (in *inspection) alwaysThrows(c *code, samples [][]blackboard.Value) *script.Error {
	const mostWork = 200_000 // bytes of script to run
	var first *script.Error
	choice := make([]int, len(samples))
	for work := 0; work < mostWork; work += 1 + len(c.attribute.value) {
		err := in.tryScript(c, samples, choice)
		if err == nil {
			return nil
		}
		if first == nil {
			first = err
		}
		if !nextChoice(choice, samples) {
			return first
		}
	}
	return nil
}

func (in *inspection) tryScript(c *code, samples [][]blackboard.Value, choice []int) (err *script.Error) {
	boards := blackboard.New(blackboard.NewLayout(false, in.enums))
	for nth, use := range c.uses {
		place := blackboard.Place{Board: blackboard.Root, Key: use.Key}
		if entry, wrong := boards.Create(place, blackboard.Open); wrong == nil && entry.Value().IsEmpty() {
			_ = boards.Assign(entry, samples[nth][choice[nth]]) // an empty entry takes any value
		}
	}
	if c.isCondition {
		_, err = c.script.Holds(boards, blackboard.Root)
	} else {
		_, err = c.script.Run(boards, blackboard.Root)
	}
	return err
}

// nextChoice counts on as an odometer does, and reports whether there was a choice left.
func nextChoice(choice []int, samples [][]blackboard.Value) bool {
	for nth := range choice {
		choice[nth]++
		if choice[nth] < len(samples[nth]) {
			return true
		}
		choice[nth] = 0
	}
	return false
}
