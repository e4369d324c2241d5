package sim

// Handle, embedded in a public type, lets other packages of this module reach
// that type's world while it exports nothing.
type Handle struct{ held *World }

// Handle returns a handle on the world.
func (w *World) Handle() Handle { return Handle{w} }

func (h Handle) reach() *World { return h.held }

// WorldOf returns the world of a value that embeds a Handle.
func WorldOf(holder interface{ reach() *World }) *World { return holder.reach() }
