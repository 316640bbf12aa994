package mirror

import (
	"context"
	"errors"
	"time"
)

const (
	// scrubBatch keeps other writers' wait short, at up to 50 ms a message in a large mirror.
	scrubBatch = 10
	// scrubIdle bounds the wait for what has no time of its own, such as old problems.
	scrubIdle  = time.Hour
	scrubRetry = 10 * time.Second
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

// Scrub removes from disk what answers no longer show. It rings no bell, and
// writes nothing when there is nothing to do. Its outcome holds even with an error.
func (m *Mirror) Scrub(ctx context.Context) (Scrubbed, error) {
	m.scrubbing.Lock()
	defer m.scrubbing.Unlock()
	now := m.options.Now()
	// A step that fails, as a vacuum does on a full disk, must not hold up the others.
	err := errors.Join(m.scrubMessages(ctx, now.UnixMilli()), m.writeQuietly(ctx, m.scrubStrays), m.deleteFiles(ctx))
	removed, wait, eraseErr := m.eraseResidue(ctx)
	due, dueErr := m.nextDue(ctx)
	if err = errors.Join(err, eraseErr, dueErr); err != nil {
		return Scrubbed{removed, now.Add(time.Minute)}, err
	}
	return Scrubbed{removed, time.UnixMilli(min(due, now.Add(wait).UnixMilli()))}, nil
}

// keptSince is the arrival up to which retention removes things.
func (m *Mirror) keptSince(now int64) int64 {
	if m.options.Retention <= 0 {
		return -1
	}
	return now - m.options.Retention.Milliseconds()
}

func (m *Mirror) nextDue(ctx context.Context) (int64, error) {
	return value[int64](ctx, m.db, `SELECT min(
		coalesce((SELECT min(gone_at) FROM messages WHERE scrubbed = 0 AND scrubbed < 2 AND gone_at IS NOT NULL), $2),
		coalesce((SELECT min(received) FROM messages) + nullif($1, 0), $2))`, max(m.options.Retention.Milliseconds(), 0), int64(maxTime))
}

func (m *Mirror) scrubMessages(ctx context.Context, now int64) error {
	type due struct {
		ref
		text, old bool
	}
	for done := false; !done; {
		err := m.writeQuietly(ctx, func(b *batch) error {
			found, err := all(ctx, b.tx, func(d *due) []any { return append(d.fields(), &d.text, &d.old) },
				`SELECT `+refColumns+`, coalesce(gone_at <= $2, 0), received <= $3 FROM messages m WHERE id IN (
					SELECT id FROM messages WHERE scrubbed = 0 AND scrubbed < 2 AND gone_at <= $1
					UNION ALL SELECT id FROM messages WHERE scrubbed = 1 AND scrubbed < 2 AND gone_at <= $2
					UNION ALL SELECT id FROM messages WHERE received <= $3 LIMIT $4 + 0)`, now, m.textGoneBy(now), m.keptSince(now), scrubBatch)
			done = len(found) == 0
			for _, d := range found {
				if err == nil {
					err = b.scrub(d.ref, d.text || d.old, d.old)
				}
			}
			return err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// scrub gives up a message's files, and if asked its text or the whole row.
func (b *batch) scrub(r ref, text, whole bool) error {
	if err := b.exec(`UPDATE OR REPLACE files SET message = 0 WHERE message = $1`, r.id); err != nil {
		return err
	}
	if !text {
		return b.exec(`UPDATE messages SET scrubbed = $2 WHERE id = $1`, r.id, scrubbedFiles)
	}
	if err := b.unindex(r); err != nil {
		return err
	}
	versions, err := b.versionsOf(r)
	if err != nil {
		return err
	}
	for _, v := range versions {
		if err := b.forgetQuotes(r.chat, MessageID{r.author, v.sent}); err != nil {
			return err
		}
		err := b.execAll([]string{
			`DELETE FROM marks WHERE ts = $1 AND author = $2 AND chat = $3 AND kind IN ('reaction', 'vote', 'poll_closed', 'pin')`,
			`UPDATE problems SET line = NULL WHERE instr(line, CAST($1 AS BLOB))`,
		}, v.sent, r.author, r.chat)
		if err != nil {
			return err
		}
	}
	statements := []string{
		`UPDATE edits SET content = '' WHERE message = $1`,
		`UPDATE messages SET scrubbed = 2, content = '', folded = '', quote = '', quote_author = '', quote_ts = 0, edited = 0 WHERE id = $1`,
	}
	if whole {
		statements = []string{`DELETE FROM edits WHERE message = $1`, `DELETE FROM messages WHERE id = $1`}
	}
	if err := b.execAll(statements, r.id); err != nil {
		return err
	}
	return b.noteResidue()
}

// strayEdits selects the waiting edits that came before $1, or whose chain of edits has been deleted.
// It walks versions, since a walk of edits would pair up all those of one message.
const strayEdits = `(WITH RECURSIVE doomed (ts, author, chat) AS (
		SELECT target, author, chat FROM edits e WHERE message = 0 AND (received <= $1 OR EXISTS (
			SELECT 1 FROM marks k WHERE k.ts IN (e.ts, e.target) AND k.author = e.author AND ` + isDelete + ` AND k.chat IN ('', e.chat)))
		UNION SELECT e.ts, e.author, e.chat` + editsOfDoomed + `
		UNION SELECT e.target, e.author, e.chat FROM doomed d CROSS JOIN edits e
			ON e.ts = d.ts AND e.author = d.author AND e.chat = d.chat AND e.message = 0
	) SELECT e.rowid` + editsOfDoomed + `)`

const editsOfDoomed = ` FROM doomed d CROSS JOIN edits e ON e.message = 0 AND e.target = d.ts AND e.author = d.author AND e.chat = d.chat`

// scrubStrays removes the text that belongs to no stored message, and what has been kept long enough.
func (m *Mirror) scrubStrays(b *batch) error {
	keptSince := m.keptSince(b.now)
	if hook := m.options.Hook; hook != nil {
		if err := hook.OnScrub(Tx{b}, keptSince); err != nil {
			return err
		}
	}
	editsSince, problemsSince := max(keptSince, b.now-editsWait.Milliseconds()), b.now-problemsKept.Milliseconds()
	if err := b.exec(`INSERT OR IGNORE INTO files SELECT 0, f.value ->> 'id' FROM edits, json_each(nullif(content, ''), '$.files') f
		WHERE edits.rowid IN `+strayEdits, editsSince); err != nil {
		return err
	}
	return errors.Join(
		b.erase(`UPDATE edits SET content = '' WHERE content <> '' AND rowid IN `+strayEdits, editsSince),
		b.exec(`DELETE FROM edits WHERE message = 0 AND received <= $1`, editsSince),
		b.erase(`UPDATE problems SET line = NULL WHERE line IS NOT NULL
			AND (received <= $1 OR EXISTS (SELECT 1 FROM marks WHERE marks.ts = problems.ts AND `+isDelete+`))`, max(keptSince, problemsSince)),
		b.exec(`DELETE FROM problems WHERE received <= $1`, problemsSince),
		b.exec(`DELETE FROM marks WHERE ts < min($1, coalesce((SELECT ts FROM messages ORDER BY id LIMIT 1), $1))`, keptSince),
		b.exec(`DELETE FROM writes WHERE began <= $1`, b.now-journalKept.Milliseconds()),
	)
}
