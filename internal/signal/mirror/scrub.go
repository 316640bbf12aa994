package mirror

import (
	"context"
	"errors"
	"time"
)

const (
	// scrubBatch is how many messages one write scrubs. It keeps other writers' wait
	// short, since a message can take 50 ms in a large mirror.
	scrubBatch = 10
	// scrubIdle is the longest time between two scrubs, for what has no due time of its own, such as old problems.
	scrubIdle = time.Hour
	// scrubRetry follows a scrub that a reader got in the way of, and scrubAfterError one that failed.
	scrubRetry      = 10 * time.Second
	scrubAfterError = time.Minute
	// editsWait is how long an edit waits for its original.
	editsWait = 14 * 24 * time.Hour
)

// Scrubbed is the outcome of a scrub.
type Scrubbed struct {
	// Removed says that the spool may hold text that is now gone from the mirror.
	Removed bool
	// Next is when Scrub is due again, unless a write comes first.
	Next time.Time
}

// Scrub removes from disk what reads no longer show: deleted and expired text and
// files, and all that is past [Options.Retention]. It wakes no [Mirror.Watch], and
// writes nothing when there is nothing to do. Its outcome holds even with an error.
func (m *Mirror) Scrub(ctx context.Context) (Scrubbed, error) {
	m.scrubbing.Lock()
	defer m.scrubbing.Unlock()
	now := m.options.Now()

	// A step that fails, as a vacuum does on a full disk, must not hold up the others.
	messagesErr := m.scrubMessages(ctx, now.UnixMilli())
	leftoversErr := m.writeQuietly(ctx, m.scrubLeftovers)
	filesErr := m.deleteUnusedFiles(ctx)
	removed, wait, residueErr := m.eraseResidue(ctx)
	due, dueErr := m.nextMessageDue(ctx)
	if err := errors.Join(messagesErr, leftoversErr, filesErr, residueErr, dueErr); err != nil {
		return Scrubbed{Removed: removed, Next: now.Add(scrubAfterError)}, err
	}
	next := min(due, now.Add(wait).UnixMilli())
	return Scrubbed{Removed: removed, Next: time.UnixMilli(next)}, nil
}

// keptSince is the time of arrival up to which retention removes things. It is negative if there is no retention limit.
func (m *Mirror) keptSince(now int64) int64 {
	if m.options.Retention <= 0 {
		return -1
	}
	return now - m.options.Retention.Milliseconds()
}

// nextMessageDue is when the next message expires or passes the retention limit, or [maxTime].
// Here and below, "scrubbed < 2" repeats the condition of a partial index, so that SQLite uses it.
func (m *Mirror) nextMessageDue(ctx context.Context) (int64, error) {
	retention := max(m.options.Retention.Milliseconds(), 0)
	return value[int64](ctx, m.db, `SELECT min(
		coalesce((SELECT min(gone_at) FROM messages WHERE scrubbed = 0 AND scrubbed < 2 AND gone_at IS NOT NULL), $2),
		coalesce((SELECT min(received) FROM messages) + nullif($1, 0), $2))`, retention, int64(maxTime))
}

// dueMessage is a message that loses at least its files. With [Options.KeepExpired], an expired one loses only those.
type dueMessage struct {
	messageRef
	// textGone says that it loses its text too, and pastRetention its whole row.
	textGone, pastRetention bool
}

func (d *dueMessage) fields() []any {
	return append(d.messageRef.fields(), &d.textGone, &d.pastRetention)
}

// selectDue finds up to $4 messages whose files are gone by $1, whose text is gone by $2, or that arrived by $3.
const selectDue = `SELECT ` + refColumns + `, coalesce(gone_at <= $2, 0), received <= $3 FROM messages m WHERE id IN (
	SELECT id FROM messages WHERE scrubbed = 0 AND scrubbed < 2 AND gone_at <= $1
	UNION ALL SELECT id FROM messages WHERE scrubbed = 1 AND scrubbed < 2 AND gone_at <= $2
	UNION ALL SELECT id FROM messages WHERE received <= $3 LIMIT $4 + 0)`

