package mirror

// This file gives the messages that are being read their reactions, receipts, pins and votes.

import (
	"context"
	"encoding/json"
	"slices"
	"strconv"
)

// mark is a row of the table marks: something that an actor did to one version of a message.
type mark struct {
	version MessageID
	kind    Kind
	// chat is empty if the event named none.
	chat, actor string
	// value is the emoji of a reaction, the options of a vote, or the time at which a pin ends.
	value string
}

func (m *mark) fields() []any {
	return []any{&m.version.Sent, &m.version.Author, &m.kind, &m.chat, &m.actor, &m.value}
}

// countsIn reports whether the mark holds for a message in this chat.
func (m *mark) countsIn(chat string) bool {
	if m.chat != "" {
		return m.chat == chat
	}
	// A receipt names no chat. In a direct one, only that of the other person counts.
	return isGroup(chat) || m.actor == chat
}

// loadMarks gives each row the marks of all its versions, in rising order of rank.
func (r Reader) loadMarks(ctx context.Context, rows []messageRow) error {
	rowsByVersion := map[MessageID][]*messageRow{}
	var times []int64
	addVersion := func(row *messageRow, sent int64) {
		id := MessageID{row.ID.Author, sent}
		rowsByVersion[id] = append(rowsByVersion[id], row)
		times = append(times, sent)
	}
	for i := range rows {
		row := &rows[i]
		hiddenByExpiry := row.Expired && !r.mirror.options.KeepExpired
		if row.Deleted || row.TimerChange || hiddenByExpiry {
			continue
		}
		addVersion(row, row.ID.Sent)
		for _, edit := range row.edits {
			addVersion(row, edit.sent)
		}
	}
	distribute := func(m mark) (wantMore bool) {
		for _, row := range rowsByVersion[m.version] {
			if m.countsIn(row.Chat) {
				row.marks = append(row.marks, m)
			}
		}
		return true
	}
	return each(ctx, r.mirror.db, (*mark).fields, distribute, `SELECT ts, author, kind, chat, actor, value FROM marks
		WHERE ts IN (SELECT value FROM json_each($1)) AND kind <> 'seen' ORDER BY rank, value, actor`, jsonList(times))
}

// showMarks applies a row's marks. Of one person's marks of one kind, only the last counts, whichever version it names.
func (row *messageRow) showMarks(people directory, now int64) {
	if len(row.marks) == 0 {
		return
	}
	type kindAndActor struct {
		kind  Kind
		actor string
	}
	last := map[kindAndActor]int{}
	for i, m := range row.marks {
		last[kindAndActor{m.kind, m.actor}] = i
	}
	for i, m := range row.marks {
		if last[kindAndActor{m.kind, m.actor}] != i {
			continue
		}
		_, hasRead := last[kindAndActor{Read, m.actor}]
		actor := people.person(m.actor)
		switch {
		case m.kind == Reacted && m.value != "":
			row.Reactions = append(row.Reactions, Reaction{actor, m.value})
		case m.kind == Read && !actor.Self:
			row.ReadBy = append(row.ReadBy, actor)
			row.DeliveredTo = append(row.DeliveredTo, actor)
		case m.kind == Delivered && !actor.Self && !hasRead:
			row.DeliveredTo = append(row.DeliveredTo, actor)
		case m.kind == Pinned:
			until, _ := strconv.ParseInt(m.value, 10, 64) // We wrote it, and 0 is not pinned.
			row.Pinned = until > now
		case m.kind == PollClosed && row.Poll != nil:
			row.Poll.Closed = true
		case m.kind == Voted && row.Poll != nil:
			row.Poll.addVote(actor, m.value)
		}
	}
}

// addVote counts a stored vote, unless it was withdrawn or is one that the poll does not allow.
func (p *Poll) addVote(voter Person, storedOptions string) {
	var options []int
	if err := json.Unmarshal([]byte(storedOptions), &options); err != nil {
		return
	}
	if len(options) == 0 {
		return // The vote was withdrawn.
	}
	slices.Sort(options)
	options = slices.Compact(options)
	if options[0] < 0 || options[len(options)-1] >= len(p.Options) {
		return
	}
	if len(options) > 1 && !p.Multiple {
		return
	}
	p.Votes = append(p.Votes, Vote{voter, options})
}
