package mirror

// A message or an edit may come twice: live and in an export, in either order, or live again after a crash.
// The second copy fills the gaps of the first, and changes nothing that is whole.

import (
	"os"
	"path/filepath"
	"slices"
)

// handleDuplicate deals with a [Posted], [TimerSet] or [Edited] event whose version is stored already.
func (b *batch) handleDuplicate(message messageRef, e Event) error {
	if message.scrubbed == notScrubbed {
		if err := b.fillContent(message, e); err != nil {
			return err
		}
		if err := b.fillQuote(message, e); err != nil {
			return err
		}
	}
	if e.imported {
		return nil
	}
	// signal-cli has put the text in the spool and the files on disk again.
	if message.scrubbed == notScrubbed {
		return b.assignFiles(message.id, e.Content.Files)
	}
	if err := b.assignFiles(noMessage, e.Content.Files); err != nil {
		return err
	}
	return b.recordResidue()
}

// fillContent gives a stored version the files and the rest of a long text that only its duplicate has.
func (b *batch) fillContent(message messageRef, duplicate Event) error {
	// This spares most messages the look-up. It leaves a margin, since senders differ in where a long text begins.
	if len(duplicate.Content.Files) == 0 && len(duplicate.Content.Text) <= maxInlineText/2 {
		return nil
	}
	// The original may gain files from the duplicate of an edit too, since an edit that lists none shows the original's.
	versions, err := all(b.ctx, b.tx, (*version).fields, `SELECT ts, content FROM messages WHERE id = $1
		UNION ALL SELECT ts, content FROM edits WHERE ts = $2 AND author = $3 AND chat = $4 AND message = $1`,
		message.id, duplicate.Sent, message.author, message.chat)
	if err != nil {
		return err
	}
	for _, stored := range versions {
		filled := stored.Content
		filled.Files = b.withMissingFiles(stored, duplicate)
		if stored.sent == duplicate.Sent {
			filled.Text = longerText(stored.Content, duplicate.Content)
		}
		if err := b.saveFilled(storedVersion{message, stored}, filled); err != nil {
			return err
		}
	}
	return nil
}

// saveFilled stores a version's content, if a gap in it was filled.
func (b *batch) saveFilled(stored storedVersion, filled Content) error {
	gainsText := filled.Text != stored.Text
	if !gainsText && slices.Equal(filled.Files, stored.Files) {
		return nil
	}
	if err := b.assignFiles(stored.message.id, filled.Files); err != nil {
		return err
	}
	if gainsText {
		return b.replaceCutText(stored, filled, nil)
	}
	// The ids of files are not searched, so the index stays as it is.
	return b.saveContent(stored, filled)
}

// saveContent replaces a version's content, in whichever table holds that version. It leaves the index to the caller.
func (b *batch) saveContent(stored storedVersion, content Content) error {
	return b.execAll([]string{
		`UPDATE messages SET content = $3 WHERE id = $1 AND ts = $2`,
		`UPDATE edits SET content = $3 WHERE message = $1 AND ts = $2`,
	}, stored.message.id, stored.sent, content.encode())
}

// longerText returns the duplicate's text if the stored one is cut and that has more of it, and else the stored one.
func longerText(stored, duplicate Content) string {
	if !stored.IsTextCut() || len(duplicate.Text) <= len(stored.Text) {
		return stored.Text
	}
	longer := stored
	longer.Text = duplicate.Text
	if duplicate.IsTextCut() && !longer.IsTextCut() {
		return stored.Text // The copies disagree on the size, and a cut text must not pass for a whole one.
	}
	return duplicate.Text
}

// withMissingFiles returns a version's files, with the duplicate's id for each that only the duplicate has.
func (b *batch) withMissingFiles(stored version, duplicate Event) []File {
	files := slices.Clone(stored.Files)
	for i, other := range counterparts(stored.Files, duplicate.Content.Files) {
		file := files[i]
		if isLongText(file) && stored.sent != duplicate.Sent {
			continue // Each version has a text of its own.
		}
		if other.ID == "" || !other.isLike(file) || b.isOnDisk(file) {
			continue
		}
		// A live file that is not in our folder may be with an existing daemon, so it yields only to one that is surely there.
		if file.ID == "" || duplicate.imported || b.isOnDisk(other) {
			files[i].ID = other.ID
		}
	}
	return files
}

