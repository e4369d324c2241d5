// The tests of this package hold the project as a whole to its word: the order of its imports, the files that
// earlier releases stored, and the examples in its docs.
package rehearse_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestProject(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "project")
}

// rehearseBinary is the path of the built command.
var rehearseBinary string

var _ = BeforeSuite(func() {
	rehearseBinary = filepath.Join(GinkgoT().TempDir(), "rehearse")
	if runtime.GOOS == "windows" {
		rehearseBinary += ".exe"
	}
	goTool(".", "build", "-o", rehearseBinary, "./cmd/rehearse")
})

// goTool runs the go command in dir, and returns its standard output.
func goTool(dir string, args ...string) string {
	GinkgoHelper()
	cmd := exec.Command("go", args...)
	cmd.Dir = dir
	cmd.Stderr = GinkgoWriter
	out, err := cmd.Output()
	Expect(err).NotTo(HaveOccurred(), "go %v", args)
	return strings.TrimSpace(string(out))
}

func read(path string) string {
	GinkgoHelper()
	text, err := os.ReadFile(path)
	Expect(err).NotTo(HaveOccurred())
	return string(text)
}

func write(path, text string) {
	GinkgoHelper()
	Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
}
