package hub

import "context"

// Flags are what a command needs on its command line to reach this hub's database.
// Each is empty, or starts with a space.
type Flags struct {
	// Exact has the real values, quoted for a shell. It holds no password.
	Exact string
	// Masked has a placeholder for each value, as in " --state-dir DIR".
	Masked string
}

type localCallerKey struct{}

// WithLocalCaller marks a call that comes from the hub's own machine, and may be told its paths.
func WithLocalCaller(ctx context.Context) context.Context {
	return context.WithValue(ctx, localCallerKey{}, true)
}

// SignInCommand is the command line that prints a sign-in link for this hub.
// It is for people who are not signed in, so it names no owner, and names
// paths only under [WithLocalCaller].
func (h *Hub) SignInCommand(ctx context.Context) string {
	flags := h.flags.Masked
	if ctx.Value(localCallerKey{}) != nil {
		flags = h.flags.Exact
	}
	// If the owners cannot be read, the command itself asks for --owner.
	owners, _ := h.store.Owners(ctx)
	if len(owners) > 1 {
		flags += " --owner NAME"
	}
	return "wigwag owner login" + flags
}
