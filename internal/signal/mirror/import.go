package mirror

// An export is a picture of the past, and the mirror may know better. This file
// decides which of its events still count, and passes those to [batch.apply].

import (
	"context"
	"slices"
)

// PastMessage is a message as an export has it, with all that had happened to it by then.
type PastMessage struct {
	// Original is a [Posted] or [TimerSet] event.
	Original Event
	// Edits are [Edited] events, oldest first. Marks are reactions, votes, pins and
	// receipts. The Target of each is filled in when it is stored.
	Edits, Marks []Event
	// Deletion, if not nil, is a [Deleted] or [AdminDeleted] event.
	Deletion *Event
}

// versionTimes lists when the original and each edit were sent.
func (p *PastMessage) versionTimes() []int64 {
	times := []int64{p.Original.Sent}
	for _, edit := range p.Edits {
		times = append(times, edit.Sent)
	}
	return times
}

// ImportOutcome is what became of a [PastMessage].
type ImportOutcome int

const (
	// ImportAdded is a message that the mirror did not have.
	ImportAdded ImportOutcome = iota
	// ImportKnown is one that it had. What it lacked of its edits and marks was added, unless the message is gone.
	ImportKnown
	// ImportMalformed is one that cannot be stored.
	ImportMalformed
)

// ImportTx is the write of one [Mirror.ImportMessages], just before it is committed.
type ImportTx struct {
	b *batch
	// Outcomes has one entry for each message.
	Outcomes []ImportOutcome
}

// NeedsFile reports whether a stored message has the file with this id.
// No scrub runs before the commit, so a file that is put in place now stays.
func (tx ImportTx) NeedsFile(id string) (bool, error) {
	return value[bool](tx.b.ctx, tx.b.tx, `SELECT EXISTS (SELECT 1 FROM files WHERE id = $1 AND message <> 0)`, id)
}

// SetMeta is [Mirror.SetMeta], in this commit.
func (tx ImportTx) SetMeta(key, value string) error { return tx.b.setMeta(callerKeyPrefix+key, value) }

// ImportMessages stores past messages, and what finish does, in one commit. It may call finish more than once.
// It runs no [Hook] and wakes no [Mirror.Watch], and a malformed message costs no other.
func (m *Mirror) ImportMessages(ctx context.Context, messages []PastMessage, finish func(ImportTx) error) error {
	return m.writeQuietly(ctx, func(b *batch) error {
		if b.self == "" {
			return errNeverRun
		}
		usedTimes, err := b.timesInUse(messages)
		if err != nil {
			return err
		}
		in := importing{batch: b, usedTimes: usedTimes, timers: map[string]int{}}
		outcomes := make([]ImportOutcome, len(messages))
		for i := range messages {
			outcomes[i], err = in.add(&messages[i])
			if isMalformed(err) {
				outcomes[i] = ImportMalformed
			} else if err != nil {
				return err
			}
		}
		if err := in.restoreTimers(); err != nil {
			return err
		}
		return finish(ImportTx{b, outcomes})
	})
}

// importing is the state of one [Mirror.ImportMessages].
type importing struct {
	*batch
	// usedTimes holds the times under which the mirror has anything. For most messages it has nothing, and they need no look-up.
	usedTimes map[int64]bool
	// timers holds the timer that each chat had before.
	timers map[string]int
}

func (in *importing) add(p *PastMessage) (ImportOutcome, error) {
	if err := p.check(); err != nil {
		return 0, err
	}
	place, err := in.placeOf(p.Original)
	if err != nil {
		return 0, err
	}
	times := p.versionTimes()
	known, err := in.lookUp(place, times)
	if err != nil {
		return 0, err
	}
	for _, sent := range times {
		in.usedTimes[sent] = true
	}
	if known.stored != nil {
		return ImportKnown, in.complete(p, known)
	}

	if err := in.rememberTimer(place.chat); err != nil {
		return 0, err
	}
	deletion := p.Deletion
	if deletion == nil {
		deletion = known.deletion(p.Original)
	}
	if deletion != nil || p.Original.ViewOnce {
		return ImportAdded, in.addWithoutContent(p, place, deletion, known)
	}
	return ImportAdded, in.addWhole(p, place)
}

// check returns a [malformedError] if a version cannot be stored, since the text of another would pass for the latest.
func (p *PastMessage) check() error {
	for _, edit := range p.Edits {
		edit.Target.Sent = p.Original.Sent
		if err := edit.check(); err != nil {
			return err
		}
	}
	return p.Original.check()
}

