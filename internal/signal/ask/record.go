package ask

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// byReaction is the settledBy of a request that a reaction settled.
const byReaction = -1

// record is a row of ask_requests. The zero value is no request.
type record struct {
	id, code, chat, session, ref string
	kind                         request.Kind
	origin                       Origin
	options                      []string
	opened, expires              int64
	toOwner, concluded           bool
	commentsRead                 int64
	// asker is a [Caller.ID]. seenByOther says that some other caller was shown the approval.
	asker       string
	seenByOther bool
	standing
}

// standing is the part of a request that replies change.
type standing struct {
	status                       request.Status
	settled, settledBy, objected int64
	option                       int
	taken                        bool
}

func records(ctx context.Context, q querier, where string, args ...any) ([]record, error) {
	return all(ctx, q, func(r *record) []any {
		return []any{&r.id, &r.code, &r.chat, &r.session, &r.ref, &r.kind, &r.origin, jsonColumn{&r.options}, &r.opened, &r.expires,
			&r.toOwner, &r.concluded, &r.commentsRead, &r.asker, &r.seenByOther, &r.status, &r.settled, &r.settledBy, &r.objected, &r.option, &r.taken}
	}, `SELECT id, code, chat, session, ref, kind, origin, options, opened, expires, to_owner, concluded, comments_read, asker, seen_by_other,
		status, settled, settled_by, objected, option, taken FROM ask_requests WHERE `+where+` ORDER BY opened, rowid`, args...)
}

// newest is the last of [records], or no request.
func newest(ctx context.Context, q querier, where string, args ...any) (record, error) {
	found, err := records(ctx, q, where, args...)
	if len(found) == 0 {
		return record{}, err
	}
	return found[len(found)-1], err
}

func (r record) save(tx mirror.Tx) error {
	return tx.Exec(`UPDATE ask_requests SET status = $2, settled = $3, settled_by = $4, objected = $5, option = $6, taken = $7 WHERE id = $1`,
		r.id, r.status, r.settled, r.settledBy, r.objected, r.option, r.taken)
}

// revocable reports whether it is an approval that its asker has not read or spent.
func (r record) revocable() bool { return r.status == request.Approved && !r.taken }

// lapsed reports whether it is a held write's approval that was not spent in time.
func (r record) lapsed(now int64) bool {
	return r.origin == FromHeldWrite && r.revocable() && now > r.settled+Lapse.Milliseconds()
}

// takenByReading is false for a held write's approval, which stays revocable until it is spent.
func (r record) takenByReading() bool {
	return !r.taken && r.status != request.Pending && (r.origin != FromHeldWrite || r.status != request.Approved)
}

// isNewsToOthers reports whether it is an approval that could still be taken back, and that only its asker may have seen so far.
// A held write's does not count, since nobody else can spend it.
func (r record) isNewsToOthers() bool { return r.revocable() && r.origin == FromTool && !r.seenByOther }

func (r record) markSeenByOther(tx mirror.Tx) error {
	return tx.Exec(`UPDATE ask_requests SET seen_by_other = 1 WHERE id = $1`, r.id)
}

// end closes a request that no reply settled. Only the owner is told, and only by whoever has the last word.
func (r record) end(tx mirror.Tx, status request.Status, how string) error {
	r.status, r.settled = status, tx.Now()
	if err := r.save(tx); err != nil || !r.toOwner || r.origin == FromHub {
		return err
	}
	return say("%s %s.", r.name(), how).queue(tx, r.chat)
}
