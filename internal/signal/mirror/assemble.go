package mirror

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"strconv"
)

// messageRow is a stored message, on its way to becoming a [Message].
type messageRow struct {
	Message
	id, goneAt      int64
	deleted         int
	edited          bool
	authorName      string
	original, quote stored
	quoted          MessageID

	edits []version
	marks []mark
}

const rowColumns = `m.id, m.chat, m.author, m.ts, m.timer_change, m.timer, m.view_once, m.deleted, m.edited > 0, m.unread,
	coalesce(m.gone_at, 0), m.author_name, m.content, m.quote_author, m.quote_ts, m.quote `

func (w *messageRow) fields() []any {
	return []any{&w.id, &w.Chat, &w.ID.Author, &w.ID.Sent, &w.TimerChange, &w.TimerSeconds, &w.ViewOnce, &w.deleted, &w.edited, &w.Unread,
		&w.goneAt, &w.authorName, &w.original, &w.quoted.Author, &w.quoted.Sent, &w.quote}
}

// goneAtOnce is the gone_at of what is deleted or view-once.
const goneAtOnce = 1

// textGoneBy is the gone_at up to which text is neither shown nor kept.
func (m *Mirror) textGoneBy(now int64) int64 {
	if m.options.KeepExpired {
		return goneAtOnce
	}
	return now
}

func isGone(goneAt, by int64) bool { return goneAt != 0 && goneAt <= by }

// messages runs the rest of a query whose table of messages is called m.
func (r Reader) messages(ctx context.Context, from string, args ...any) ([]Message, error) {
	rows, err := all(ctx, r.mirror.db, (*messageRow).fields, `SELECT `+rowColumns+from, args...)
	if err != nil {
		return nil, err
	}
	return r.assemble(ctx, rows, r.mirror.now())
}

// assemble adds edits, marks, quotes and names to rows, and withholds what is gone.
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
	known, err := r.lookUp(ctx, ids)
	if err != nil {
		return nil, err
	}
	messages := make([]Message, len(rows))
	for i := range rows {
		w := &rows[i]
		if w.From = known.person(w.ID.Author); !w.From.Self && w.From.Name == w.From.ID {
			w.From.Name = cmp.Or(w.authorName, w.From.ID)
		}
		w.showText(known)
		w.showMarks(known, now)
		messages[i] = w.Message
	}
	return messages, nil
}

func (r Reader) loadText(ctx context.Context, w *messageRow, now int64) (err error) {
	w.Deleted, w.DeletedByAdmin = w.deleted > 0, w.deleted > 1
	if w.goneAt > goneAtOnce {
		w.ExpiresAt, w.Expired = w.goneAt, w.goneAt <= now
	}
	goneBy := r.mirror.textGoneBy(now)
	if isGone(w.goneAt, goneBy) {
		w.original, w.quote = stored{}, stored{}
		return nil
	}
	if w.edited {
		if w.edits, err = all(ctx, r.mirror.db, (*version).fields, `SELECT ts, content FROM edits WHERE message = $1 ORDER BY ts`, w.id); err != nil {
			return err
		}
	}
	if w.quoted.Sent == 0 {
		return nil
	}
	w.Quote = &Quote{ID: w.quoted, Content: w.quote.Content}
	type original struct{ sent, goneAt int64 }
	return each(ctx, r.mirror.db, func(o *original) []any { return []any{&o.sent, &o.goneAt} }, func(o original) bool {
		if w.Quote.ID.Sent = o.sent; isGone(o.goneAt, goneBy) {
			w.Quote.Content = Content{}
		}
		return false
	}, `SELECT m.ts, coalesce(m.gone_at, 0)`+withVersion, w.quoted.Sent, w.quoted.Author, w.Chat)
}

func (w *messageRow) appendPeople(ids []string) []string {
	ids = append(ids, w.ID.Author)
	for _, v := range append([]version{{stored: w.original}, {stored: w.quote}}, w.edits...) {
		for _, mention := range v.Mentions {
			ids = append(ids, mention.Person)
		}
	}
	for _, k := range w.marks {
		ids = append(ids, k.actor)
	}
	return ids
}

