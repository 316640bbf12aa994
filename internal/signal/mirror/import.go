package mirror

// An export is a picture of the past, and the mirror may know better. This file
// decides which of its events still count, and passes those to [batch.apply].

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// maxImportWork is how long one commit of an import takes on more work. Most of it is quick,
// but to merge two people or to complete a cut text takes longer the larger the mirror is.
const maxImportWork = 400 * time.Millisecond

// isOverdue reports whether a batch has held the write lock for as long as an import may.
func (m *Mirror) isOverdue(b *batch) bool { return m.now()-b.now > maxImportWork.Milliseconds() }

// PastMessage is a message as an export has it, with all that had happened to it by then.
// Only a file that the import can put in place has an ID.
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
	// ImportClash is one whose chat, author and time are those of another message, so that it has no id of its own.
	ImportClash
	// ImportMalformed is one that cannot be stored.
	ImportMalformed
)

// ImportTx is the write of one [Mirror.ImportMessages], just before it is committed.
type ImportTx struct {
	b *batch
	// Outcomes has one entry for each message that was dealt with.
	Outcomes []ImportOutcome
}

// SetMeta is [Mirror.SetMeta], in this commit.
func (tx ImportTx) SetMeta(key, value string) error { return tx.b.setMeta(callerKeyPrefix+key, value) }

// ImportMessages stores past messages, and what finish does, in one commit. It may call finish more than once.
// It stops early if the messages take long, after at least one: see [ImportTx.Outcomes].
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
		in := importBatch{batch: b, usedTimes: usedTimes}
		var outcomes []ImportOutcome
		for i := range messages {
			outcome, err := in.add(&messages[i])
			if isMalformed(err) {
				outcome = ImportMalformed
			} else if err != nil {
				return err
			}
			outcomes = append(outcomes, outcome)
			if m.isOverdue(b) {
				break
			}
		}
		return finish(ImportTx{b, outcomes})
	})
}

// importBatch is the state of one [Mirror.ImportMessages].
type importBatch struct {
	*batch
	// usedTimes holds the times under which the mirror has anything. For most messages it has nothing, and they need no look-up.
	usedTimes map[int64]bool
}

// add decides what becomes of a message.
func (in *importBatch) add(p *PastMessage) (ImportOutcome, error) {
	if err := p.check(); err != nil {
		return 0, err
	}
	ref, err := in.resolveRef(p.Original)
	if err != nil {
		return 0, err
	}
	if p.Original.Kind == TimerSet {
		live, err := in.findTimerChange(ref.chat, ref.author, asImported(p.Original))
		if err != nil {
			return 0, err
		}
		if live != nil {
			return ImportKnown, nil
		}
	}
	times := p.versionTimes()
	found, err := in.lookUp(ref, times)
	if err != nil {
		return 0, err
	}
	for _, sent := range times {
		in.usedTimes[sent] = true
	}

	deletion := cmp.Or(p.Deletion, found.deletion(p.Original))
	if deletion != nil {
		if err := in.deleteVersions(*deletion, ref, times); err != nil {
			return 0, err
		}
	}
	isNew := found.stored == nil
	hasContent := deletion == nil && !p.Original.ViewOnce
	switch {
	case isNew && hasContent:
		return ImportAdded, in.addWhole(p, ref)
	case isNew:
		return ImportAdded, in.addMarker(p.Original, ref, found)
	case !hasContent, found.stored.gone:
		return ImportKnown, nil
	case found.stored.isOtherThan(p.Original):
		return ImportClash, nil
	}
	return ImportKnown, in.mergeIntoStored(p, found)
}

func asImported(e Event) Event {
	e.imported = true
	return e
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

// resolveRef returns the chat, author and time under which the mirror files an original. It has no row id.
func (b *batch) resolveRef(original Event) (ref messageRef, err error) {
	ref = messageRef{chat: original.Chat, author: b.self, sent: original.Sent}
	if original.From != (Address{}) {
		if ref.author, err = b.resolve(original.From, original.Sent); err != nil {
			return ref, err
		}
	}
	if !isGroup(ref.chat) {
		ref.chat, err = b.resolve(addressOf(ref.chat), original.Sent)
	}
	return ref, err
}

// addWhole stores a new message with its edits and marks.
func (in *importBatch) addWhole(p *PastMessage, ref messageRef) error {
	if err := in.apply(asImported(p.Original)); err != nil {
		return err
	}
	return in.applyTo(ref, slices.Concat(p.Edits, p.Marks))
}

// addMarker stores the row that keeps the place of a deleted or view-once message. None of its text is written.
func (in *importBatch) addMarker(original Event, ref messageRef, found lookup) error {
	original.Content, original.Quote = Content{}, nil
	if err := in.apply(asImported(original)); err != nil {
		return err
	}
	if found.timeIsUsed {
		return nil // Edits or reactions may have waited for it, which are for the scrub to remove.
	}
	// It is scrubbed before it gets into the index, from which removal is slow.
	id, err := value[int64](in.ctx, in.tx, `SELECT id FROM messages WHERE chat = $1 AND ts = $2 AND author = $3`, ref.chat, ref.sent, ref.author)
	if err != nil {
		return err
	}
	delete(in.unindexed, id)
	return in.exec(scrubRow, id)
}

// deleteVersions aims a deletion at each of a message's versions, since a quote or a late copy may name any.
func (in *importBatch) deleteVersions(deletion Event, message messageRef, times []int64) error {
	for _, sent := range times {
		deletion.Target = MessageID{message.author, sent}
		if err := in.apply(asImported(deletion)); err != nil {
			return err
		}
	}
	return nil
}

// applyTo aims edits and marks at a message. A malformed mark is passed over.
func (in *importBatch) applyTo(message messageRef, events []Event) error {
	for _, e := range events {
		e.Target = MessageID{message.author, message.sent}
		if err := in.apply(asImported(e)); err != nil && !isMalformed(err) {
			return err
		}
	}
	return nil
}
