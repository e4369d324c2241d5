package sim

// Handle lets other packages of this module reach the world of a public type
// that embeds it, while that type exports nothing more.
type Handle struct{ held *World }

// Handle returns a handle on the world.
func (w *World) Handle() Handle { return Handle{w} }

func (h Handle) reach() *World { return h.held }

// WorldOf returns the world of a value that embeds a Handle.
func WorldOf(holder interface{ reach() *World }) *World { return holder.reach() }
