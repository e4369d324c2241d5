// Command rehearse tests behaviour trees without the game or the robot. It is package cli with no Go code bound.
package main

import "github.com/rehearse/rehearse/harness/cli"

func main() { cli.Main() }
