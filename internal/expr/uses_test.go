package expr_test

import (
	"math"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/expr"
)

var _ = Describe("What a search knows of an expression", func() {
	unbounded := math.Inf(1)

	DescribeTable("has the constants that a number is compared with", func(text string, low, high float64) {
		uses := must(condition(text)).Uses
		Expect(uses[0].Low).To(Equal(low))
		Expect(uses[0].High).To(Equal(high))
	},
		Entry(nil, "hp < 3", 3.0, 3.0),
		Entry(nil, "2 * 4 >= hp", 8.0, 8.0),
		Entry(nil, "now > 500", 500.0, 500.0),
		Entry(nil, `starts("chase") == 2`, 2.0, 2.0),
		Entry(nil, "hp + 1 < 3", -unbounded, unbounded),
		Entry(nil, "hp < größe", -unbounded, unbounded),
		Entry(nil, "hp < now", -unbounded, unbounded),
	)

	DescribeTable("has whether it can fail", func(text string, mayFail bool) {
		Expect(must(condition(text)).MayFail).To(Equal(mayFail))
	},
		Entry(nil, "hp + 1 > 0", false),
		Entry(nil, "hp / 2 > 0", false),
		Entry(nil, "hp % 2 > 0", false),
		Entry(nil, "hp - 3 * dt / 1000 > 0", false),
		Entry(nil, "hp + dt * 1e60 * 1e60 > 0", true),
		Entry(nil, "dt / 0 > 0", true),
		Entry(nil, "2 / dt > 0", true),
		Entry(nil, "2 / hp > 0", true),
		Entry(nil, "hp * hp > 0", true),
		Entry(nil, "hp + größe > 0", true),
	)

	DescribeTable("has the way in which an effect moves its target", func(text string, trend expr.Trend, uses int) {
		effect := must(statement(text))
		Expect(effect.Trend).To(Equal(trend))
		Expect(effect.Uses).To(HaveLen(uses))
	},
		Entry(nil, "hp += 1", expr.Rises, 0),
		Entry(nil, "hp = hp + 1", expr.Rises, 0),
		Entry(nil, "hp -= -1", expr.Rises, 0),
		Entry(nil, "hp += -1", expr.Falls, 0),
		Entry(nil, "hp += dt / 100", expr.Rises, 0),
		Entry(nil, "hp = hp - 2 * dt", expr.Falls, 0),
		Entry(nil, "hp += dt * -2", expr.Drifts, 0),
		Entry(nil, "hp += dt - 100", expr.Drifts, 0),
		Entry(nil, "hp += größe", expr.Drifts, 1),
		Entry(nil, "hp = größe + 1", expr.Replaces, 1),
		Entry(nil, "hp = 1 - hp", expr.Replaces, 1),
	)
})
