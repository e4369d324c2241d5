package harness_test

import (
	"context"
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

var _ = DescribeTable("a saved difference passes once the old tree is back, with",
	func(extension, old, changed string) {
		dir := GinkgoT().TempDir()
		write := func(name, text string) string {
			path := filepath.Join(dir, name+extension)
			Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
			return path
		}
		c, err := harness.Diff(context.Background(), write("old", old), write("new", changed), harness.Search{Runs: 1})
		Expect(err).NotTo(HaveOccurred())
		found := filepath.Join(dir, "found")
		Expect(c.Save(found)).To(Succeed())

		write("new", old)
		report := harness.Run([]string{found})
		Expect(report.Errors).To(BeEmpty())
		Expect(report.Results).To(ConsistOf(HaveField("Failure", BeNil())))
	},
	Entry("a stand-in that the new tree has no use for", ".xml",
		`<root BTCPP_format="4"><BehaviorTree><IfSafe><A/></IfSafe></BehaviorTree></root>`,
		`<root BTCPP_format="4"><BehaviorTree><A/></BehaviorTree></root>`),
	Entry("a type that the new tree has no use for", ".yaml", "{type: moveTo}", "{type: action, name: rest}"),
)
