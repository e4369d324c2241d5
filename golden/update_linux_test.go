package golden_test

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/golden"
)

var _ = It("leaves the old golden whole when a write fails halfway", func() {
	// A limit on the size of files stands in for a full disk.
	const limit = 1 << 20
	var usual syscall.Rlimit
	Expect(syscall.Getrlimit(syscall.RLIMIT_FSIZE, &usual)).To(Succeed())
	Expect(syscall.Setrlimit(syscall.RLIMIT_FSIZE, &syscall.Rlimit{Cur: limit, Max: usual.Max})).To(Succeed())
	DeferCleanup(syscall.Setrlimit, syscall.RLIMIT_FSIZE, &usual)

	path := fileWith("old\n")
	Expect(golden.Update(path, strings.Repeat("x", 2*limit))).Error().To(MatchError(syscall.EFBIG))
	Expect(os.ReadFile(path)).To(BeEquivalentTo("old\n"))
	Expect(os.ReadDir(filepath.Dir(path))).To(HaveLen(1))
})
