// Package prop has property tests for behaviour trees, built on rapid.
//
// [CheckLaws] checks that your own composites and decorators keep the engine's laws, on
// random trees. [Check] tries a property of your own on your tree and its real
// leaves. A failure is shrunk, and printed as a scenario file. [Trees],
// [Answers] and [Schedules] are the generators, for properties of other kinds.
//
// All of it works with a *testing.T and with GinkgoT(). Rapid's flags and
// variables apply: RAPID_SEED=1 fixes the seed, and RAPID_CHECKS the number of
// cases. Inside a property, assert through its own t, as with gomega.NewWithT(t).
package prop