// scrubMessages scrubs every message that is due, a few in each write.
func (m *Mirror) scrubMessages(ctx context.Context, now int64) error {
	for done := false; !done; {
		err := m.writeQuietly(ctx, func(b *batch) error {
			due, err := all(ctx, b.tx, (*dueMessage).fields, selectDue, now, m.textGoneBy(now), m.keptSince(now), scrubBatch)
			if err != nil {
				return err
			}
			done = len(due) == 0
			for _, message := range due {
				if err := b.scrubMessage(message); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scrubRow leaves of the message $1 only what keeps its place.
const scrubRow = `UPDATE messages SET scrubbed = 2, content = '', folded = '', quote = '', quote_author = '', quote_ts = 0, edited = 0 WHERE id = $1`

func (b *batch) scrubMessage(message dueMessage) error {
	if err := b.exec(`UPDATE OR REPLACE files SET message = 0 WHERE message = $1`, message.id); err != nil {
		return err
	}
	if !message.textGone && !message.pastRetention {
		return b.exec(`UPDATE messages SET scrubbed = $2 WHERE id = $1`, message.id, scrubbedFiles)
	}
	if err := b.removeTraces(message.messageRef); err != nil {
		return err
	}
	statements := []string{
		`UPDATE edits SET content = '' WHERE message = $1`,
		scrubRow,
	}
	if message.pastRetention {
		statements = []string{
			`DELETE FROM edits WHERE message = $1`,
			`DELETE FROM messages WHERE id = $1`,
		}
	}
	if err := b.execAll(statements, message.id); err != nil {
		return err
	}
	return b.recordResidue()
}

// removeTraces removes what other rows hold of a message: its grams, quotes of
// it, reactions and votes, and lines that were set aside and have its timestamp.
func (b *batch) removeTraces(message messageRef) error {
	if err := b.unindex(message); err != nil {
		return err
	}
	versions, err := b.versionsOf(message)
	if err != nil {
		return err
	}
	for _, version := range versions {
		if err := b.eraseQuotesOf(message.chat, MessageID{message.author, version.sent}); err != nil {
			return err
		}
		err := b.execAll([]string{
			`DELETE FROM marks WHERE ts = $1 AND author = $2 AND chat = $3 AND kind IN ('reaction', 'vote', 'poll_closed', 'pin')`,
			`UPDATE problems SET line = NULL WHERE instr(line, CAST($1 AS BLOB))`,
		}, version.sent, message.author, message.chat)
		if err != nil {
			return err
		}
	}
	return nil
}

// scrubLeftovers removes the text that belongs to no stored message, and the records that have been kept long enough.
func (m *Mirror) scrubLeftovers(b *batch) error {
	keptSince := m.keptSince(b.now)
	if hook := m.options.Hook; hook != nil {
		if err := hook.OnScrub(Tx{b}, keptSince); err != nil {
			return err
		}
	}
	if err := b.scrubOrphanEdits(keptSince); err != nil {
		return err
	}
	if err := b.scrubProblems(keptSince); err != nil {
		return err
	}
	// A mark stays while any message as old as its target does.
	err := b.exec(`DELETE FROM marks WHERE ts < min($1, coalesce((SELECT ts FROM messages ORDER BY id LIMIT 1), $1))`, keptSince)
	if err != nil {
		return err
	}
	return b.exec(`DELETE FROM writes WHERE began <= $1`, b.now-journalKept.Milliseconds())
}

// orphanEdits selects the waiting edits that are given up: those that arrived by $1,
// those whose own or target's version was deleted, and all others in the same chain of edits.
// It walks versions, since a walk of edits would pair up all those of one message.
const orphanEdits = `(WITH RECURSIVE given_up (ts, author, chat) AS (
		SELECT target, author, chat FROM edits e WHERE message = 0 AND (received <= $1 OR EXISTS (
			SELECT 1 FROM marks k WHERE k.ts IN (e.ts, e.target) AND k.author = e.author AND ` + isDelete + ` AND k.chat IN ('', e.chat)))
		UNION SELECT e.ts, e.author, e.chat` + editsOfGivenUp + `
		UNION SELECT e.target, e.author, e.chat FROM given_up v CROSS JOIN edits e
			ON e.ts = v.ts AND e.author = v.author AND e.chat = v.chat AND e.message = 0
	) SELECT e.rowid` + editsOfGivenUp + `)`

const editsOfGivenUp = ` FROM given_up v CROSS JOIN edits e ON e.message = 0 AND e.target = v.ts AND e.author = v.author AND e.chat = v.chat`

// scrubOrphanEdits removes the files and text of the [orphanEdits], and the rows of those that have waited too long.
func (b *batch) scrubOrphanEdits(keptSince int64) error {
	arrivedBy := max(keptSince, b.now-editsWait.Milliseconds())
	err := b.exec(`INSERT OR IGNORE INTO files SELECT 0, f.value ->> 'id' FROM edits, json_each(nullif(content, ''), '$.files') f
		WHERE edits.rowid IN `+orphanEdits, arrivedBy)
	if err != nil {
		return err
	}
	if err := b.erase(`UPDATE edits SET content = '' WHERE content <> '' AND rowid IN `+orphanEdits, arrivedBy); err != nil {
		return err
	}
	return b.exec(`DELETE FROM edits WHERE message = 0 AND received <= $1`, arrivedBy)
}
