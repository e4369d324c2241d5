// Package doc reads YAML and JSON into one tree of values that remember their positions, and writes them back.
//
// [Parse] gives a [Value]: nothing, a scalar, a list or a map. A scalar stays text until a method
// such as [Value.Number] or [Value.Duration] reads it. A [Reader] reads values and the keys of maps
// in the same way, but collects the mistakes and goes on.
//
// [Word], [String], [NewList] and [NewMap] make values. [Value.YAML], [Value.Flow] and
// [Value.AppendJSON] write them.
package doc
