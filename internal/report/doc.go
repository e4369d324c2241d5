// Package report writes results. It runs no scenario: it is given what harness, history, lint and mutate found.
//
// A [Printer] writes text for people and annotations for GitHub Actions, and [Progress] shows work as it goes on.
// [TestJSON], [ExplorationJSON] and [JUnit] write for other programs. [Mermaid] and [DOT] draw a tree. [HTML] writes
// a [Page] as one file, with the viewer that is in the folder viewer.
package report
