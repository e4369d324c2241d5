package engine_test

import (
	"encoding/json"
	"reflect"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/engine"
)

// BeComparableTo uses go-cmp, which panics at an unexported field.
var _ = Describe("a spec as a plain value", func() {
	const text = `{"type":"timeout","ms":5,"child":{"type":"action","name":"a"}}`

	It("has only exported fields", func() {
		for field := range reflect.TypeFor[engine.Spec]().Fields() {
			Expect(field.IsExported()).To(BeTrue(), field.Name)
		}
	})

	It("compares equal to the spec of its tree", func() {
		tree := engine.Must(worldRegistry().Build(parse(text)))
		Expect(tree.Spec()).To(Equal(parse(text)))
		Expect(tree.Spec()).To(BeComparableTo(parse(text)))
	})

	It("can be compared when it keeps a node's code", func() {
		one := engine.Must(worldRegistry().Build(parse(text)))
		other := engine.Must(worldRegistry().Build(parse(text)))
		Expect(one.NodeSpecs()).To(BeComparableTo(one.NodeSpecs()))
		Expect(one.NodeSpecs()).NotTo(BeComparableTo(other.NodeSpecs()))
	})

	DescribeTable("gives a custom type its own keys, whatever built-in nodes make of them",
		func(typ string) {
			var given *engine.Spec
			registry := engine.Registry[*stage]{Types: map[string]func(*engine.Spec, []node) (node, error){
				//nolint:unparam // the registry fixes the signature
				typ: func(s *engine.Spec, _ []node) (node, error) {
					given = s
					return once(), nil
				},
			}}
			spec := parse(`{"type":"` + typ + `","ports":[1],"from":"home","weights":"heavy","ms":"{x}"}`)
			tree := engine.Must(registry.Build(spec))
			Expect(given).To(BeIdenticalTo(spec))
			Expect(given).To(Equal(&engine.Spec{Type: typ, Params: map[string]json.RawMessage{
				"ports":   []byte(`[1]`),
				"from":    []byte(`"home"`),
				"weights": []byte(`"heavy"`),
				"ms":      []byte(`"{x}"`),
			}}))
			Expect(tree.Spec()).To(Equal(spec))
		},
		Entry(nil, "sail"),
		Entry(nil, "randomSelector"),
		Entry(nil, "waitFor"),
	)
})
