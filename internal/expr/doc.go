// Package expr compiles the expressions and effects of scenario files.
//
// [Condition] compiles text such as "hp < 3" to an [Expr], and [Statement] compiles text such as "hp -= 1" to an
// [Effect]. Both look names up in a [Scope]. When they run, they read an [Env]: one agent's variables, the clock
// and the nodes, and through its [Scene] those of the other agents.
// Every result is a [Value] of one of three types: bool, number or string.
//
// The parser is expr-lang's. This package checks the types of the syntax tree, and turns each part of it into a
// term, which is a closure that does not allocate. On the way it notes what the expression reads, for searches
// ([View], [Query]), for failure messages ([Expr.Explain]), and to find checks that cannot fail ([Expr.Decided]).
package expr
