// Package scenario turns a scenario file into a checked model that remembers file:line:column.
//
// A [Loader] reads a scenario file, or a bare tree, into a [File]. It goes on after a mistake, so
// that one load reports them all. The tree itself is read by one of the [Formats].
//
// A File has its agents and variables, a [Role] for each tree with its scripts,
// each [Invariant], the inputs to [Explore], and
// each [Scenario]. A scenario is a [Setup], which gives first values and a [Script] for each leaf,
// and then a list of [Step] values. A step changes the world, ticks, and makes each [Check].
//
// Leaves do not own their scripts. Each leaf has a script name, which is its ID or, if some script
// is written under it, its alias. Leaves with one script name share a script. A script index is a
// place in [Scripting.ScriptNames].
//
// [Find] lists the scenario files under some paths, and [GoldenPath] says where their goldens are.
package scenario
