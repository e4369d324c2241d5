package replay

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/scenario"
	"github.com/rehearse/rehearse/internal/shape"
)

// script is how the leaves under one key of 'leaves' answer in a run.
//
// A scenario should still make sense on a mended tree, which asks other things at other times. So a condition keeps
// its answer until a step changes it, and an action takes the time that it took, if that was always the same.
type script struct {
	key   string
	nodes []int
	// canForce says that the key means the same nodes in a 'force'.
	canForce bool
	// firsts has the first answer in each beat that asks, from the beat at hand on.
	firsts []string
	attempts

	// standing is the list of answers that applies now. It wraps round.
	standing []string
	at       int
}

// attempts is what is known of how long an action takes.
type attempts struct {
	hasRun bool
	// longestRun is the greatest age at which it answered running, and shortestEnd the least at which it finished.
	longestRun, shortestEnd time.Duration
	endings                 []string
	isTimed                 bool
}

func (a answer) word(tree *shape.Tree) string {
	switch {
	case a.status == 0:
		return strconv.Itoa(int(a.child))
	case tree.Nodes[a.node].Kind != shape.Chance:
		return a.status.Word()
	case a.status == shape.Success:
		return "hit"
	default:
		return "miss"
	}
}

// scriptsOf returns each node's script, or nil for one that has none.
func (r *run) scriptsOf(times []time.Duration) []*script {
	scripting := r.file.Setup.Roles[0]
	byKey := map[string]*script{}
	byNode := make([]*script, len(r.tree.Nodes))
	for node, index := range scripting.ScriptOf {
		if index < 0 {
			continue
		}
		key := scripting.KeyOf(index)
		if byKey[key] == nil {
			byKey[key] = &script{key: key, attempts: attempts{shortestEnd: math.MaxInt64}}
		}
		byNode[node] = byKey[key]
		byKey[key].nodes = append(byKey[key].nodes, node)
	}
	maps.DeleteFunc(byKey, func(_ string, s *script) bool { return s.picksAmongUnequal(r.tree) })
	for node, s := range byNode {
		if s != nil && byKey[s.key] == nil {
			byNode[node] = nil
		}
	}
	r.noteAnswers(byNode, times)
	for _, s := range byKey {
		s.chooseFirst(r.tree)
	}
	return byNode
}

// picksAmongUnequal reports whether a child's number that suits one of its nodes may not suit another.
func (s *script) picksAmongUnequal(tree *shape.Tree) bool {
	count := len(tree.Nodes[s.nodes[0]].Children)
	return slices.ContainsFunc(s.nodes, func(node int) bool {
		return tree.Nodes[node].Picks() && len(tree.Nodes[node].Children) != count
	})
}

func (r *run) noteAnswers(scripts []*script, times []time.Duration) {
	started := make([]time.Duration, len(scripts))
	if r.start != nil {
		for _, state := range r.start.States {
			started[state.Node] = state.Since
		}
	}
	lastBeat := map[*script]int{}
	for i, b := range r.beats {
		for _, a := range b.answers {
			s := scripts[a.node]
			if s == nil {
				continue
			}
			if a.starts {
				started[a.node] = times[i]
			}
			s.noteAttempt(a.status, times[i]-started[a.node])
			if lastBeat[s] != i+1 {
				s.firsts = append(s.firsts, a.word(r.tree))
			}
			lastBeat[s] = i + 1
		}
	}
}

func (a *attempts) noteAttempt(status shape.Status, age time.Duration) {
	if status == shape.Running {
		a.hasRun = true
		a.longestRun = max(a.longestRun, age)
	} else if status != 0 {
		a.shortestEnd = min(a.shortestEnd, age)
		a.endings = append(a.endings, status.Word())
	}
}

// chooseFirst chooses the script that the scenario begins with.
func (s *script) chooseFirst(tree *shape.Tree) {
	const mostEndings = 8
	targets, _ := scenario.ForceTargets(tree, s.key)
	s.canForce = slices.Equal(targets, s.nodes)
	for len(s.endings) > 1 && s.endings[len(s.endings)-1] == s.endings[len(s.endings)-2] {
		s.endings = s.endings[:len(s.endings)-1] // the last of a list repeats
	}
	isOther := func(node int) bool { return tree.Nodes[node].Kind != shape.Action }
	hasOneLength := s.hasRun && s.endings != nil && s.longestRun < s.shortestEnd
	s.isTimed = hasOneLength && len(s.endings) <= mostEndings && !slices.ContainsFunc(s.nodes, isOther)
	s.standing = s.firsts[:min(1, len(s.firsts))]
}

// value is the script as a file has it. It is nil for one that is never asked.
func (s *script) value() *doc.Value {
	switch {
	case s.isTimed:
		value := doc.NewMap().Put("takes", doc.Word(s.shortestEnd.String()))
		if !slices.Equal(s.endings, []string{"success"}) {
			value.Put("then", wordsValue(s.endings))
		}
		return value
	case len(s.standing) == 0:
		return nil
	case len(s.standing) == 1:
		return doc.Word(s.standing[0])
	default:
		return doc.NewMap().Put("answers", wordsValue(s.standing)).Put("cycle", doc.Word("true"))
	}
}

func wordsValue(words []string) *doc.Value {
	if len(words) == 1 {
		return doc.Word(words[0])
	}
	list := doc.NewList()
	for _, word := range words {
		list.Items = append(list.Items, doc.Word(word))
	}
	return list
}

// change is what a step must do for a script to give the answers of a beat.
type change uint8

const (
	leaveAlone change = iota
	forceOnce
	replace
)

// pass moves on to the next beat that asks, whose answers are forced. They use up the list all the same.
func (s *script) pass(answers int) {
	s.firsts = s.firsts[1:]
	s.at = (s.at + answers) % len(s.standing)
}

// give moves on to the next beat that asks, given its answers.
func (s *script) give(words []string) change {
	s.firsts = s.firsts[1:]
	if s.isTimed || s.gives(words) {
		s.at = (s.at + len(words)) % len(s.standing)
		return leaveAlone
	}
	// The end of an action, or its quick retries, leave its script as it is.
	isOneAnswer := len(slices.Compact(slices.Clone(words))) == 1
	goesBack := len(s.standing) == 1 && (len(s.firsts) == 0 || s.firsts[0] == s.standing[0])
	if s.canForce && goesBack && (s.standing[0] == "running" || !isOneAnswer) {
		return forceOnce
	}
	s.standing = slices.Clone(words)
	if isOneAnswer {
		s.standing = s.standing[:1]
	}
	s.at = 0
	return replace
}

func (s *script) gives(words []string) bool {
	for i, word := range words {
		if s.standing[(s.at+i)%len(s.standing)] != word {
			return false
		}
	}
	return true
}
