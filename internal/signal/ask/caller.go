package ask

import (
	"context"
	"slices"
)

// Caller is the process that a [Service] works for. A session id cannot tell
// who that is, since any agent may pass any.
type Caller struct {
	ID string
	// Session is the id that it writes under when it names none.
	Session string
	// Predecessors are the IDs of the ended processes that this one takes over from, as after a restart.
	Predecessors []string

	// atDesk is set by [Service.ForDesk].
	atDesk bool
}

// defaultCallerID is the caller of a new service. The commands and the
// bridge share it, since they read only the requests that they opened.
const defaultCallerID = "wigwag"

// As returns a copy of the service that works for caller.
func (s *Service) As(caller Caller) *Service {
	copied := *s
	copied.caller = caller
	return &copied
}

// IdleCallers lists the callers whose ID starts with prefix, and who have sent nothing since a time.
func (s *Service) IdleCallers(ctx context.Context, prefix string, since int64) ([]string, error) {
	return s.committed(ctx).IdleCallers(prefix, since, s.options.now())
}

func (c Caller) ids() []string { return append([]string{c.ID}, c.Predecessors...) }

// isAsker reports whether the caller is a request's asker. Requests
// stored before askers were recorded have none, and count as anybody's.
func (c Caller) isAsker(asker string) bool {
	return asker == "" || slices.Contains(c.ids(), asker)
}
