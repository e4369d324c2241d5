package expr_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/doc"
	"github.com/rehearse/rehearse/internal/expr"
	"github.com/rehearse/rehearse/internal/source"
)

var scope = expr.Scope{
	Vars: map[string]*expr.Var{
		"hp":    {Name: "hp", First: expr.OfNumber(4)},
		"sees":  {Name: "sees", First: expr.OfBool(true), Slot: 1},
		"mode":  {Name: "mode", First: expr.OfString("idle"), Slot: 2},
		"größe": {Name: "größe", First: expr.OfNumber(0.5), Shared: true},
	},
	Agents: []string{"ada", "bob"},
	Nodes: func(name string) (expr.Nodes, error) {
		if name != "chase" {
			return nil, errors.New("no such node")
		}
		return expr.Nodes{{1}}, nil
	},
}

// chasing answers for a node that has run since its second start, 300ms ago.
type chasing struct{}

var chasingAnswers = []expr.Value{
	expr.AskRunning:    expr.OfBool(true),
	expr.AskHalted:     expr.OfBool(false),
	expr.AskStatus:     expr.OfString("running"),
	expr.AskStarts:     expr.OfNumber(2),
	expr.AskRunningFor: expr.OfNumber(300),
}

func (chasing) Ask(q expr.Query) expr.Value {
	return chasingAnswers[q.Question]
}

func newEnv() *expr.Env {
	env := &expr.Env{
		Own:    make([]expr.Value, 3),
		Shared: make([]expr.Value, 1),
		Now:    1500 * time.Millisecond,
		Agent:  "ada",
		Nodes:  chasing{},
	}
	for _, v := range scope.Vars {
		*env.Slot(v) = v.First
	}
	return env
}

func written(text string) *doc.Value {
	return &doc.Value{Kind: doc.Scalar, Text: text, Pos: source.NewFile("f", text).At(0)}
}

func condition(text string) (*expr.Expr, error) {
	var errs source.Errors
	e := expr.Condition(written(text), scope, &errs)
	return e, errs.Err()
}

func statement(text string) (*expr.Effect, error) {
	var errs source.Errors
	e := expr.Statement(written(text), scope, &errs)
	return e, errs.Err()
}

func must[T any](value T, err error) T {
	GinkgoHelper()
	Expect(err).NotTo(HaveOccurred())
	return value
}

