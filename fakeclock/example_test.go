package fakeclock_test

import (
	"fmt"
	"time"

	"github.com/rehearse/rehearse/fakeclock"
)

func Example() {
	clock := fakeclock.New(100 * time.Millisecond)
	fmt.Println(clock.Now(), clock.Step(), clock.Step())
	fmt.Println(clock.AdvanceTo(0))
	// Output:
	// 0s 100ms 200ms
	// fakeclock: cannot go back from 200ms to 0s
}

func ExampleNewRate() {
	clock := fakeclock.NewRate(3)
	fmt.Println(clock.Step(), clock.Step(), clock.Step())
	// Output: 333.333333ms 666.666666ms 1s
}
