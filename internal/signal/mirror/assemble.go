package mirror

// This file turns stored rows into the messages that callers see: it adds edits,
// quotes, marks and names, and withholds text that is deleted or has expired.

import (
	"cmp"
	"context"
)

// messageRow is a stored message, on its way to becoming the [Message] in it.
type messageRow struct {
	Message
	id int64
	// goneAt is when the text stops being shown: 0 for never, or [goneAtOnce], or a time.
	goneAt int64
	// deletedBy is 0, [deletedByAuthor] or [deletedByAdmin].
	deletedBy int
	hasEdits  bool
	// authorName is the name that came with the message.
	authorName      string
	original, quote storedContent
	quotedID        MessageID

	// These are loaded from their own tables.
	edits []version
	marks []mark
}

const rowColumns = `m.id, m.chat, m.author, m.ts, m.timer_change, m.timer, m.view_once, m.deleted, m.edited > 0, m.unread,
	coalesce(m.gone_at, 0), m.author_name, m.content, m.quote_author, m.quote_ts, m.quote `

func (row *messageRow) fields() []any {
	return []any{
		&row.id, &row.Chat, &row.ID.Author, &row.ID.Sent, &row.TimerChange, &row.TimerSeconds, &row.ViewOnce, &row.deletedBy, &row.hasEdits, &row.Unread,
		&row.goneAt, &row.authorName, &row.original, &row.quotedID.Author, &row.quotedID.Sent, &row.quote,
	}
}

// goneAtOnce is the gone_at of a message that is deleted or view-once. It is earlier than any real time.
const goneAtOnce = 1

// textGoneBy is the gone_at up to which text is neither shown nor kept.
func (m *Mirror) textGoneBy(now int64) int64 {
	if m.options.KeepExpired {
		return goneAtOnce
	}
	return now
}

func isGone(goneAt, goneBy int64) bool { return goneAt != 0 && goneAt <= goneBy }

// selectMessages runs a query, given from its FROM on, in which the table of messages is called m.
func (r Reader) selectMessages(ctx context.Context, from string, args ...any) ([]Message, error) {
	rows, err := all(ctx, r.mirror.db, (*messageRow).fields, `SELECT `+rowColumns+from, args...)
	if err != nil {
		return nil, err
	}
	return r.assemble(ctx, rows, r.mirror.now())
}

// assemble returns the messages of rows, as they stand at the time now.
func (r Reader) assemble(ctx context.Context, rows []messageRow, now int64) ([]Message, error) {
	if len(rows) == 0 {
		return nil, nil
	}
	for i := range rows {
		if err := r.loadText(ctx, &rows[i], now); err != nil {
			return nil, err
		}
	}
	if err := r.loadMarks(ctx, rows); err != nil {
		return nil, err
	}
	var ids []string
	for i := range rows {
		ids = rows[i].appendPeople(ids)
	}
	people, err := r.lookUp(ctx, ids)
	if err != nil {
		return nil, err
	}
	messages := make([]Message, len(rows))
	for i := range rows {
		row := &rows[i]
		row.showAuthor(people)
		row.showText(people)
		row.showMarks(people, now)
		messages[i] = row.Message
	}
	return messages, nil
}

// loadText loads a row's edits and quote or, if its text is gone, empties the row.
func (r Reader) loadText(ctx context.Context, row *messageRow, now int64) error {
	row.Deleted = row.deletedBy != 0
	row.DeletedByAdmin = row.deletedBy == deletedByAdmin
	if row.goneAt > goneAtOnce {
		row.ExpiresAt = row.goneAt
		row.Expired = row.goneAt <= now
	}
	goneBy := r.mirror.textGoneBy(now)
	if isGone(row.goneAt, goneBy) {
		row.original, row.quote = storedContent{}, storedContent{}
		return nil
	}
	if row.hasEdits {
		edits, err := all(ctx, r.mirror.db, (*version).fields, `SELECT ts, content FROM edits WHERE message = $1 ORDER BY ts`, row.id)
		if err != nil {
			return err
		}
		row.edits = edits
	}
	if row.quotedID.Sent == 0 && row.quote.isEmpty() {
		return nil
	}
	return r.loadQuote(ctx, row, goneBy)
}

// loadQuote sets a row's Quote. If the mirror has the quoted message, the quote
// gets the id of its original, and loses its text when that message does.
func (r Reader) loadQuote(ctx context.Context, row *messageRow, goneBy int64) error {
	type quotedMessage struct{ sent, goneAt int64 }
	fields := func(m *quotedMessage) []any { return []any{&m.sent, &m.goneAt} }
	found, err := all(ctx, r.mirror.db, fields, `SELECT m.ts, coalesce(m.gone_at, 0)`+withVersion, row.quotedID.Sent, row.quotedID.Author, row.Chat)
	if err != nil {
		return err
	}
	row.Quote = &Quote{ID: row.quotedID, Content: row.quote.Content}
	if len(found) == 0 {
		return nil
	}
	row.Quote.ID.Sent = found[0].sent
	if isGone(found[0].goneAt, goneBy) {
		row.Quote.Content = Content{}
	}
	return nil
}

// appendPeople appends the id of everybody whose name the message shows.
func (row *messageRow) appendPeople(ids []string) []string {
	ids = append(ids, row.ID.Author)
	ids = appendMentioned(ids, row.original.Content)
	ids = appendMentioned(ids, row.quote.Content)
	for _, edit := range row.edits {
		ids = appendMentioned(ids, edit.Content)
	}
	for _, mark := range row.marks {
		ids = append(ids, mark.actor)
	}
	return ids
}

func appendMentioned(ids []string, c Content) []string {
	for _, mention := range c.Mentions {
		ids = append(ids, mention.Person)
	}
	return ids
}

// showAuthor sets From. An author whose name is unknown or hidden goes by the name that came with the message.
func (row *messageRow) showAuthor(people directory) {
	row.From = people.person(row.ID.Author)
	if !row.From.Self && row.From.Name == row.From.ID {
		row.From.Name = cmp.Or(row.authorName, row.From.ID)
	}
}

// showText plays the edits over the original, and writes mentions as names.
func (row *messageRow) showText(people directory) {
	row.Content = row.original.Content
	for _, edit := range row.edits {
		replaced := Version{Sent: cmp.Or(row.EditedAt, row.ID.Sent), Shown: people.show(row.Content), IsCut: row.IsTextCut()}
		row.Earlier = append(row.Earlier, replaced)
		row.Content = afterEdit(row.original.Content, edit.Content)
		row.EditedAt = edit.sent
	}
	row.Shown = people.show(row.Content)
	if row.Quote != nil {
		row.Quote.Shown = people.show(row.Quote.Content)
	}
}
