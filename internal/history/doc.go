// Package history plays a scenario again to record what each node did, tick by tick.
// A run keeps no history of its own, so that long ones take no memory.
//
// A [Recorder] makes a [Run] for the viewer. [Play] makes a [Trace] for the terminal: a [Timeline]
// for each agent, or explanations. Package report draws both.
package history
