package prose

import (
	"fmt"
	"math"
)

// Percent writes a percentage to one decimal place. It rounds down, so that only a full score shows as 100%.
func Percent(percent float64) string {
	const tolerance = 1e-9 // so that a float's error does not lose a tenth
	tenths := math.Floor(percent*10 + tolerance)
	return fmt.Sprintf("%g%%", tenths/10)
}
