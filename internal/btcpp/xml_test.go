package btcpp_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/rehearse/rehearse/internal/shape"
)

func before(prolog string) func(string) string {
	return func(text string) string { return prolog + text }
}

func replacing(old, now string) func(string) string {
	return func(text string) string { return strings.ReplaceAll(text, old, now) }
}

func utf16(order unicode.Endianness) func(string) string {
	return func(text string) string {
		encoded, err := unicode.UTF16(order,
			unicode.UseBOM).NewEncoder().String(`<?xml version="1.0" encoding="UTF-16"?>` + text)
		Expect(err).NotTo(HaveOccurred())
		return encoded
	}
}

var _ = Describe("XML as it is really saved", func() {
	DescribeTable("gives the same tree, at the same positions", func(save func(string) string) {
		tree := files{"t.xml": save(document(`<Sequence name="café">` + "\n  " +
			`<Say text="hi"/></Sequence>`)["t.xml"])}.tree(once)
		Expect(labels(tree)).To(Equal("café Say"))
		Expect(tree.Nodes[1].Settings()).To(Equal("text=hi"))
		Expect(tree.Nodes[1].Pos.String()).To(Equal("t.xml:3:3"))
	},
		Entry("with a BOM", before("\ufeff")),
		Entry("as little-endian UTF-16", utf16(unicode.LittleEndian)),
		Entry("as big-endian UTF-16", utf16(unicode.BigEndian)),
		Entry("with CRLF", replacing("\n", "\r\n")),
		Entry("with single quotes", replacing(`"`, `'`)),
		Entry("with space round =", replacing(`=`, " =\t")),
		Entry("with any declaration", before(`<?xml version="1.1" encoding="ISO-8859-1" standalone="yes"?>`)),
		Entry("with a processing instruction", before(`<?editor shows <A x="1"> it's ?>`)),
		Entry("with a DOCTYPE", before(`<!DOCTYPE root SYSTEM "it's.dtd">`)),
		Entry("with a DOCTYPE that declares things",
			before(`<!DOCTYPE root [<!ELEMENT root ANY><!ENTITY a "<A x='1'/>">]>`)),
		Entry("with -- and tags in a comment", before(`<!-- a -- b <A x="it's"> && --->`)),
		Entry("with a schema", replacing("<root ", `<root xmlns:xsi="urn:x" xsi:noNamespaceSchemaLocation="bt.xsd" `)),
		Entry("with CDATA and free text",
			replacing("</root>",
				`<TreeNodesModel><Action ID="Say"><![CDATA[<A x=">]]> a & b, it's m[i[0]]></Action>`+
					`</TreeNodesModel></root>`)),
		Entry("with an end tag on a leaf", replacing(`"hi"/>`, `"hi"> </Say>`)),
	)

	DescribeTable("keeps a port's text", func(written, want string) {
		ports := document(`<Say text="` + written + `"/>`).tree(once).Nodes[0].Ports
		Expect(ports).To(Equal([]shape.Port{{Name: "text", Value: want, Direction: shape.MaybeOut}}))
	},
		Entry("with raw && and <", "a && b < c > 'd' <!-- e", "a && b < c > 'd' <!-- e"),
		Entry("with entities, read once", "&lt;&gt;&quot;&apos;&#65;&#x42;&amp;lt;", `<>"'AB&lt;`),
		Entry("with entities that XML lacks", "&nbsp;&copy", "&nbsp;&copy"),
	)

	It("keeps the colons of a name", func() {
		tree := document(`<arm::Sequence a:name="x"/>`).tree(once)
		Expect(labels(tree)).To(Equal("arm::Sequence"))
		Expect(tree.Nodes[0].Settings()).To(Equal("a:name=x"))
	})
})
