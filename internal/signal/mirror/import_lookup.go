package mirror

// This file finds out what the mirror already knows of a message that is being imported.

import "cmp"

// storedMessage is a message that the mirror has.
type storedMessage struct {
	messageRef
	// gone says that it is deleted, expired or view-once, whether or not it was scrubbed.
	gone             bool
	unread, hasTimer bool
}

func (s *storedMessage) fields() []any {
	return append(s.messageRef.fields(), &s.gone, &s.unread, &s.hasTimer)
}

// knowledge is what the mirror has under the versions of a [PastMessage].
type knowledge struct {
	// timeIsUsed says that it has something, of any message, under the time of one of them.
	timeIsUsed bool
	// stored is the message, or nil, and storedTimes lists those of the versions that it has.
	stored      *storedMessage
	storedTimes []int64
	// deletedAs is the kind of a delete that names one of them, or empty.
	deletedAs Kind
}

// deletion returns the delete that the mirror has got for this original's message, or nil.
func (k knowledge) deletion(original Event) *Event {
	if k.deletedAs == "" {
		return nil
	}
	return &Event{Kind: k.deletedAs, Chat: original.Chat, From: original.From, Sent: original.Sent}
}

// timesInUse returns those times of the messages' versions under which the mirror has a message, an edit or a mark. The 10 is [slotBits].
func (b *batch) timesInUse(messages []PastMessage) (map[int64]bool, error) {
	var times []int64
	for i := range messages {
		times = append(times, messages[i].versionTimes()...)
	}
	found, err := all(b.ctx, b.tx, column[int64], `SELECT j.value FROM json_each($1) j
		WHERE EXISTS (SELECT 1 FROM messages WHERE id BETWEEN j.value << 10 AND (j.value << 10) + 1023)
		OR EXISTS (SELECT 1 FROM edits WHERE ts = j.value)
		OR EXISTS (SELECT 1 FROM edits WHERE message = 0 AND target = j.value)
		OR EXISTS (SELECT 1 FROM marks WHERE ts = j.value)`, jsonList(times))
	used := map[int64]bool{}
	for _, sent := range found {
		used[sent] = true
	}
	return used, err
}

// lookUp looks under each version, since an export may know a message by its last edit alone, as it does a deleted one.
func (in *importing) lookUp(place messageRef, times []int64) (known knowledge, err error) {
	for _, sent := range times {
		if !in.usedTimes[sent] {
			continue
		}
		known.timeIsUsed = true
		stored, err := in.findStored(place.chat, MessageID{place.author, sent})
		if err != nil {
			return known, err
		}
		if stored != nil {
			known.stored = cmp.Or(known.stored, stored)
			known.storedTimes = append(known.storedTimes, sent)
		}
		deletedAs, err := value[Kind](in.ctx, in.tx, `SELECT kind FROM marks WHERE ts = $1 AND author = $2 AND `+isDelete+` AND chat IN ('', $3)`,
			sent, place.author, place.chat)
		if err != nil {
			return known, err
		}
		known.deletedAs = cmp.Or(known.deletedAs, deletedAs)
	}
	return known, nil
}

// findStored returns the message in a chat that has this version, or nil.
func (b *batch) findStored(chat string, version MessageID) (*storedMessage, error) {
	found, err := all(b.ctx, b.tx, (*storedMessage).fields,
		`SELECT `+refColumns+`, coalesce(m.gone_at <= $4, 0), m.unread, m.timer > 0`+withVersion, version.Sent, version.Author, chat, b.now)
	if len(found) == 0 {
		return nil, err
	}
	return &found[0], err
}
