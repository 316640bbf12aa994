package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// This file turns the rows of signal-tools' database into the events from which our mirror is built.

// copyTombstones copies the records of deleted messages, which keep a late copy of such a message out of the mirror.
func (s source) copyTombstones(ctx context.Context, m *mirror.Mirror) error {
	const query = `SELECT author, ts, coalesce(at, ts) FROM deleted`
	columns := func(e *mirror.Event) []any { return []any{&e.Target.Author, &e.Target.Sent, &e.Sent} }
	var batch []mirror.Event
	err := eachRow(ctx, s.db, query, nil, columns, func(deletion mirror.Event) error {
		deletion.Kind = mirror.Deleted
		deletion.From.UUID = deletion.Target.Author
		batch = append(batch, deletion)
		if len(batch) < batchSize {
			return nil
		}
		err := m.Apply(ctx, batch...)
		batch = batch[:0]
		return err
	})
	if err != nil {
		return err
	}
	return m.Apply(ctx, batch...)
}

// message is a row of the table messages, with its edits and reactions.
type message struct {
	chat, author, authorName, number string
	sent, readAt, expireStart        int64
	timerSeconds                     int
	// isTimer marks a change of the chat's timer for disappearing messages, which has no content.
	isTimer, sticker, viewOnce bool
	// unsupported names a kind of content that signal-tools could not show.
	unsupported string
	// newest is the version that signal-tools showed. edits has the others.
	newest version
	// These are JSON.
	quote, edits, reactions []byte
}

// version is a message's content as it was first sent, or after an edit. Files and Mentions are JSON.
type version struct {
	Sent                  int64
	Body, Files, Mentions string
}

// eachMessage visits the messages that were sent at since or later, oldest first.
func (s source) eachMessage(ctx context.Context, since int64, visit func(message) error) error {
	const query = `SELECT m.chat, m.author, coalesce(m.author_name, ''),
		coalesce((SELECT number FROM chats WHERE id = m.author), ''), coalesce(m.other, ''),
		m.ts, coalesce(m.read_at, 0), coalesce(m.expire_start, 0), coalesce(m.expires_in, 0),
		m.kind IS 'timer', coalesce(m.sticker, 0) NOT IN (0, '0', ''), coalesce(m.view_once, 0) != 0,
		max(coalesce(m.edited, 0), m.ts), coalesce(m.body, ''), coalesce(m.attachments, ''), coalesce(m.mentions, ''), m.quote,
		(SELECT json_group_array(json_object('sent', rev_ts, 'body', body, 'files', attachments, 'mentions', mentions))
			FROM edits e WHERE e.author = m.author AND e.ts = m.ts),
		(SELECT json_group_array(json_object('reactor', reactor, 'emoji', emoji, 'at', at))
			FROM reactions r WHERE r.author = m.author AND r.ts = m.ts)
		FROM messages m WHERE m.ts >= $1 ORDER BY m.ts, m.author`
	columns := func(m *message) []any {
		return []any{
			&m.chat, &m.author, &m.authorName,
			&m.number, &m.unsupported,
			&m.sent, &m.readAt, &m.expireStart, &m.timerSeconds,
			&m.isTimer, &m.sticker, &m.viewOnce,
			&m.newest.Sent, &m.newest.Body, &m.newest.Files, &m.newest.Mentions, &m.quote,
			&m.edits,
			&m.reactions,
		}
	}
	return eachRow(ctx, s.db, query, []any{since}, columns, visit)
}

// events replays the message as it happened: posted, edited and reacted to.
func (m message) events() []mirror.Event {
	from := mirror.Address{UUID: m.author, Number: m.number}
	first := mirror.Event{Chat: m.chat, From: from, FromName: m.authorName, Sent: m.sent, TimerSeconds: m.timerSeconds, ReadAt: m.readAt}
	if m.isTimer {
		first.Kind = mirror.TimerSet
		return []mirror.Event{first}
	}

	versions := m.versions()
	first.Kind = mirror.Posted
	first.Content = versions[0].content() // If the original never arrived, this is the earliest edit.
	first.Content.Sticker = m.sticker
	first.Content.Unsupported = m.unsupported
	first.Quote = quoteOf(m.quote)
	first.ViewOnce = m.viewOnce
	first.ExpireStart = m.expireStart

	events := []mirror.Event{first}
	id := mirror.MessageID{Author: m.author, Sent: m.sent}
	for _, v := range versions {
		if v.Sent > m.sent {
			events = append(events, mirror.Event{Kind: mirror.Edited, Chat: m.chat, From: from, Sent: v.Sent, Target: id, Content: v.content()})
		}
	}
	type reaction struct {
		Reactor, Emoji string
		At             int64
	}
	for _, r := range decode[[]reaction](m.reactions) {
		events = append(events, mirror.Event{
			Kind: mirror.Reacted, Chat: m.chat, From: mirror.Address{UUID: r.Reactor}, Sent: cmp.Or(r.At, m.sent), Target: id, Emoji: r.Emoji,
		})
	}
	return events
}

// versions returns each version of the message once, oldest first.
func (m message) versions() []version {
	versions := append([]version{m.newest}, decode[[]version](m.edits)...)
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.Sent, b.Sent) })
	return slices.CompactFunc(versions, func(a, b version) bool { return a.Sent == b.Sent })
}

func (v version) content() mirror.Content {
	// signal-tools stores a file with the same JSON keys as a [mirror.File] has.
	files := decode[[]mirror.File]([]byte(v.Files))
	return mirror.Content{Text: v.Body, Files: files, Mentions: mentionsOf([]byte(v.Mentions))}
}

// mentionsOf decodes a column of mentions. Each takes the place of one placeholder character in the text.
func mentionsOf(column []byte) (mentions []mirror.Mention) {
	type mention struct {
		Start        int
		UUID, Number string
	}
	for _, m := range decode[[]mention](column) {
		mentions = append(mentions, mirror.Mention{Start: m.Start, Length: 1, Person: cmp.Or(m.UUID, m.Number)})
	}
	return mentions
}

func quoteOf(column []byte) *mirror.Quote {
	q := decode[*struct {
		ID           int64
		Author, Text string
		Mentions     json.RawMessage
		Attachments  []mirror.File
	}](column)
	if q == nil {
		return nil
	}
	return &mirror.Quote{
		ID:      mirror.MessageID{Author: q.Author, Sent: q.ID},
		Content: mirror.Content{Text: q.Text, Mentions: mentionsOf(q.Mentions), Files: q.Attachments},
	}
}

// decode returns as much of a JSON column as can be read. NULL is usual, and a damaged one must not cost its message.
func decode[T any](column []byte) (value T) {
	if len(column) > 0 {
		_ = json.Unmarshal(column, &value)
	}
	return value
}
