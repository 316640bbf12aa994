package mirror

import (
	"cmp"
	"context"

	"github.com/wigwag-mcp/wigwag/internal/fault"
)

// Apply applies made-up events in one commit, by the rules that envelopes follow.
// A malformed one is an invalid_argument fault, and then none is applied: see [Event.Check].
func (m *Mirror) Apply(ctx context.Context, events ...Event) error {
	return m.write(ctx, func(b *batch) error { return b.applyAll(events) })
}

// Check returns the fault that [Mirror.Apply] would give for a malformed event.
func (e Event) Check() error { return explain(e.check()) }

func explain(err error) error {
	if isUnfit(err) {
		return fault.Invalid("An event cannot be mirrored, because %v. Leave it out.", err)
	}
	return err
}

func (b *batch) applyAll(events []Event) error {
	for _, e := range events {
		if err := b.apply(e); err != nil {
			return explain(err)
		}
	}
	return nil
}

func (b *batch) apply(e Event) (err error) {
	if b.self == "" {
		return errNeverRun
	}
	if err := e.check(); err != nil {
		return err
	}
	from := b.self
	if e.From != (Address{}) {
		if from, err = b.resolve(e.From, e.Sent); err != nil {
			return err
		}
		b.hear(from, e.FromName, e.Sent)
	}
	if e.Chat != "" && !isGroup(e.Chat) {
		if e.Chat, err = b.resolve(addressOf(e.Chat), e.Sent); err != nil {
			return err
		}
	}
	switch {
	case e.Kind == Posted, e.Kind == TimerSet:
		return b.post(e, from)
	case e.Kind == Edited:
		return b.edit(e, from)
	case e.Kind == Delivered, e.Kind == Read:
		e.Target.Author = b.self
	case e.namesAuthor():
		if e.Target.Author, err = b.resolve(addressOf(e.Target.Author), e.Sent); err != nil {
			return err
		}
	default:
		e.Target.Author = from
	}
	return b.mark(e, from)
}

// ref is enough of a stored message to act on it.
type ref struct {
	id           int64
	chat, author string
	sent         int64
	scrubbed     int
}

// Values of ref.scrubbed.
const (
	scrubbedFiles = 1
	scrubbedText  = 2
)

const refColumns = `m.id, m.chat, m.author, m.ts, m.scrubbed`

func (r *ref) fields() []any { return []any{&r.id, &r.chat, &r.author, &r.sent, &r.scrubbed} }

// withVersion ends a query for the messages that have a version sent at $1 by $2, in chat $3 unless that is empty.
const withVersion = ` FROM messages m WHERE m.id IN (
		SELECT id FROM messages WHERE id BETWEEN $1 << 10 AND ($1 << 10) + 1023
		UNION ALL SELECT message FROM edits WHERE ts = $1
	) AND m.author = $2 AND $3 IN ('', m.chat)`

func (b *batch) find(chat string, version MessageID) ([]ref, error) {
	return all(b.ctx, b.tx, (*ref).fields, `SELECT `+refColumns+withVersion, version.Sent, version.Author, chat)
}

func (b *batch) post(e Event, author string) error {
	if e.Kind == Posted && e.Content.isEmpty() && e.Quote == nil && !e.ViewOnce {
		return nil
	}
	r := ref{id: e.Sent << slotBits, chat: e.Chat, author: author, sent: e.Sent}
	neighbours, err := all(b.ctx, b.tx, (*ref).fields,
		`SELECT `+refColumns+` FROM messages m WHERE id >= $1 AND id < $2 ORDER BY id`, r.id, (e.Sent+1)<<slotBits)
	if err != nil {
		return err
	}
	for _, n := range neighbours {
		if n.chat == r.chat && n.author == r.author {
			return b.repeated(n, e)
		}
		r.id = n.id + 1
	}
	if r.id>>slotBits != e.Sent {
		return unfit("too many messages share its millisecond")
	}

	content := e.Content
	if e.ViewOnce || e.Kind == TimerSet {
		content = Content{}
	}
	readAt := max(0, cmp.Or(e.ExpireStart, e.ReadAt))
	if author == b.self || e.Kind == TimerSet {
		readAt = e.Sent
	}
	quote, err := b.quoteOf(e)
	if err != nil {
		return err
	}
	folded := content.folded()
	err = b.exec(`INSERT INTO messages (id, chat, author, ts, received, timer_change, timer, read_at, view_once, folded,
			author_name, content, quote_author, quote_ts, quote) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		r.id, r.chat, author, e.Sent, b.now, e.Kind == TimerSet, clampTimer(int64(e.TimerSeconds)), readAt, e.ViewOnce, folded,
		e.FromName, content.encode(), quote.ID.Author, quote.ID.Sent, quote.encode())
	if err != nil {
		return err
	}
	b.unindexed[r.id] = indexEntry{folded: folded, tokens: []string{chatTag(r.chat), authorTag(author)}}
	if err := b.keepFiles(r.id, e.Content.Files); err != nil {
		return err
	}
	return b.adopt(r, e.Sent)
}

// repeated sees to the text and files that a repeat has put on disk again.
func (b *batch) repeated(r ref, e Event) error {
	if r.scrubbed > 0 {
		if err := b.keepFiles(noMessage, e.Content.Files); err != nil {
			return err
		}
		return b.noteResidue()
	}
	if _, err := b.quoteOf(e); err != nil {
		return err
	}
	return b.keepFiles(r.id, e.Content.Files)
}

// noMessage owns the files that are to be deleted, and the edits that wait.
const noMessage = 0

func (b *batch) keepFiles(message int64, files []File) error {
	for _, file := range files {
		if file.ID == "" {
			continue
		}
		if err := b.exec(`INSERT INTO files VALUES ($1, $2) ON CONFLICT DO NOTHING`, message, file.ID); err != nil {
			return err
		}
	}
	return nil
}

// adopt gives a message all that was waiting for one of its versions.
func (b *batch) adopt(r ref, version int64) error {
	for queue := []int64{version}; len(queue) > 0; queue = queue[1:] {
		if r.scrubbed == scrubbedText {
			if err := b.forgetQuotes(r.chat, MessageID{r.author, queue[0]}); err != nil {
				return err
			}
		}
		// One look, because for most messages nothing waits.
		waiting, err := value[bool](b.ctx, b.tx, `SELECT EXISTS (SELECT 1 FROM marks WHERE ts = ?1)
			OR EXISTS (SELECT 1 FROM edits WHERE message = 0 AND target = ?1)`, queue[0])
		if err != nil {
			return err
		}
		if !waiting {
			continue
		}
		if err := b.obeyMarks(r, queue[0]); err != nil {
			return err
		}
		edits, err := b.linkEdits(r, queue[0])
		if err != nil {
			return err
		}
		queue = append(queue, edits...)
	}
	return nil
}
