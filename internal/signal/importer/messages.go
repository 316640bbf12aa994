package importer

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// copyTombstones brings over the deletes, which guard against a late copy of their message.
func (s source) copyTombstones(ctx context.Context, m *mirror.Mirror) error {
	var batch []mirror.Event
	e := mirror.Event{Kind: mirror.Deleted}
	err := s.each(ctx, `SELECT author, ts, coalesce(at, ts) FROM deleted`, nil, []any{&e.From.UUID, &e.Target.Sent, &e.Sent}, func() error {
		e.Target.Author = e.From.UUID
		if batch = append(batch, e); len(batch) < batchSize {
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

// message is a row of messages. Its body is the newest version; edits has the others.
type message struct {
	chat, author, authorName, number, unsupported string
	sent, readAt, expireStart                     int64
	timerSeconds                                  int
	isTimer, sticker, viewOnce                    bool
	shown                                         version
	quote, edits, reactions                       []byte
}

// version has its files and mentions as JSON.
type version struct {
	Sent                  int64
	Body, Files, Mentions string
}

func (s source) eachMessage(ctx context.Context, from int64, fn func(message) error) error {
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
	var m message
	return s.each(ctx, query, []any{from}, []any{
		&m.chat, &m.author, &m.authorName, &m.number, &m.unsupported, &m.sent, &m.readAt, &m.expireStart, &m.timerSeconds,
		&m.isTimer, &m.sticker, &m.viewOnce, &m.shown.Sent, &m.shown.Body, &m.shown.Files, &m.shown.Mentions, &m.quote, &m.edits, &m.reactions,
	}, func() error { return fn(m) })
}

// events replays the message as it happened: posted, edited and reacted to.
func (m message) events() []mirror.Event {
	from, id := mirror.Address{UUID: m.author, Number: m.number}, mirror.MessageID{Author: m.author, Sent: m.sent}
	first := mirror.Event{Kind: mirror.TimerSet, Chat: m.chat, From: from, FromName: m.authorName, Sent: m.sent, TimerSeconds: m.timerSeconds, ReadAt: m.readAt}
	if m.isTimer {
		return []mirror.Event{first}
	}
	versions := append([]version{m.shown}, decode[[]version](m.edits)...)
	slices.SortStableFunc(versions, func(a, b version) int { return cmp.Compare(a.Sent, b.Sent) })
	versions = slices.CompactFunc(versions, func(a, b version) bool { return a.Sent == b.Sent })

	// Where the original never arrived, the earliest edit stands in for it.
	first.Kind, first.Content, first.Quote = mirror.Posted, versions[0].content(), quoteOf(m.quote)
	first.Content.Sticker, first.Content.Unsupported = m.sticker, m.unsupported
	first.ViewOnce, first.ExpireStart = m.viewOnce, m.expireStart
	events := []mirror.Event{first}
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

// Their files have the keys of a [mirror.File].
func (v version) content() mirror.Content {
	return mirror.Content{Text: v.Body, Files: decode[[]mirror.File]([]byte(v.Files)), Mentions: mentionsOf([]byte(v.Mentions))}
}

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
