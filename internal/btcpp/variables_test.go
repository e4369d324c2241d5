package btcpp_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/internal/expr"
)

func loop(count string) string { return `<Repeat num_cycles="` + count + `"><A/></Repeat>` }

const modelOfS = `<TreeNodesModel><SubTree ID="S"><input_port name="n" default="{fallback}"/></SubTree>` +
	`</TreeNodesModel>`

var _ = Describe("a key in a port that decides the flow", func() {
	DescribeTable("reads a variable", func(f files, variable string) {
		tree := f.tree(once)
		Expect(tree.PortVars()).To(Equal([]string{variable}))
		r := scripts{}.on(tree)
		r.vars[variable] = expr.OfNumber(2)
		Expect(r.tick(0)).To(Equal("A success, A success: success"))
	},
		Entry("of its name", document(loop("{n}")), "n"),
		Entry("of the port's name", document(loop("{=}")), "num_cycles"),
		Entry("of the nearest name that a variable can have", document(loop("{max-laps}")), "max_laps"),
		Entry("that is no keyword", document(loop("{now}")), "my_now"),
		Entry("through a remapping", document(`<SubTree ID="S" n="{laps}"/>`, subtree("S", loop("{n}"))), "laps"),
		Entry("through two",
			document(`<SubTree ID="T" m="{laps}"/>`, subtree("T", `<SubTree ID="S" n="{m}"/>`),
				subtree("S", loop("{n}"))), "laps"),
		Entry("through {=}", document(`<SubTree ID="S" n="{=}"/>`, subtree("S", loop("{n}"))), "n"),
		Entry("through _autoremap", document(`<SubTree ID="S" _autoremap="true"/>`, subtree("S", loop("{n}"))), "n"),
		Entry("through a remapping before _autoremap",
			document(`<SubTree ID="S" _autoremap="1" n="{laps}"/>`, subtree("S", loop("{n}"))), "laps"),
		Entry("on the top blackboard, with @", document(`<SubTree ID="S" n="{laps}"/>`, subtree("S", loop("{@n}"))),
			"n"),
		Entry("through a model's default", document(`<SubTree ID="S"/>`, subtree("S", loop("{n}")), modelOfS),
			"fallback"),
		Entry("through _autoremap before a model's default",
			document(`<SubTree ID="S" _autoremap="true"/>`, subtree("S", loop("{n}")), modelOfS), "n"),
		Entry("of the subtree's own, if it is not remapped", document(`<SubTree ID="S"/>`, subtree("S", loop("{n}"))),
			"S_n"),
		Entry("of a named subtree's own", document(`<SubTree ID="S" name="left"/>`, subtree("S", loop("{n}"))),
			"left_n"),
		Entry("of the subtree's own, if it is private",
			document(`<SubTree ID="S" _autoremap="true"/>`, subtree("S", loop("{_n}"))), "S__n"),
		Entry("through a version 3 remapping",
			files{"t.xml": `<root main_tree_to_execute="M">` + subtree("M", `<SubTree ID="S" n="laps"/>`) + subtree("S",
				loop("{n}")) + `</root>`}, "laps"),
	)

	It("takes the literal that each use of a subtree gives", func() {
		tree := document(`<Sequence><SubTree ID="S" n="1"/><B/><SubTree ID="S" n="2"/></Sequence>`,
			subtree("S", loop("{n}"))).tree(once)
		Expect(scripts{}.on(tree).tick(0)).To(Equal("A success, B success, A success, A success: success"))
	})

	It("warns when one variable would stand for two entries", func() {
		_, _, warnings := document(`<Sequence><SubTree ID="S"/><SubTree ID="S"/></Sequence>`,
			subtree("S", loop("{n}"))).load(once)
		Expect(warnings.Err()).To(MatchError(HavePrefix("t.xml:2:28: the variable 'S_n' stands for two")))
	})

	It("reads a large number whole", func() {
		r := scripts{}.on(document(`<Sleep msec="{ms}"/>`).tree(once))
		r.vars["ms"] = expr.OfNumber(3e9)
		r.tick(0)
		Expect(r.tick(3e9 - 1)).To(Equal(": running"))
		Expect(r.tick(3e9)).To(Equal(": success"))
	})

	It("throws at a value that the port cannot take", func() {
		r := scripts{}.on(document(`<Sleep msec="{ms}"/>`).tree(once))
		r.vars["ms"] = expr.OfNumber(-1)
		Expect(r.tick(0)).To(HavePrefix("t.xml:2:1: Sleep cannot read msec from the variable ms (want a whole"))
	})

	It("is only shown in any other port", func() {
		tree := document(`<FollowPath path="{path}"/>`).tree(once)
		Expect(tree.PortVars()).To(BeEmpty())
		Expect(tree.Nodes[0].Settings()).To(Equal("path={path}"))
	})
})
