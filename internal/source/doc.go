// Package source has users' files as text, and the positions and messages that point into them.
//
// A [Disk] reads a [File]. A [Pos] is a place in a File, and can show its line with a caret. An [Error] is a message
// at a Pos, and [Errors] collects them. [Suggest] adds "did you mean" to a message about an unknown word.
//
// A user's text may contain anything. [Printable] and [Brief] fit it into one line of a message, and [Safe] escapes
// what a terminal or a CI runner would obey.
package source
