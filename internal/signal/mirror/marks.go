package mirror

// A mark is anything done to a message but an edit: a delete, reaction, vote,
// pin or receipt. It is filed under the version that it names, whether or not
// that has arrived. Of one person's marks of one kind, the highest rank wins.

import (
	"strconv"
	"time"
)

// keepHighestMark ends an INSERT into marks. The value breaks a tie, so that the order of arrival never does.
const keepHighestMark = `ON CONFLICT DO UPDATE SET rank = excluded.rank, value = excluded.value WHERE (excluded.rank, excluded.value) > (rank, value)`

// isDelete is the SQL condition for the marks that delete a message.
const isDelete = `kind IN ('delete', 'admin_delete')`

// addMark stores an event as a mark. Deletes and reads also change the
// message's row. The other marks are applied when the message is read.
func (b *batch) addMark(e Event, actor string) error {
	// signal-cli has checked an admin's right to delete, so that is not done again.
	if e.Kind == AdminDeleted && !isGroup(e.Chat) {
		return nil // Only groups have admins.
	}
	if e.Kind == Pinned {
		actor = "" // A pin is the chat's, so anybody's replaces it.
	}
	rank, value := rankAndValue(e)
	err := b.exec(`INSERT INTO marks VALUES (?, ?, ?, ?, ?, ?, ?) `+keepHighestMark,
		e.Target.Sent, e.Target.Author, string(e.Kind), e.Chat, actor, rank, value)
	if err != nil {
		return err
	}
	switch e.Kind {
	case Deleted, AdminDeleted:
		if err := b.eraseQuotesOf(e.Chat, e.Target); err != nil {
			return err
		}
		return b.updateTargets(e)
	case Seen:
		return b.updateTargets(e)
	}
	return nil
}

// rankAndValue returns the columns of those names for an event's mark.
func rankAndValue(e Event) (rank int64, value string) {
	switch e.Kind {
	case Reacted:
		return e.Sent, e.Emoji
	case Voted:
		return e.VoteCount, jsonList(e.Options)
	case Pinned:
		return e.Sent, strconv.FormatInt(pinnedUntil(e), 10)
	case Seen:
		return -e.Sent, "" // The first reading wins, since it starts the timer.
	}
	return e.Sent, ""
}

// pinnedUntil is when the pin of a [Pinned] event ends, or 0 if the event unpins.
func pinnedUntil(e Event) int64 {
	switch {
	case e.PinSeconds < 0:
		return maxTime
	case e.PinSeconds == 0:
		return 0
	}
	return e.Sent + int64(clampTimer(e.PinSeconds))*time.Second.Milliseconds()
}

// updateTargets applies a delete or read to the stored messages that it is aimed at.
func (b *batch) updateTargets(e Event) error {
	targets, err := b.findByVersion(e.Chat, e.Target)
	if err != nil {
		return err
	}
	for _, message := range targets {
		if err := b.applyDeletesAndReads(message, e.Target.Sent); err != nil {
			return err
		}
	}
	return nil
}

// The values of the column deleted, besides 0.
const (
	deletedByAuthor = 1
	deletedByAdmin  = 2
)

// applyDeletesAndReads copies to a message's row what the marks of one of its
// versions say: who deleted it, and the earliest time at which the user read it.
func (b *batch) applyDeletesAndReads(message messageRef, versionSent int64) error {
	// A read_at of 0 is unread, and must not count as the earlier time.
	return b.exec(`UPDATE messages SET
			deleted = max(deleted, marked.deleted_by),
			read_at = min(coalesce(nullif(read_at, 0), marked.seen_at, 0), coalesce(marked.seen_at, read_at))
		FROM (
			SELECT max(CASE kind WHEN 'delete' THEN $5 WHEN 'admin_delete' THEN $6 ELSE 0 END) AS deleted_by,
				-max(rank) FILTER (WHERE kind = 'seen') AS seen_at
			FROM marks WHERE ts = $2 AND author = $3 AND kind IN ('delete', 'admin_delete', 'seen') AND chat IN ('', $4)
		) AS marked
		WHERE id = $1 AND marked.deleted_by IS NOT NULL`,
		message.id, versionSent, message.author, message.chat, deletedByAuthor, deletedByAdmin)
}