var _ = Describe("A condition", func() {
	DescribeTable("tells true from false", func(holds, fails string) {
		env := newEnv()
		Expect(must(condition(holds)).Holds(env)).To(BeTrue())
		Expect(must(condition(fails)).Holds(env)).To(BeFalse())
		Expect(env.Err).NotTo(HaveOccurred())
	},
		Entry(nil, "hp <= 4", "hp < 4"),
		Entry(nil, "hp >= 4", "hp > 4"),
		Entry(nil, "hp == 4.0", "hp != 4"),
		Entry(nil, "1 < hp < 5", "1 < hp < 3"),
		Entry(nil, "TRUE", "False"),
		Entry(nil, "sees == true", "sees != true"),
		Entry(nil, "sees and not (hp < 3)", "sees && !sees"),
		Entry(nil, "false or sees", "false || hp < 0"),
		Entry(nil, "implies(hp < 3, false)", "implies(sees, hp < 3)"),
		Entry(nil, "1 + hp * 2 - -1 == 10", "(1 + hp) * 2 == 9"),
		Entry(nil, "7 / 2 == 3.5", "7 / 2 == 3"),
		Entry(nil, "5.5 % 2 == 1.5", "-5 % 2 == 1"),
		Entry(nil, "9223372036854775807 + 1 > 0", "010 == 8"),
		Entry(nil, "min(9, hp, 5) == 4", "max(9, hp) == 4"),
		Entry(nil, "abs(-größe) == 0.5", "abs(-hp) < 0"),
		Entry(nil, `mode in ["alert", "idle"]`, "hp not in [3, 4]"),
		Entry(nil, "hp in 1..4", "hp in []"),
		Entry(nil, `(sees ? mode : "x") == 'idle'`, "(hp < 3 ? 1 : 2) == 1"),
		Entry(nil, `mode != "a//b"`, `mode == "Idle"`),
		Entry(nil, "now == 1500", "now == 1.5"),
		Entry(nil, `agent == "ada"`, `agent in ["bob"]`),
		Entry(nil, `running("chase")`, `halted("chase")`),
		Entry(nil, `"RUNNING" == status("chase")`, `status("chase") in [success, ""]`),
		Entry(nil, `starts("chase") == 2`, `running_for("chase") < 300`),
		Entry(nil, "sees or hp / 0 > 1", "not sees and hp / 0 > 1"),
	)

	DescribeTable("is refused at the place of its mistake", func(text, want string) {
		e, err := condition(text)
		Expect(e).To(BeNil())
		Expect(err).To(MatchError(MatchRegexp("^f:1:" + want)))
	},
		Entry(nil, "größe < hpp", "9: no variable 'hpp'; did you mean 'hp'"),
		Entry(nil, "hp", "1: this must be a bool, but hp is a number"),
		Entry(nil, "hp == mode", "1: cannot compare hp, a number, with mode, a string"),
		Entry(nil, "mode == idle", `9: if this is text, write "idle"`),
		Entry(nil, "hp == nil", "7: nil is not part"),
		Entry(nil, "(sees ? 1 : mode) == 1", "13: .*must be a number"),
		Entry(nil, "sees ?: true", "1: .*needs both branches"),
		Entry(nil, "not hp < 3", "1: .*use brackets"),
		Entry(nil, "sees < true", "6: bools have no order"),
		Entry(nil, "hp = 3", "4: .*unexpected '='; compare with '=='"),
		Entry(nil, "1 < hp // 2", "8: .*'//' is not an operator"),
		Entry(nil, "sees and", `\d: .*ends too soon`),
		Entry(nil, "now > 2s", `\d: .*milliseconds`),
		Entry(nil, "now() > 2", "1: 'now' is not a function"),
		Entry(nil, "len(mode) > 2", "1: no function 'len'"),
		Entry(nil, "abs(1, 2) > 2", "1: abs cannot take 2 arguments"),
		Entry(nil, "ada.hp.max > 2", "8: ada.hp.max is not a variable"),
		Entry(nil, "running(mode)", "1: running takes one node's name or path in quotes"),
		Entry(nil, `running("flee")`, "9: no such node"),
		Entry(nil, `status("chase") == "runing"`, "20: .*did you mean 'running'"),
		Entry(nil, `agent == "adda"`, "10: no agent 'adda'; did you mean 'ada'"),
		Entry(nil, `agent in ["ada", "eve"]`, "18: no agent 'eve'"),
		Entry("too long", strings.Repeat("sees or ", expr.MaxLength)+"sees", "1: .*limit of 10000 characters"),
		Entry("chains that double",
			strings.Repeat("(1 < ", 60)+"hp"+strings.Repeat(" < 2 ? 1 : 0)", 60),
			"1: .*too many nested chains"),
	)

	DescribeTable("reports bad arithmetic at its operator", func(text, want string) {
		env := newEnv()
		must(condition(text)).Holds(env)
		Expect(env.Err).To(MatchError(HavePrefix(want)))
	},
		Entry(nil, "hp / 0 > 1", "f:1:4: division by zero: 4 / 0"),
		Entry(nil, "0 % (hp - 4) > 1", "f:1:3: division by zero"),
		Entry(nil, "1e308 * hp > 1", "f:1:7: the result is too large"),
		Entry(nil, "(-hp) ** 0.5 > 1", "f:1:7: the result is not a number"),
	)

	It("explains itself with each value that it reads, once", func() {
		Expect(must(condition(`hp < 3 or hp > 9 or running("chase")`)).Explain(*newEnv())).
			To(Equal(`hp < 3 or hp > 9 or running("chase"), with hp = 4, running("chase") = true`))
		Expect(must(condition("sees")).Explain(*newEnv())).To(Equal("sees = true"))
	})

	It("allocates nothing as it runs", func() {
		e, env := must(condition(`max(hp, 1) < 9 and mode in ["a", "idle"] and (sees ? now : 0) > 1`)), newEnv()
		Expect(testing.AllocsPerRun(10, func() { e.Holds(env) })).To(BeZero())
	})
})

var _ = Describe("An effect", func() {
	DescribeTable("works out its variable's new value", func(text string, want expr.Value) {
		Expect(must(statement(text)).Value(newEnv())).To(Equal(want))
	},
		Entry(nil, "hp = now / 100", expr.OfNumber(15)),
		Entry(nil, "hp+=1", expr.OfNumber(5)),
		Entry(nil, "hp -= 3 - 1", expr.OfNumber(2)),
		Entry(nil, "hp =-1", expr.OfNumber(-1)),
		Entry(nil, "sees = hp == 3", expr.OfBool(false)),
		Entry(nil, "mode = agent", expr.OfString("ada")),
	)

	DescribeTable("is refused at the place of its mistake", func(text, want string) {
		Expect(statement(text)).Error().To(MatchError(MatchRegexp("^f:1:" + want)))
	},
		Entry(nil, "hp == 1", "1: want an effect"),
		Entry(nil, "hp =", "1: want an expression"),
		Entry(nil, "hpp = 1", "1: no variable 'hpp'"),
		Entry(nil, "größe = sees", "9: this must be a number"),
		Entry(nil, "mode += 1", "1: .* needs a number"),
		Entry(nil, "mode = alert", `8: if this is text, write "alert"`),
		Entry(nil, "hp = hp // 2", "9: .*not an operator"),
		Entry(nil, "hp = 1; sees = true", "14: .*several effects as a list"),
	)
})

var _ = DescribeTable("A variable cannot be named", func(name string) {
	Expect(expr.CheckName(name)).To(MatchError(ContainSubstring("cannot name a variable")))
},
	Entry(nil, "now"),
	Entry(nil, "agent"),
	Entry(nil, "not"),
	Entry(nil, "Running"),
	Entry(nil, "min"),
	Entry(nil, "2x"),
	Entry(nil, "is-on"),
)
