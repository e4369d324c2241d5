package engine_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"hash/crc32"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/rehearse/rehearse/engine"
)

func FuzzModel(f *testing.F) {
	// rapid skips an input that runs out, so the seeds are long.
	for seed := range byte(4) {
		draws := make([]byte, 1<<14)
		_, _ = rand.NewChaCha8([32]byte{seed}).Read(draws)
		f.Add(draws)
	}
	f.Fuzz(rapid.MakeFuzz(agreesWithModel(everything.tree)))
}

func readFile(t testing.TB, path string) []byte {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func busyWorld() *world {
	return newWorld(map[string][]engine.Status{
		"a": {failure, failure, failure, failure, success}, "b": {running}, "c": {success},
		"d": {failure}, "e": {running, success},
	})
}

// FuzzSpec checks that whatever builds can be ticked, and is written in a form that reads back the same.
func FuzzSpec(f *testing.F) {
	f.Add(readFile(f, "testdata/every-node.json"))
	f.Add([]byte(`{"Type":"RETRY","times":1e999,"child":{"type":"wait","ms":"1.5 s"},"nolint":"x"}`))
	f.Add([]byte(`{"type":"sequence","children":[1,[{}],null,{"type":"tree","name":"rest"}]}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		var spec, again engine.Spec
		if spec.UnmarshalJSON(text) != nil {
			return
		}
		tree, err := frozenRegistry().Build(&spec)
		if err != nil {
			return
		}
		tree.NewAgent().Tick(busyWorld(), 0)
		written, err := json.Marshal(spec)
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(written, &again); err != nil {
			t.Fatalf("%s: %v", written, err)
		}
		if rewritten, _ := json.Marshal(again); !bytes.Equal(rewritten, written) {
			t.Fatalf("wrote %s, and then %s", written, rewritten)
		}
	})
}

func sealed(body []byte) []byte {
	return binary.LittleEndian.AppendUint32(bytes.Clone(body), crc32.ChecksumIEEE(body))
}

func unsealed(snapshot []byte) []byte { return bytes.Clone(snapshot[:len(snapshot)-crc32.Size]) }

// FuzzSnapshot checks that a snapshot is refused with the agent untouched, or gives an agent that keeps the laws.
func FuzzSnapshot(f *testing.F) {
	tree, err := frozenTree()
	if err != nil {
		f.Fatal(err)
	}
	frozen := readFile(f, "testdata/every-node.v1.snapshot")
	f.Add(unsealed(frozen))
	f.Fuzz(func(t *testing.T, body []byte) {
		agent := tree.NewAgent()
		if err := agent.UnmarshalBinary(frozen); err != nil {
			t.Fatal(err)
		}
		before, _ := agent.MarshalBinary()
		if agent.UnmarshalBinary(sealed(body)) != nil {
			if after, _ := agent.MarshalBinary(); !bytes.Equal(after, before) {
				t.Fatal("a refused snapshot changed the agent")
			}
			return
		}
		checkKeepsTheLaws(t, tree, agent)
	})
}

// checkKeepsTheLaws ticks and resets an agent, and checks that each running node ends once.
func checkKeepsTheLaws(t *testing.T, tree *engine.Tree[*world], agent *engine.Agent[*world]) {
	open := agent.Trace()
	agent.Observe(func(e engine.Event) {
		if open[e.Node].Running == (e.Kind == engine.EventStart) {
			t.Errorf("%+v is out of turn", e)
		}
		open[e.Node].Running = e.Kind == engine.EventStart
	})
	w := busyWorld()
	for tick := range time.Duration(6) {
		// Only its own node can tell that custom memory is bad.
		thrown := panicOf(func() { agent.Tick(w, tick*ms) })
		err, isError := thrown.(error)
		isBadMemory := isError && strings.Contains(err.Error(), "saved memory")
		if thrown != nil && !isBadMemory {
			t.Fatal(thrown)
		}
	}
	panicOf(func() { agent.Reset(w) })
	for index, line := range open {
		if line.Running {
			t.Errorf("%s never ended", tree.Path(index))
		}
	}
}
