package mirror

// This file stores new messages. Events come in any order, so the edits and
// marks of a message may be there before it, and the message may come twice.

import "cmp"

// A message's row id is its sent time, followed by slotBits that tell apart the
// messages of one millisecond. So the ids are in order of time, even for late arrivals.
const slotBits = 10

// firstRowID is the lowest row id of a message that was sent at this time.
func firstRowID(sent int64) int64 { return sent << slotBits }

// noMessage is the row id under which files wait to be deleted, and edits for their message.
const noMessage = 0

// messageRef is enough of a stored message to act on it.
type messageRef struct {
	id           int64
	chat, author string
	sent         int64
	// scrubbed says how much of the message the scrub has removed.
	scrubbed int
}

// The values of the column scrubbed. SQL spells them as numbers, which partial indexes need.
const (
	notScrubbed   = 0
	scrubbedFiles = 1
	scrubbedText  = 2 // Its files are gone too.
)

const refColumns = `m.id, m.chat, m.author, m.ts, m.scrubbed`

func (r *messageRef) fields() []any { return []any{&r.id, &r.chat, &r.author, &r.sent, &r.scrubbed} }

// withVersion ends a query for the messages whose original, or one of whose edits,
// was sent at $1 by $2. They are in the chat $3, unless that is empty. The 10 is [slotBits].
const withVersion = ` FROM messages m WHERE m.id IN (
		SELECT id FROM messages WHERE id BETWEEN $1 << 10 AND ($1 << 10) + 1023
		UNION ALL SELECT message FROM edits WHERE ts = $1
	) AND m.author = $2 AND $3 IN ('', m.chat)`

// findByVersion returns the messages that have this version, in one chat or, given none, in all.
func (b *batch) findByVersion(chat string, version MessageID) ([]messageRef, error) {
	return all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+withVersion, version.Sent, version.Author, chat)
}

// addMessage stores a [Posted] or [TimerSet] event, unless it is there already.
func (b *batch) addMessage(e Event, author string) error {
	// An imported message with nothing to show keeps the place of a deleted one.
	if e.Kind == Posted && e.Content.isEmpty() && e.Quote == nil && !e.ViewOnce && !e.imported {
		return nil // There is nothing to show, as when Signal only passes on a profile key.
	}
	if e.Kind == TimerSet && !e.imported {
		exported, err := b.findTimerChange(e.Chat, author, e)
		if err != nil {
			return err
		}
		if exported != nil {
			// The imported row has not set the chat's timer.
			return b.exec(`UPDATE chats SET timer = $2 WHERE id = $1 AND last_ts <= $3`, e.Chat, clampTimer(int64(e.TimerSeconds)), max(e.Sent, exported.sent))
		}
	}
	message := messageRef{id: firstRowID(e.Sent), chat: e.Chat, author: author, sent: e.Sent}
	nextMillisecond := firstRowID(e.Sent + 1)
	sameTime, err := all(b.ctx, b.tx, (*messageRef).fields,
		`SELECT `+refColumns+` FROM messages m WHERE id >= $1 AND id < $2 ORDER BY id`, message.id, nextMillisecond)
	if err != nil {
		return err
	}
	for _, other := range sameTime {
		if other.chat == message.chat && other.author == message.author {
			return b.handleDuplicate(other, e)
		}
		message.id = other.id + 1
	}
	if message.id >= nextMillisecond {
		return malformedError("too many messages share its millisecond")
	}
	if err := b.insertMessage(message, e); err != nil {
		return err
	}
	if err := b.assignFiles(message.id, e.Content.Files); err != nil {
		return err
	}
	return b.applyPending(message, e.Sent)
}

// insertMessage writes a message's row, and queues it for the search index.
func (b *batch) insertMessage(message messageRef, e Event) error {
	content := e.Content
	if e.ViewOnce || e.Kind == TimerSet {
		content = Content{}
	}
	// Reading a message starts its timer. Our own, and changes of the timer, are never unread.
	readAt := max(0, cmp.Or(e.ExpireStart, e.ReadAt))
	if message.author == b.self || e.Kind == TimerSet {
		readAt = e.Sent
	}
	quote, err := b.quoteToStore(e)
	if err != nil {
		return err
	}
	folded := content.folded()
	const insert = `INSERT INTO messages (id, chat, author, ts, received, timer_change, timer, read_at, view_once, folded,
		author_name, content, quote_author, quote_ts, quote, imported) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`
	err = b.exec(insert,
		message.id, message.chat, message.author, e.Sent, b.now, e.Kind == TimerSet, clampTimer(int64(e.TimerSeconds)), readAt, e.ViewOnce, folded,
		e.FromName, content.encode(), quote.ID.Author, quote.ID.Sent, quote.encode(), e.imported)
	if err != nil {
		return err
	}
	return b.indexOriginal(message, content, folded)
}

// assignFiles records which message needs these downloads. Those of [noMessage] are deleted by the next scrub.
func (b *batch) assignFiles(messageID int64, files []File) error {
	for _, file := range files {
		if file.ID == "" {
			continue
		}
		if err := b.exec(`INSERT INTO files VALUES ($1, $2) ON CONFLICT DO NOTHING`, messageID, file.ID); err != nil {
			return err
		}
	}
	return nil
}

// applyPending applies the marks and edits that arrived before the version of
// message that was sent at this time. Each such edit is a version too, for which more may be pending.
func (b *batch) applyPending(message messageRef, versionSent int64) error {
	for queue := []int64{versionSent}; len(queue) > 0; queue = queue[1:] {
		sent := queue[0]
		if message.scrubbed == scrubbedText {
			if err := b.eraseQuotesOf(message.chat, MessageID{message.author, sent}); err != nil {
				return err
			}
		}
		// For most messages nothing is pending, which one query can tell.
		pending, err := value[bool](b.ctx, b.tx, `SELECT EXISTS (SELECT 1 FROM marks WHERE ts = ?1)
			OR EXISTS (SELECT 1 FROM edits WHERE message = 0 AND target = ?1)`, sent)
		if err != nil {
			return err
		}
		if !pending {
			continue
		}
		if err := b.applyDeletesAndReads(message, sent); err != nil {
			return err
		}
		editsSent, err := b.linkEdits(message, sent)
		if err != nil {
			return err
		}
		queue = append(queue, editsSent...)
	}
	return nil
}
