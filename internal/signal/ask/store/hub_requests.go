package store

import (
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

// ForwardedRequest is a hub's request that was put to the owner on Signal, and whose final status is not yet recorded here.
type ForwardedRequest struct {
	// ID is its id here, and Ref its id in the hub.
	ID, Ref string
	// Sent says that a copy is confirmed.
	Sent bool
	// Decided says that the owner has approved, declined or answered it on Signal.
	Decided bool
}

// ForwardedRequests lists every [ForwardedRequest], oldest first.
func (r Reader) ForwardedRequests() ([]ForwardedRequest, error) {
	return all(r, func(f *ForwardedRequest) []any { return []any{&f.ID, &f.Ref, &f.Sent, &f.Decided} },
		`SELECT id, ref, EXISTS (SELECT 1 FROM ask_posts WHERE request = r.id AND `+isConfirmed+`), `+shownStatus+` IN ('approved', 'declined', 'answered')
		FROM ask_requests r WHERE origin = 'hub' AND concluded = 0 ORDER BY rowid`)
}

// HubRequest returns the request that the hub knows as ref, unless it is concluded.
func (r Reader) HubRequest(ref string) (match.Request, error) {
	return r.newestRequest(`ref = $1 AND origin = $2 AND NOT concluded`, ref, match.FromHub)
}

// ConcludeRequest stores a request's Status and Option as the hub's last word, which no reply can change.
func (tx Tx) ConcludeRequest(q match.Request) error {
	return tx.exec(`UPDATE ask_requests SET status = $2, option = $3, settled = $4, taken = 1, concluded = 1 WHERE id = $1`,
		q.ID, q.Status, q.Option, tx.Now())
}