func (w *messageRow) showText(known names) {
	w.Content = w.original.Content
	for _, edit := range w.edits {
		w.Earlier = append(w.Earlier, Version{cmp.Or(w.EditedAt, w.ID.Sent), known.show(w.Content)})
		w.Content, w.EditedAt = edited(w.original.Content, edit.Content), edit.sent
	}
	w.Shown = known.show(w.Content)
	if w.Quote != nil {
		w.Quote.Shown = known.show(w.Quote.Content)
	}
}

// mark is a row of the table of that name.
type mark struct {
	version            MessageID
	kind               Kind
	chat, actor, value string
	rank               int64
}

// loadMarks gives each row the marks of all its versions, the winners last.
func (r Reader) loadMarks(ctx context.Context, rows []messageRow) error {
	owners := map[MessageID][]*messageRow{}
	var times []int64
	for i := range rows {
		w := &rows[i]
		if w.Deleted || w.TimerChange || w.Expired && !r.mirror.options.KeepExpired {
			continue
		}
		for _, v := range append([]version{{sent: w.ID.Sent}}, w.edits...) {
			id := MessageID{w.ID.Author, v.sent}
			owners[id], times = append(owners[id], w), append(times, v.sent)
		}
	}
	return each(ctx, r.mirror.db, func(k *mark) []any {
		return []any{&k.version.Sent, &k.version.Author, &k.kind, &k.chat, &k.actor, &k.value, &k.rank}
	}, func(k mark) bool {
		for _, w := range owners[k.version] {
			// A receipt names no chat, and in a direct one only the peer's counts.
			if k.chat == w.Chat || k.chat == "" && (isGroup(w.Chat) || k.actor == w.Chat) {
				w.marks = append(w.marks, k)
			}
		}
		return true
	}, `SELECT ts, author, kind, chat, actor, value, rank FROM marks
		WHERE ts IN (SELECT value FROM json_each($1)) AND kind <> 'seen' ORDER BY rank, value, actor`, jsonList(times))
}

func (w *messageRow) showMarks(known names, now int64) {
	type slot struct {
		kind  Kind
		actor string
	}
	if len(w.marks) == 0 {
		return
	}
	winner := map[slot]int{}
	for i, k := range w.marks {
		winner[slot{k.kind, k.actor}] = i
	}
	for i, k := range w.marks {
		if winner[slot{k.kind, k.actor}] != i {
			continue
		}
		_, hasRead := winner[slot{Read, k.actor}]
		switch who := known.person(k.actor); {
		case k.kind == Reacted && k.value != "":
			w.Reactions = append(w.Reactions, Reaction{who, k.value})
		case k.kind == Read && !who.Self:
			w.ReadBy, w.DeliveredTo = append(w.ReadBy, who), append(w.DeliveredTo, who)
		case k.kind == Delivered && !who.Self && !hasRead:
			w.DeliveredTo = append(w.DeliveredTo, who)
		case k.kind == Pinned:
			until, _ := strconv.ParseInt(k.value, 10, 64)
			w.Pinned = until > now
		case k.kind == PollClosed && w.Poll != nil:
			w.Poll.Closed = true
		case k.kind == Voted && w.Poll != nil:
			w.Poll.addVote(who, k.value)
		}
	}
}

// addVote counts a stored vote, unless it was withdrawn or is one that the poll does not allow.
func (p *Poll) addVote(who Person, choice string) {
	var options []int
	if json.Unmarshal([]byte(choice), &options) != nil || len(options) == 0 {
		return
	}
	slices.Sort(options)
	options = slices.Compact(options)
	if options[0] >= 0 && options[len(options)-1] < len(p.Options) && (p.Multiple || len(options) == 1) {
		p.Votes = append(p.Votes, Vote{who, options})
	}
}
