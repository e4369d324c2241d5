package rehearse_test

import (
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"go.yaml.in/yaml/v3"
)

// hook is a pre-commit hook, as the project defines it or as a user's configuration names it.
type hook struct {
	ID    string
	Entry string
	Files string
	Args  []string
}

// filesBesideTrees is what else a ROS package holds.
var filesBesideTrees = map[string]string{
	"package.xml":         `<package format="3"><name>courier</name></package>`,
	"courier.launch.xml":  `<launch><node pkg="courier" exec="courier"/></launch>`,
	"courier.launch.yaml": "launch:\n  - node: {pkg: courier, exec: courier}\n",
	"params.yaml":         "bt_navigator:\n  ros__parameters: {bt_loop_duration: 10}\n",
	"package.json":        `{"name": "dashboard", "type": "module"}`,
}

var _ = It("has pre-commit hooks that check a ROS package's trees, and pass over its other files", func() {
	var defined []hook
	Expect(yaml.Unmarshal([]byte(read(".pre-commit-hooks.yaml")), &defined)).To(Succeed())
	var config struct{ Repos []struct{ Hooks []hook } }
	Expect(yaml.Unmarshal([]byte(read("docs/ci/pre-commit-config.yaml")), &config)).To(Succeed())
	Expect(config.Repos[0].Hooks).To(HaveLen(len(defined)))

	for i, used := range config.Repos[0].Hooks {
		Expect(used.ID).To(Equal(defined[i].ID))
		Expect("courier.xml").To(MatchRegexp(defined[i].Files))
		Expect("courier.scenario.yaml").To(MatchRegexp(defined[i].Files))

		dir := GinkgoT().TempDir()
		Expect(os.CopyFS(filepath.Join(dir, "src"), os.DirFS("scenarios/robot"))).To(Succeed())
		for name, text := range filesBesideTrees {
			write(filepath.Join(dir, "src", name), text)
		}
		command := defined[i].Entry + " " + strings.Join(used.Args, " ")
		output, status := runShell(dir, command)
		Expect(status).To(BeZero(), output)

		write(filepath.Join(dir, "src/courier.xml"), "<root><BehaviorTree>")
		output, status = runShell(dir, command)
		Expect(status).NotTo(BeZero())
		Expect(output).To(ContainSubstring("courier.xml"))
	}
})
