package treefile_test

import (
	"fmt"
	"testing/fstest"
	"time"

	"github.com/rehearse/rehearse/engine"
	"github.com/rehearse/rehearse/treefile"
)

type grunt struct{}

var registry = engine.Registry[*grunt]{
	Actions: map[string]func(*grunt, time.Duration) engine.Status{
		"strike": func(*grunt, time.Duration) engine.Status { return engine.Success },
	},
}

func ExampleLoad() {
	files := fstest.MapFS{
		"trees/grunt.yaml":  {Data: []byte("{type: tree, name: attack}")},
		"trees/attack.yaml": {Data: []byte("type: action\nname: strke")},
	}
	_, err := treefile.Load(files, "trees/grunt.yaml", registry)
	fmt.Println(err)
	// Output: trees/attack.yaml:2:7: $: no action 'strke'; did you mean 'strike'?
}
