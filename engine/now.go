package engine

import "time"

// Now returns the time of the agent's last tick, or 0 if it has had none. A snapshot keeps it.
func (a *Agent[C]) Now() time.Duration { return a.now }
