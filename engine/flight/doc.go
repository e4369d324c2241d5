// Package flight records what a live agent does, so that a failure in the field can become a test.
//
// [Attach] gives an agent a [Recorder]. It keeps the latest ticks: their times, each node's answers, the rolls and
// the resets, and any values that you name. [Recorder.Save] writes them to a file, with the tree and the state that
// they began in. The command "rehearse replay" makes a scenario of that file.
//
// A recorder allocates nothing once its memory has been used all round, and works beside an observer and an
// interceptor. The package needs only the standard library.
package flight
