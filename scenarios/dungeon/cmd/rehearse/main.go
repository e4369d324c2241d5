// Command rehearse is the rehearse command with the dungeon's code in it.
package main

import (
	"github.com/rehearse/rehearse/harness/cli"
	"github.com/rehearse/rehearse/scenarios/dungeon/binding"
)

func main() { cli.Main(binding.Grunts) }
