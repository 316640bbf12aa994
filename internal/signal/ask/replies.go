package ask

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const defaultReplies = 20

// notForHub keeps the answers to a hub's requests from the agents on this machine.
const notForHub = `r.origin IS NOT 'hub' AND `

// goneBy is the time up to which disappearing replies are gone.
func (o Options) goneBy() int64 {
	if o.KeepExpired {
		return 0
	}
	return o.now()
}

// replies reads those that are within the filter and have not disappeared. rest goes on from WHERE.
func (d *Desk) replies(ctx context.Context, q querier, rest string, args ...any) ([]Reply, error) {
	filter := d.options.Filter
	found, err := all(ctx, q, func(r *Reply) []any {
		return []any{&r.ID, &r.From.Chat, &r.Received, &r.Sent, &r.Body, jsonColumn{&r.Files}, &r.Session, &r.RequestID, &r.Code, &r.Status, &r.comment, &r.asker, &r.Late}
	}, `SELECT y.id, y.chat, received, first_ts, body, files, y.session, y.request, coalesce(r.code, ''), coalesce(`+shownStatus+`, ''), comment, coalesce(r.asker, ''), late
		FROM ask_replies y LEFT JOIN ask_requests r ON r.id = y.request WHERE coalesce(gone_at > ?, 1)
		AND y.chat NOT IN (SELECT value FROM json_each(?)) AND (? OR y.chat IN (SELECT value FROM json_each(?))) AND `+rest,
		append([]any{d.options.goneBy(), jsonOf(append([]string{}, filter.Exclude...)), len(filter.Only) == 0, jsonOf(filter.Only)}, args...)...)
	people := map[string]Recipient{}
	for i := 0; i < len(found) && err == nil; i++ {
		chat := found[i].From.Chat
		if _, ok := people[chat]; !ok {
			people[chat], err = d.options.person(ctx, q, chat)
		}
		found[i].From = people[chat]
		found[i].AskedByOther = !d.caller.asked(found[i].asker)
	}
	return found, err
}

// Replies returns a page of replies, newest first, and the cursor of the next if there are more.
// It consumes nothing, but an outcome that it shows to the request's asker is final.
func (d *Desk) Replies(ctx context.Context, q ReplyQuery) (replies []Reply, next string, err error) {
	replies, next, err = d.pageOfReplies(ctx, d.mirror, q)
	if err != nil {
		return nil, "", err
	}
	unread, err := d.unreadOutcomes(ctx, d.mirror, replies)
	if err != nil {
		return nil, "", err
	}
	if len(unread) == 0 {
		return replies, next, nil
	}
	// Read anew under the write lock, so that a revocation either shows or is too late.
	err = d.mirror.Update(ctx, func(tx mirror.Tx) (err error) {
		replies, next, err = d.pageOfReplies(ctx, tx, q)
		if err != nil {
			return err
		}
		return d.markOutcomesRead(tx, replies)
	})
	if err != nil {
		return nil, "", err
	}
	return replies, next, nil
}

func (d *Desk) pageOfReplies(ctx context.Context, from querier, q ReplyQuery) (replies []Reply, next string, err error) {
	limit := cmp.Or(q.Limit, defaultReplies)
	if limit < 1 || limit > MaxReplies {
		return nil, "", fault.Invalid("limit must be from 1 to %d. Use cursor to read more.", MaxReplies)
	}
	var received, id int64 = math.MaxInt64, 0
	if q.Cursor != "" {
		if _, err := fmt.Sscanf(q.Cursor+"\n", "r%d.%d\n", &received, &id); err != nil {
			return nil, "", fault.Invalid("cursor must be the next of an earlier result. Leave it out to start at the newest reply.")
		}
	}
	whose, args := d.whoseReplies(strings.TrimSpace(q.Session))
	args = append(args, q.Since, received, id, q.From, q.ID, limit+1)
	replies, err = d.replies(ctx, from, notForHub+whose+` AND received >= ? AND (received, y.id) < (?, ?) AND ? IN ('', y.chat) AND ? IN (0, y.id)
		ORDER BY received DESC, y.id DESC LIMIT ?`, args...)
	if err != nil {
		return nil, "", err
	}
	count := min(limit, len(replies))
	if q.Fit != nil && count > 0 {
		count = q.Fit(replies[:count])
	}
	if count < len(replies) {
		last := replies[count-1]
		next = fmt.Sprintf("r%d.%d", last.Received, last.ID)
	}
	return replies[:count], next, nil
}

