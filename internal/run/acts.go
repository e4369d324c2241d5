package run

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/sim"
)

// checkActs makes a step's 'actions' checks, which hold for each of its beats.
func (r *runner) checkActs(s *scenario.Step) *Failure {
	if !slices.ContainsFunc(s.Checks, isActsCheck) {
		return nil
	}
	byAgent := make([][]sim.Act, len(r.world.Agents))
	for _, act := range r.world.Acts() {
		byAgent[act.Agent] = append(byAgent[act.Agent], act)
	}
	for _, check := range s.Checks {
		for _, a := range r.world.AgentsAmong(check.Agents) {
			if message := compareActs(check, byAgent[a.Place]); message != "" {
				return r.failureOf(a, []Miss{{Pos: check.Pos, Message: message}})
			}
		}
	}
	return nil
}

// compareActs says how a beat fails a check, or returns "". A check of another kind does not fail here.
func compareActs(check scenario.Check, got []sim.Act) string {
	if check.AfterAny {
		got = got[max(0, len(got)-len(check.Acts)):]
	}
	if !isActsCheck(check) || slices.EqualFunc(check.Acts, got, isWanted) {
		return ""
	}
	return cmp.Or(compareLists(wantedWords(check.Acts), actWords(got, check.Acts)), "the ports differ")
}

func isActsCheck(check scenario.Check) bool { return check.Kind == scenario.CheckActions }

func isWanted(want scenario.WantedAct, got sim.Act) bool {
	if want.Word != got.Word() {
		return false
	}
	if want.Call.Name == got.Call.Name {
		return want.Call.Ports == nil || maps.Equal(want.Call.Ports, got.Call.Ports)
	}
	return want.Call.Name == got.Call.String() // a value with both kinds of quote cannot be read as a port's
}

func wantedWords(acts []scenario.WantedAct) []string {
	words := make([]string, len(acts))
	for i, act := range acts {
		words[i] = act.String()
	}
	return words
}

// actWords writes each act as the check does: with ports only if it gives some for that name.
func actWords(acts []sim.Act, wanted []scenario.WantedAct) []string {
	words := make([]string, len(acts))
	for i, act := range acts {
		givesPorts := func(w scenario.WantedAct) bool { return w.Call.Name == act.Call.Name && w.Call.Ports != nil }
		switch {
		case i < len(wanted) && isWanted(wanted[i], act):
			words[i] = wanted[i].String()
		case slices.ContainsFunc(wanted, givesPorts):
			words[i] = act.Call.String() + " " + act.Word()
		default:
			words[i] = fmt.Sprint(act.Call.Name, " ", act.Word())
		}
	}
	return words
}
