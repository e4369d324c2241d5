package rehearse_test

import (
	"encoding/json"
	"errors"
	"fmt"
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/harness"
)

// leaves flattens JSON to paths and values. What a release may change keeps only its type.
func leaves(into map[string]string, path string, value any) map[string]string {
	switch value := value.(type) {
	case map[string]any:
		for key, member := range value {
			leaves(into, path+"."+key, member)
		}
	case []any:
		into[path] = fmt.Sprint(len(value), " items")
		for i, item := range value {
			leaves(into, fmt.Sprintf("%s[%d]", path, i), item)
		}
	default:
		into[path] = strings.ReplaceAll(fmt.Sprint(value), `\`, "/")
		for _, key := range []string{".text", ".message", ".inputs", ".rerun", ".states", ".depth"} {
			if strings.HasSuffix(path, key) {
				into[path] = fmt.Sprintf("%T", value)
			}
		}
	}
	return into
}

func leavesOf(text []byte) map[string]string {
	var value any
	Expect(json.Unmarshal(text, &value)).To(Succeed())
	return leaves(map[string]string{}, "$", value)
}

var _ = Describe("what version 1 stored", func() {
	It("still opens, and its goldens still match", func() {
		report := harness.Run([]string{"testdata/v1/stored"}, harness.WithUpdate(false))
		Expect(report.Errors).To(BeEmpty())
		Expect(report.Stale).To(BeEmpty())
		Expect(report.Results).To(HaveLen(5))
		for _, result := range report.Results {
			Expect(result.Outcome).To(Equal(harness.Passed), "%v", result.Failure)
		}
	})

	DescribeTable("is still in the output of --json",
		func(frozen string, status int, args ...string) {
			cmd := exec.Command(command, args...)
			cmd.Dir, cmd.Env = "testdata/v1", []string{}
			out, err := cmd.Output()
			exit, _ := errors.AsType[*exec.ExitError](err)
			Expect(exit).To(HaveField("ExitCode()", status))
			now := leavesOf(out)
			for path, value := range leavesOf([]byte(read("testdata/v1/" + frozen))) {
				Expect(now[path]).To(Equal(value), path)
			}
		},
		Entry("of test", "test.out", 2, "test", "failing", "missing", "--cover", "--json"),
		Entry("of explore", "explore.out", 1, "explore", "failing/door.scenario.yaml", "--json"),
	)
})
