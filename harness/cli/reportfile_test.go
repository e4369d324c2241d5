package cli

import (
	"io"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestReportSparesAFileThatAppearsDuringTheRun(t *testing.T) {
	g := NewWithT(t)
	var flag reportFlag
	g.Expect(flag.Set(filepath.Join(t.TempDir(), "out.xml"))).To(Succeed())
	g.Expect(os.WriteFile(flag.path, []byte("<package/>"), 0o644)).To(Succeed())
	g.Expect(writeReport(flag.path, func(io.Writer) error { return nil })).To(MatchError(errNotReport))
	g.Expect(os.ReadFile(flag.path)).To(BeEquivalentTo("<package/>"))
}