// counterparts returns, for each of files, the one at its position among others, or the zero File.
// The file of a long text is counted apart, since only some copies of a message list it.
func counterparts(files, others []File) []File {
	// These are the others that have no partner yet, by whether they hold a long text.
	unpaired := map[bool][]File{}
	for _, other := range others {
		unpaired[isLongText(other)] = append(unpaired[isLongText(other)], other)
	}
	paired := make([]File, len(files))
	for i, file := range files {
		if queue := unpaired[isLongText(file)]; len(queue) > 0 {
			paired[i], unpaired[isLongText(file)] = queue[0], queue[1:]
		}
	}
	return paired
}

// isLike reports whether two counterparts are one attachment. Each copy of a message gives that another id.
func (f File) isLike(other File) bool { return agree(f.Size, other.Size) && agree(f.Type, other.Type) }

// agree reports whether two values are equal, or one of them is not stated.
func agree[T comparable](a, b T) bool {
	var unstated T
	return a == b || a == unstated || b == unstated
}

// isOnDisk reports whether all of a file is in the attachments folder. A failed download leaves a part, or nothing.
func (b *batch) isOnDisk(file File) bool {
	if b.attachmentsDir == "" || !isPlainFileName(file.ID) {
		return false
	}
	info, err := os.Stat(filepath.Join(b.attachmentsDir, file.ID))
	return err == nil && info.Size() >= file.Size
}

// fillQuote gives a stored reply the text or the id that its quote lacks. A message that quotes nothing stays so.
func (b *batch) fillQuote(message messageRef, duplicate Event) error {
	quote, err := b.quoteToStore(duplicate)
	if err != nil {
		return err
	}
	if quote.ID.Sent == 0 {
		return nil
	}
	const (
		lacksText = `quote = '' AND quote_ts = $3 AND quote_author IN ('', $2)`
		lacksID   = `quote <> '' AND quote_ts = 0`
	)
	if quote.isEmpty() {
		// The id may show that a text which was stored without one is of a message that is gone.
		return b.erase(`UPDATE messages SET quote_author = $2, quote_ts = $3, quote = '' WHERE id = $1 AND `+lacksID,
			message.id, quote.ID.Author, quote.ID.Sent)
	}
	return b.exec(`UPDATE messages SET quote_author = $2, quote_ts = $3, quote = $4 WHERE id = $1 AND (`+lacksText+` OR `+lacksID+`)`,
		message.id, quote.ID.Author, quote.ID.Sent, quote.encode())
}

// findTimerChange returns the stored copy of a [TimerSet] event, if either was imported, or else nil.
// Signal Desktop files a change of the timer one millisecond early, and its export has that time.
func (b *batch) findTimerChange(chat, author string, e Event) (*messageRef, error) {
	found, err := all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+` FROM messages m
		WHERE chat = $1 AND ts BETWEEN $2 - 1 AND $2 + 1 AND author = $3 AND timer_change AND timer = $4 AND (imported OR $5)`,
		chat, e.Sent, author, clampTimer(int64(e.TimerSeconds)), e.imported)
	if err != nil {
		return nil, err
	}
	if len(found) == 0 {
		return nil, nil
	}
	return &found[0], nil
}

// dropDeletedMarker removes the row that an import made for a deleted message which its export
// knew by this edit alone. The import's delete names the edit too, and so passes to the edit's message.
func (b *batch) dropDeletedMarker(message messageRef, editSent int64) error {
	markers, err := all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+` FROM messages m
		WHERE chat = $1 AND ts = $2 AND author = $3 AND imported AND deleted AND id <> $4`, message.chat, editSent, message.author, message.id)
	if err != nil {
		return err
	}
	if len(markers) == 0 {
		return nil
	}
	return b.dropDuplicate(markers[0])
}
