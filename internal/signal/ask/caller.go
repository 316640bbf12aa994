package ask

import (
	"context"
	"slices"
)

// Caller is the process that a [Desk] works for. A session id cannot tell
// who that is, since any agent may pass any.
type Caller struct {
	ID string
	// Session is the id that it writes under when it names none.
	Session string
	// Predecessors are the ended processes that this one takes over from, as after a restart.
	Predecessors []string
}

// wigwagItself is the caller of a new desk. The commands and the bridge
// share it, since they read only the requests that they opened.
const wigwagItself = "wigwag"

// As returns the same desk, working for caller.
func (d *Desk) As(caller Caller) *Desk {
	desk := *d
	desk.caller = caller
	return &desk
}

// CallersBefore lists the callers whose ID starts with prefix, and who have sent nothing since a time.
func (d *Desk) CallersBefore(ctx context.Context, prefix string, since int64) ([]string, error) {
	// A time in the future is from before the clock was set back.
	const query = `SELECT caller FROM ask_posts WHERE caller > $1 AND caller < $1 || '~'
		GROUP BY caller HAVING max(began) NOT BETWEEN $2 AND $3`
	return all(ctx, d.mirror, func(id *string) []any { return []any{id} }, query, prefix, since, d.options.now())
}

func (c Caller) ids() []string { return append([]string{c.ID}, c.Predecessors...) }

// asked reports whether the caller is a request's asker. Requests
// stored before askers were recorded have none, and count as anybody's.
func (c Caller) asked(asker string) bool {
	return asker == "" || slices.Contains(c.ids(), asker)
}
