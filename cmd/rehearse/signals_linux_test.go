package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"
	. "github.com/onsi/gomega"
)

func TestSignalLeavesNoTemporaryFile(t *testing.T) {
	var text strings.Builder
	text.WriteString("tree: {type: wait, ms: 0}\nscenarios:\n")
	for i := range 2000 {
		fmt.Fprintf(&text, "  - {name: s%d, golden: true, steps: [{}]}\n", i)
	}
	for _, ending := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM} {
		t.Run(ending.String(), func(t *testing.T) {
			g := NewWithT(t)
			dir := t.TempDir()
			goldens := filepath.Join(dir, "golden", "a")
			g.Expect(os.MkdirAll(goldens, 0o755)).To(Succeed())
			g.Expect(os.WriteFile(filepath.Join(dir, "a.scenario.yaml"), []byte(text.String()), 0o644)).To(Succeed())
			notifier, err := fsnotify.NewWatcher()
			g.Expect(err).NotTo(HaveOccurred())
			defer func() { _ = notifier.Close() }()
			g.Expect(notifier.Add(goldens)).To(Succeed())

			cmd := exec.Command("rehearse", "test", "--update", dir)
			g.Expect(cmd.Start()).To(Succeed())
			ended := make(chan error, 1)
			go func() { ended <- cmd.Wait() }()
			select {
			case <-notifier.Events: // the first write has begun
			case err := <-ended:
				t.Fatalf("the command ended before it wrote: %v", err)
			}
			_ = cmd.Process.Signal(ending) // on a busy machine it may have finished

			g.Expect(<-ended).To(Or(Succeed(), MatchError("signal: "+ending.String())))
			g.Expect(filepath.Glob(filepath.Join(goldens, "*.tmp"))).To(BeEmpty())
		})
	}
}
