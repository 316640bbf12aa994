package mirror

// This file finds out what the mirror already knows of a message that is being imported.

import "cmp"

// storedMessage is a message that the mirror has.
type storedMessage struct {
	messageRef
	// gone says that it is deleted, expired or view-once, whether or not it was scrubbed.
	gone                       bool
	unread, hasTimer, imported bool
	original                   storedContent
}

func (s *storedMessage) fields() []any {
	return append(s.messageRef.fields(), &s.gone, &s.unread, &s.hasTimer, &s.imported, &s.original)
}

// lookup is what the mirror has under the versions of a [PastMessage].
type lookup struct {
	// timeIsUsed says that it has something, of any message, under the time of one of them.
	timeIsUsed bool
	// stored is the message, or nil, and storedTimes lists those of the versions that it has.
	stored      *storedMessage
	storedTimes []int64
	// deletedAs is the kind of a delete that names one of them, or empty.
	deletedAs Kind
}

// deletion returns the delete that the mirror has got for this original's message, or nil.
func (l lookup) deletion(original Event) *Event {
	if l.deletedAs == "" {
		return nil
	}
	return &Event{Kind: l.deletedAs, Chat: original.Chat, From: original.From, Sent: original.Sent}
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
func (in *importBatch) lookUp(ref messageRef, times []int64) (found lookup, err error) {
	for _, sent := range times {
		if !in.usedTimes[sent] {
			continue
		}
		found.timeIsUsed = true
		stored, err := in.findStored(ref.chat, MessageID{ref.author, sent})
		if err != nil {
			return found, err
		}
		if stored != nil {
			found.stored = cmp.Or(found.stored, stored)
			found.storedTimes = append(found.storedTimes, sent)
		}
		deletedAs, err := value[Kind](in.ctx, in.tx, `SELECT kind FROM marks WHERE ts = $1 AND author = $2 AND `+isDelete+` AND chat IN ('', $3)`,
			sent, ref.author, ref.chat)
		if err != nil {
			return found, err
		}
		found.deletedAs = cmp.Or(found.deletedAs, deletedAs)
	}
	return found, nil
}

// findStored returns the message in a chat that has this version, or nil.
func (b *batch) findStored(chat string, version MessageID) (*storedMessage, error) {
	found, err := all(b.ctx, b.tx, (*storedMessage).fields,
		`SELECT `+refColumns+`, coalesce(m.gone_at <= $4, 0), m.unread, m.timer > 0, m.imported, m.content`+withVersion, version.Sent, version.Author, chat, b.now)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, nil
	}
	return &found[0], nil
}