// placeOf returns the chat, author and time under which the mirror files an original.
func (in *importing) placeOf(original Event) (place messageRef, err error) {
	place = messageRef{chat: original.Chat, author: in.self, sent: original.Sent}
	if original.From != (Address{}) {
		if place.author, err = in.resolve(original.From, original.Sent); err != nil {
			return place, err
		}
	}
	if !isGroup(place.chat) {
		place.chat, err = in.resolve(addressOf(place.chat), original.Sent)
	}
	return place, err
}

// addWhole stores a new message with its edits and marks.
func (in *importing) addWhole(p *PastMessage, place messageRef) error {
	original := p.Original
	var err error
	if original.Quote, err = in.quoteToKeep(original.Quote, place.chat); err != nil {
		return err
	}
	if err := in.applyPast(original); err != nil {
		return err
	}
	return in.applyTo(place, slices.Concat(p.Edits, p.Marks))
}

// quoteToKeep returns a quote without its text if the quoted message is not there.
// An export has every message that still exists, so that one was deleted or has expired.
func (in *importing) quoteToKeep(quote *Quote, chat string) (*Quote, error) {
	if quote == nil || !addressOf(quote.ID.Author).valid() {
		return nil, nil
	}
	author, err := in.resolve(addressOf(quote.ID.Author), quote.ID.Sent)
	if err != nil {
		return nil, err
	}
	quoted, err := in.findStored(chat, MessageID{author, quote.ID.Sent})
	if err != nil {
		return nil, err
	}
	if quoted == nil || quoted.gone {
		return &Quote{ID: quote.ID}, nil
	}
	return quote, nil
}

// addWithoutContent stores the row that keeps the place of a deleted or view-once message. None of its text is written.
func (in *importing) addWithoutContent(p *PastMessage, place messageRef, deletion *Event, known knowledge) error {
	if deletion != nil {
		if err := in.deleteVersions(*deletion, place, p.versionTimes()); err != nil {
			return err
		}
	}
	marker := p.Original
	marker.Quote = nil
	marker.Content = Content{Unsupported: "deleted"} // A message with no content at all is not stored.
	if err := in.applyPast(marker); err != nil {
		return err
	}
	if known.timeIsUsed {
		return nil // Edits or reactions may have waited for it, which are for the scrub to remove.
	}
	// It is stored as the scrub would leave it, which spares that the slow removal from the index.
	id, err := value[int64](in.ctx, in.tx, `UPDATE messages SET scrubbed = $4, content = '' WHERE chat = $1 AND ts = $2 AND author = $3 RETURNING id`,
		place.chat, place.sent, place.author, scrubbedText)
	delete(in.unindexed, id)
	return err
}

// deleteVersions aims a deletion at each of a message's versions, since a quote or a late copy may name any.
func (in *importing) deleteVersions(deletion Event, message messageRef, times []int64) error {
	for _, sent := range times {
		deletion.Target = MessageID{message.author, sent}
		if err := in.applyPast(deletion); err != nil {
			return err
		}
	}
	return nil
}

// applyTo aims edits and marks at a message. A malformed mark is passed over.
func (in *importing) applyTo(message messageRef, events []Event) error {
	for _, e := range events {
		e.Target = MessageID{message.author, message.sent}
		if err := in.applyPast(e); err != nil && !isMalformed(err) {
			return err
		}
	}
	return nil
}

// applyPast is [batch.apply], but nobody counts as heard from. The phone
// has the messages of a person whose new safety number still holds them back here.
func (in *importing) applyPast(e Event) error {
	err := in.apply(e)
	clear(in.senders)
	return err
}

// rememberTimer notes a chat's timer before its first new message. The newest
// message sets that timer, and in an export it is the last one that did not disappear.
func (in *importing) rememberTimer(chat string) (err error) {
	if _, noted := in.timers[chat]; !noted {
		in.timers[chat], err = value[int](in.ctx, in.tx, `SELECT timer FROM chats WHERE id = $1`, chat)
	}
	return err
}

func (in *importing) restoreTimers() error {
	for chat, timer := range in.timers {
		if err := in.exec(`UPDATE chats SET timer = $2 WHERE id = $1 AND timer <> $2`, chat, timer); err != nil {
			return err
		}
	}
	return nil
}