// whoseReplies is the condition for a session's replies. With no session, it is for the replies to
// the caller's requests, those to its own session or any that it has written as, and those that belong to nobody.
func (d *Desk) whoseReplies(session string) (condition string, args []any) {
	if session != "" {
		return `y.session = ? COLLATE NOCASE`, []any{session}
	}
	callers := jsonOf(d.caller.ids())
	return `CASE
		WHEN r.asker <> '' THEN r.asker IN (SELECT value FROM json_each(?))
		WHEN y.session = '' OR unknown_tag THEN NOT EXISTS (SELECT 1 FROM ask_seen WHERE chat = y.chat AND ts = y.first_ts AND kind = 'crossed')
		WHEN y.session = ? THEN TRUE
		ELSE y.session COLLATE NOCASE IN (SELECT session FROM ask_posts WHERE caller IN (SELECT value FROM json_each(?)))
	END`, []any{callers, d.caller.Session, callers}
}

// unreadOutcomes lists the tool requests whose outcome a page shows, where that has yet to be recorded.
func (d *Desk) unreadOutcomes(ctx context.Context, q querier, replies []Reply) ([]record, error) {
	var ids []string
	for _, r := range replies {
		switch {
		case r.Status == "", r.Status == request.Pending:
		case r.Status == request.Answered && r.comment: // It says that there is an answer, but not which.
		default:
			ids = append(ids, r.RequestID)
		}
	}
	shown, err := records(ctx, q, `id IN (SELECT value FROM json_each($1)) AND origin = $2 AND NOT taken`, jsonOf(ids), FromTool)
	return slices.DeleteFunc(shown, func(r record) bool { return !d.caller.asked(r.asker) && !r.isNewsToOthers() }), err
}

func (d *Desk) markOutcomesRead(tx mirror.Tx, replies []Reply) error {
	unread, err := d.unreadOutcomes(tx.Context(), tx, replies)
	if err != nil {
		return err
	}
	for _, r := range unread {
		if d.caller.asked(r.asker) {
			r.taken = true
			err = r.save(tx)
		} else {
			err = r.markSeenByOther(tx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// RepliesAfter returns up to [MaxReplies] replies with a higher ID, oldest first and without their Status.
func (d *Desk) RepliesAfter(ctx context.Context, id int64) ([]Reply, error) {
	replies, err := d.replies(ctx, d.mirror, notForHub+`y.id > ? ORDER BY y.id LIMIT ?`, id, MaxReplies)
	for i := range replies {
		replies[i].Status = ""
	}
	return replies, err
}

// Import adds replies from an inbox file, by their From.Number or From.Chat, Received, Sent and Body.
// They settle nothing, and one that is already there, or has no sender, is left out.
func (d *Desk) Import(ctx context.Context, replies []Reply) error {
	return d.mirror.Update(ctx, func(tx mirror.Tx) error {
		for _, r := range replies {
			from, err := parseAddress(cmp.Or(r.From.Chat, r.From.Number))
			if err != nil {
				continue
			}
			if from, err = chatOf(ctx, tx, from); err != nil {
				return err
			}
			var session string
			if tag := tagForm().FindStringSubmatch(r.Body); tag != nil {
				session = strings.TrimSpace(tag[1])
			}
			err = tx.Exec(`INSERT INTO ask_replies (chat, ts, first_ts, received, body, said, files, session, request, comment)
				SELECT $1, $2, $2, $3, $4, '', 'null', $5, '', 0 WHERE NOT EXISTS (SELECT 1 FROM ask_replies WHERE chat = $1 AND ts = $2 AND body = $4)`,
				from, r.Sent, r.Received, r.Body, session)
			if err != nil {
				return err
			}
		}
		return nil
	})
}
