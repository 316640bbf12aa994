package ask

import (
	"context"
	"math"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// shownStatus holds back an approval, of the request r, while a backlog that may revoke it is being gathered.
const shownStatus = `iif(r.status = 'approved' AND NOT r.taken AND EXISTS (SELECT 1 FROM ask_waiting w WHERE w.chat = r.chat AND awaits = 0), 'pending', r.status)`

// asShown is a request as agents may act on it. It must not be saved while it is held back.
func asShown(ctx context.Context, q querier, r record) (record, error) {
	if !r.revocable() {
		return r, nil
	}
	status, err := value[request.Status](ctx, q, `SELECT `+shownStatus+` FROM ask_requests r WHERE id = $1`, r.id)
	if status != request.Approved {
		r.status, r.settled = request.Pending, 0
	}
	return r, err
}

func (d *Desk) find(ctx context.Context, q querier, id string) (record, error) {
	r, err := newest(ctx, q, `id = $1`, strings.ToLower(strings.TrimSpace(id)))
	if err == nil && (r.id == "" || d.options.Filter.Hides(r.chat)) {
		err = fault.New(fault.NotFound, "There is no such request on this account. Use the request_id that asking returned.")
	}
	return r, err
}

// Read returns a request. The asker's read makes the outcome that it returns final,
// unless that is a held write's approval. Anybody else's read changes no outcome.
func (d *Desk) Read(ctx context.Context, id string) (Request, error) {
	return d.read(ctx, id, always)
}

func (d *Desk) read(ctx context.Context, id string, fits Fits) (Request, error) {
	r, view, err := d.look(ctx, d.mirror, id, fits)
	if err != nil {
		return Request{}, err
	}
	if view.AskedByOther {
		return view, d.noteSeenByOther(ctx, r)
	}
	if !r.takenByReading() && view.NewComments == 0 {
		return view, nil
	}
	// Looked at anew under the write lock, so that a revocation either shows or is too late.
	err = d.mirror.Update(ctx, func(tx mirror.Tx) (err error) {
		if r, view, err = d.look(ctx, tx, id, fits); err != nil {
			return err
		}
		return tx.Exec(`UPDATE ask_requests SET taken = taken OR $2, comments_read = max(comments_read, $3) WHERE id = $1`,
			r.id, r.takenByReading(), lastComment(view))
	})
	if err != nil {
		return Request{}, err
	}
	return view, nil
}

func (d *Desk) noteSeenByOther(ctx context.Context, r record) error {
	if !r.isNewsToOthers() {
		return nil
	}
	return d.mirror.Update(ctx, r.markSeenByOther)
}

func (d *Desk) look(ctx context.Context, q querier, id string, fits Fits) (record, Request, error) {
	r, err := d.find(ctx, q, id)
	if err != nil {
		return r, Request{}, err
	}
	if r, err = asShown(ctx, q, r); err != nil {
		return r, Request{}, err
	}
	view := Request{ID: r.id, Code: r.code, Session: r.session, Kind: r.kind, Origin: r.origin, Ref: r.ref, Options: r.options,
		Status: r.status, Option: r.option, OpenedAt: r.opened, ExpiresAt: r.expires, SettledAt: r.settled,
		AskedByOther: !d.caller.asked(r.asker)}
	if r.lapsed(d.options.now()) {
		view.Status = request.Expired
	}
	if view.To, err = d.options.person(ctx, q, r.chat); err != nil {
		return r, Request{}, err
	}
	if view.Sent, err = value[int64](ctx, q, `SELECT max(ts) FROM ask_posts WHERE request = $1 GROUP BY request`, r.id); err != nil {
		return r, Request{}, err
	}
	if err := d.addAnswer(ctx, q, &view, r); err != nil {
		return r, Request{}, err
	}
	lastRead := r.commentsRead
	if view.AskedByOther {
		lastRead = math.MaxInt64 // Only the asker has a place to go on from, so others get the latest.
	}
	err = d.addComments(ctx, q, &view, lastRead, fits)
	return r, view, err
}

func (d *Desk) addAnswer(ctx context.Context, q querier, view *Request, r record) error {
	if r.status != request.Answered {
		return nil
	}
	if r.option > 0 && r.option <= len(r.options) {
		view.Answer = r.options[r.option-1]
		return nil
	}
	answer, err := first(ctx, q, func(a *Reply) []any { return []any{&a.ID, &a.Body} },
		`SELECT id, said FROM ask_replies WHERE request = $1 AND first_ts = $2 AND NOT comment
		AND coalesce(gone_at > $3, 1) ORDER BY id DESC LIMIT 1`, r.id, r.settledBy, d.options.goneBy())
	view.Answer, view.AnswerReply = answer.Body, answer.ID
	return err
}

// Wait is [Desk.Read] once the request is settled, it has a comment that is new to the caller, the owner says
// /away or /back, or wait has passed. If ctx ends first, it returns ctx's error and leaves the request as it is.
func (d *Desk) Wait(ctx context.Context, id string, wait time.Duration) (Request, error) {
	return d.WaitForPage(ctx, id, wait, always)
}

// WaitForPage is [Desk.Wait] for a result of limited size. Only the comments that it returns count as read.
func (d *Desk) WaitForPage(ctx context.Context, id string, wait time.Duration, fits Fits) (Request, error) {
	if wait <= 0 {
		return d.read(ctx, id, fits)
	}
	err := d.awaitNews(ctx, id, wait)
	if ctx.Err() != nil {
		return Request{}, ctx.Err()
	}
	if err != nil {
		return Request{}, err
	}
	return d.read(ctx, id, fits)
}

func (d *Desk) awaitNews(ctx context.Context, id string, wait time.Duration) error {
	watching, stop := context.WithTimeout(ctx, wait)
	defer stop()
	changed := make(chan struct{}, 1)
	if err := d.mirror.Watch(watching, func() { loop.Nudge(changed) }); err != nil {
		return err
	}
	r, err := d.find(ctx, d.mirror, id)
	if err != nil {
		return err
	}
	lastKnown := r.commentsRead
	if !d.caller.asked(r.asker) {
		// Its reads mark nothing, so a comment that the asker has not read would end each of its waits at once.
		lastKnown, err = value[int64](ctx, d.mirror, `SELECT coalesce(max(id), 0) FROM ask_replies WHERE request = $1`, r.id)
		if err != nil {
			return err
		}
	}
	away, err := d.Away(ctx)
	if err != nil {
		return err
	}
	for {
		news, err := value[bool](ctx, d.mirror, `SELECT `+shownStatus+` <> 'pending'
			OR EXISTS (SELECT 1 FROM ask_replies WHERE request = $1 AND comment AND id > $2 AND coalesce(gone_at > $3, 1))
			OR EXISTS (SELECT 1 FROM ask_away WHERE at <> $4) FROM ask_requests r WHERE id = $1`,
			r.id, lastKnown, d.options.goneBy(), away.At)
		if err != nil {
			return err
		}
		if news {
			return nil
		}
		select {
		case <-changed:
		case <-watching.Done():
			return nil
		}
	}
}
