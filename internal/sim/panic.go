package sim

import (
	"cmp"
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/rehearse/rehearse/internal/shape"
)

// guard runs a step, unless the run already has a fault. A panic in the step becomes the run's fault.
// It replaces any fault that was set while the panic halted nodes, as the panic came first.
func (w *World) guard(step func()) {
	if w.Fault != nil {
		return
	}
	w.current = nil
	caught := Catch(step)
	if caught != nil && !w.IsCutShort() {
		w.Fault = w.explainPanic(caught)
	}
}

func (w *World) explainPanic(caught *Panic) *Fault {
	a := w.current
	switch thrown := caught.Value.(type) {
	case *shape.Fault:
		tree := w.currentRole.Tree
		if a != nil {
			tree = a.Tree
		}
		reason := tree.Title(thrown.Node) + " " + thrown.Reason
		pos := cmp.Or(thrown.Pos, tree.Nodes[thrown.Node].Pos)
		fault := &Fault{Pos: pos, Agent: a, Reason: reason, IsThrown: true}
		fault.Missing = thrown.Missing
		fault.IsSpin = thrown.IsSpin
		return fault
	case blamed:
		return &Fault{Reason: string(thrown), Stack: caught.Stack}
	}
	fault := &Fault{Agent: a, Reason: fmt.Sprintf("the bound Go code panicked: %v", caught.Value), Stack: caught.Stack}
	if a != nil {
		fault.Pos = a.Tree.Nodes[a.culprit].Pos
		fault.Reason = fmt.Sprintf("%s panicked: %v", a.Tree.Title(int(a.culprit)), caught.Value)
	}
	return fault
}

// blamed is a panic whose message already names the function that panicked.
type blamed string

// Blame puts a panic down to the named function, and not to a node. It must be deferred.
func Blame(function string) {
	thrown := recover()
	if thrown != nil {
		panic(blamed(fmt.Sprintf("%s panicked: %v", function, thrown)))
	}
}

// Panic is a panic that was caught.
type Panic struct {
	Value any
	Stack string // the user's frames, innermost first
}

// Catch calls some code, and returns its panic or nil.
func Catch(code func()) (caught *Panic) {
	defer func() {
		thrown := recover()
		if thrown == nil {
			return
		}
		caught = &Panic{Value: thrown}
		if _, isFault := thrown.(*shape.Fault); !isFault { // a fault has a node in place of a stack
			caught.Stack = usersFrames()
		}
	}()
	code()
	return nil
}

// usersFrames lists the user's frames between a panic and [Catch]. Those beyond it are the test's.
func usersFrames() string {
	catch := reflect.ValueOf(Catch).Pointer()
	callers := make([]uintptr, 100)
	const skipped = 2 // runtime.Callers and this function
	count := runtime.Callers(skipped, callers)
	frames := runtime.CallersFrames(callers[:count])
	var lines []string
	for {
		frame, more := frames.Next()
		if frame.Entry == catch || !more {
			return strings.Join(lines, "\n")
		}
		if !isOurs(frame.File) && !strings.HasPrefix(frame.Function, "runtime.") {
			lines = append(lines, fmt.Sprintf("%s\n    %s:%d", path.Base(frame.Function), frame.File, frame.Line))
		}
	}
}

// isOurs reports whether a source file is the engine's or the harness's, and not a test or an example.
func isOurs(file string) bool {
	_, here, _, _ := runtime.Caller(0)
	moduleRoot := path.Join(here, "..", "..", "..")
	inModule, found := strings.CutPrefix(file, moduleRoot+"/")
	if !found || strings.HasSuffix(file, "_test.go") {
		return false
	}
	top, _, _ := strings.Cut(inModule, "/")
	return top == "engine" || top == "internal" || top == "harness"
}
