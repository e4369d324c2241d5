// Package shape describes a tree in terms that do not depend on its format, and declares
// the interfaces through which the simulation runs one.
//
// A [Tree] is a list of [Node] values in depth-first order. Everywhere in the harness, an int
// that stands for a node is an index into that list. [Traits] says how the rules of the tree's
// format differ from those of other formats.
//
// The tree's [Program] is supplied by its format. It makes one [Machine] for each agent.
// A machine ticks the tree, asks its [Host] for the answer of each leaf, and tells the host
// which nodes start, end and are halted. A program also says what could become of each node
// ([Outcomes]) and how each node could be changed to make a mutant ([Edits]).
package shape
