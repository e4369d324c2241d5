package harness_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

var _ = It("proves nothing of two checkouts if an absolute include leads both into one", func() {
	top := GinkgoT().TempDir()
	write := func(checkout, name, content string) string {
		path := filepath.Join(top, checkout, name)
		Expect(os.MkdirAll(filepath.Dir(path), 0o700)).To(Succeed())
		Expect(os.WriteFile(path, []byte(`<root BTCPP_format="4">`+content+`</root>`), 0o600)).To(Succeed())
		return path
	}
	write("old", "dock.xml", `<BehaviorTree ID="Dock"><Plug/></BehaviorTree>`)
	dock := write("new", "dock.xml", `<BehaviorTree ID="Dock"><Unplug/></BehaviorTree>`)
	main := `<include path="` + dock + `"/><BehaviorTree ID="Main"><SubTree ID="Dock"/></BehaviorTree>`
	old := write("old", "main.xml", main)
	changed := write("new", "main.xml", main)

	c, err := harness.Diff(context.Background(), old, changed, harness.Search{Runs: 1})
	Expect(err).NotTo(HaveOccurred())
	Expect(c.Verdict).To(Equal(harness.Unproven))
	Expect(c.Advice.Cause).To(ContainSubstring("belongs with the other tree"))
})
