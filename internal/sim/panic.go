package sim

import (
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
)

// guard turns a panic in the user's code into the run's fault. It replaces any
// fault from the halts that followed it.
func (w *World) guard(step func()) {
	if w.Fault != nil {
		return
	}
	defer func() {
		if thrown := recover(); thrown != nil {
			w.Fault = w.explainPanic(thrown)
		}
	}()
	w.current = nil
	step()
}

func (w *World) explainPanic(thrown any) *Fault {
	a := w.current
	switch thrown := thrown.(type) {
	case *shape.Fault:
		return &Fault{Pos: w.Tree.Nodes[thrown.Node].Pos, Agent: a, Reason: w.Tree.Title(thrown.Node) + " " + thrown.Reason}
	case blamed:
		return &Fault{Reason: string(thrown), Stack: Stack()}
	}
	fault := &Fault{Agent: a, Reason: fmt.Sprintf("the bound Go code panicked: %v", thrown), Stack: Stack()}
	if a != nil {
		n := &w.Tree.Nodes[a.culprit]
		fault.Pos, fault.Reason = n.Pos, fmt.Sprintf("%s (%s) panicked: %v", n.Label, w.Tree.Path(a.culprit), thrown)
	}
	return fault
}

type blamed string

// Blame names the function behind a panic that is no node's. Defer it.
func Blame(function string) {
	if thrown := recover(); thrown != nil {
		panic(blamed(fmt.Sprintf("%s panicked: %v", function, thrown)))
	}
}

// catchers are the methods that recover the user's panics. The frames beyond them are the test's.
var catchers = []string{".guard", ".read", ".write", ".try"}

// Stack returns the user's frames of the panic being handled, innermost first.
// Call it from the deferred function that recovers.
func Stack() string {
	_, here, _, _ := runtime.Caller(0)
	module := path.Join(here, "..", "..", "..") + "/"
	callers := make([]uintptr, 100)
	frames := runtime.CallersFrames(callers[:runtime.Callers(2, callers)])
	var lines []string
	for more := true; more; {
		var frame runtime.Frame
		frame, more = frames.Next()
		rest, inModule := strings.CutPrefix(frame.File, module)
		top, _, _ := strings.Cut(rest, "/")
		ours := inModule && (top == "engine" || top == "internal" || top == "harness") && !strings.HasSuffix(frame.File, "_test.go")
		switch {
		case ours && slices.Contains(catchers, path.Ext(frame.Function)):
			more = false
		case !ours && !strings.HasPrefix(frame.Function, "runtime."):
			lines = append(lines, fmt.Sprintf("%s\n    %s:%d", path.Base(frame.Function), frame.File, frame.Line))
		}
	}
	return strings.Join(lines, "\n")
}
