package frozen_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/rehearse/rehearse/scenarios/frozen"
	"github.com/rehearse/rehearse/treefile"
)

// The player comes near at 3h12m, and then climbs a rock.
func TestTheServerSavesTheRecordingThatTheDocsShow(t *testing.T) {
	g := NewWithT(t)
	tree, err := treefile.Load(os.DirFS("."), "mob.yaml", frozen.Leaves)
	g.Expect(err).NotTo(HaveOccurred())
	mob := frozen.NewMob(tree)
	path := filepath.Join(t.TempDir(), "mob.flight")
	const meeting = 3*time.Hour + 12*time.Minute
	for now, isFrozen := 3*time.Hour, false; !isFrozen && now < 4*time.Hour; now += 100 * time.Millisecond {
		switch now {
		case meeting:
			mob.Distance = 6
		case meeting + 200*time.Millisecond:
			mob.Blocked = true
		}
		mob.Tick(now)
		isFrozen, err = mob.SaveIfFrozen(path)
		g.Expect(err).NotTo(HaveOccurred())
	}
	saved, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(os.ReadFile("mob.flight")).To(Equal(saved))
}
