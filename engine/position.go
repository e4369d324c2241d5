package engine

import (
	"reflect"
	"runtime"
	"strings"
)

// callSite is where a node's constructor was called: its caller, and then that
// function's caller. It is turned into a file and a line only when someone asks.
type callSite [2]uintptr

// constructorCallSite must be called straight from [define].
func constructorCallSite() callSite {
	const ownFrames = 4 // runtime.Callers, this function, define and the constructor
	var site callSite
	runtime.Callers(ownFrames, site[:])
	return site
}

// purePrefix begins the name of each function in engine/pure, which calls constructors for its own caller.
var purePrefix = reflect.TypeFor[def]().PkgPath() + "/pure."

// position gives "" and 0 for a node that no constructor made.
func (site callSite) position() (file string, line int) {
	if site == (callSite{}) {
		return "", 0
	}
	frames := runtime.CallersFrames(site[:])
	frame, more := frames.Next()
	if more && strings.HasPrefix(frame.Function, purePrefix) {
		frame, _ = frames.Next()
	}
	return frame.File, frame.Line
}
