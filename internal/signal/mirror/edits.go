package mirror

// An edit names the version that it replaces, which is the original or an
// earlier edit. It is stored at once, and waits until that version has arrived.

import (
	"cmp"
	"slices"
)

// version is a message's original or one of its edits.
type version struct {
	sent int64
	storedContent
}

func (v *version) fields() []any { return []any{&v.sent, &v.storedContent} }

// afterEdit returns what an edit makes of a message. Signal's apps edit the text
// alone, and need not list the files again, so an edit without files keeps the original's.
// So does one that lists a file which it does not have, as an export without media gives it.
func afterEdit(original, edit Content) Content {
	listsFiles := slices.ContainsFunc(edit.Files, func(f File) bool { return !isLongText(f) })
	if !listsFiles {
		kept := slices.DeleteFunc(slices.Clone(original.Files), isLongText)
		edit.Files = append(kept, edit.Files...)
		return edit
	}
	edit.Files = slices.Clone(edit.Files)
	for i, kept := range counterparts(edit.Files, original.Files) {
		if file := &edit.Files[i]; file.ID == "" && kept.ID != "" && !isLongText(kept) {
			file.ID, file.Type, file.Size = kept.ID, kept.Type, kept.Size
		}
	}
	return edit
}

// addEdit stores an [Edited] event, and applies it if its message is there.
func (b *batch) addEdit(e Event, author string) error {
	if e.Sent == e.Target.Sent {
		return nil // An edit cannot replace itself.
	}
	added, err := b.count(`INSERT INTO edits (ts, author, chat, target, received, content) VALUES ($1, $2, $3, $4, $5, $6) ON CONFLICT DO NOTHING`,
		e.Sent, author, e.Chat, e.Target.Sent, b.now, e.Content.encode())
	if err != nil {
		return err
	}
	// An edit repeats its message's quote.
	if err := b.checkQuoteForResidue(e); err != nil {
		return err
	}
	targets, err := b.findByVersion(e.Chat, MessageID{author, e.Target.Sent})
	if err != nil {
		return err
	}
	if len(targets) == 0 {
		return nil // The edit waits for its message.
	}
	if added == 0 {
		return b.handleDuplicate(targets[0], e)
	}
	return b.applyPending(targets[0], e.Target.Sent)
}

// versionsOf lists a message's original, and then its edits in the order sent.
func (b *batch) versionsOf(message messageRef) ([]version, error) {
	return all(b.ctx, b.tx, (*version).fields, `SELECT ts, content FROM (
		SELECT 0 AS edit, ts, content FROM messages WHERE id = $1
		UNION ALL SELECT 1, ts, content FROM edits WHERE message = $1
	) ORDER BY edit, ts`, message.id)
}

func (b *batch) originalOf(message messageRef) (Content, error) {
	original, err := value[storedContent](b.ctx, b.tx, `SELECT content FROM messages WHERE id = $1`, message.id)
	return original.Content, err
}

// linkEdits gives a message the edits that wait for its version sent at target,
// and returns when they were sent. It reads no earlier edit, since a sender can make any number of them.
func (b *batch) linkEdits(message messageRef, target int64) (editsSent []int64, err error) {
	const waiting = ` WHERE message = 0 AND target = $1 AND author = $2 AND chat = $3`
	edits, err := all(b.ctx, b.tx, (*version).fields, `SELECT ts, content FROM edits`+waiting, target, message.author, message.chat)
	if err != nil {
		return nil, err
	}
	if len(edits) == 0 {
		return nil, nil
	}
	filesOwner := message.id
	if message.scrubbed != notScrubbed {
		filesOwner = noMessage
	}
	for _, edit := range edits {
		editsSent = append(editsSent, edit.sent)
		if err := b.assignFiles(filesOwner, edit.Files); err != nil {
			return nil, err
		}
		if err := b.dropDeletedMarker(message, edit.sent); err != nil {
			return nil, err
		}
	}
	if message.scrubbed == scrubbedText {
		// The message's text is gone, so that of its edits must go too.
		return editsSent, b.erase(`UPDATE edits SET message = $4, content = ''`+waiting, target, message.author, message.chat, message.id)
	}
	if err := b.exec(`UPDATE edits SET message = $4`+waiting, target, message.author, message.chat, message.id); err != nil {
		return nil, err
	}
	return editsSent, b.makeEditsSearchable(message, edits)
}

// makeEditsSearchable indexes new edits. The latest becomes the text that searches match, unless the message has a later one.
func (b *batch) makeEditsSearchable(message messageRef, edits []version) error {
	original, err := b.originalOf(message)
	if err != nil {
		return err
	}
	if err := b.indexEdits(message, original, edits); err != nil {
		return err
	}
	latest := slices.MaxFunc(edits, func(a, b version) int { return cmp.Compare(a.sent, b.sent) })
	return b.exec(`UPDATE messages SET edited = $2, folded = $3 WHERE id = $1 AND edited < $2`,
		message.id, latest.sent, afterEdit(original, latest.Content).folded())
}
