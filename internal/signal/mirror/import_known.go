package mirror

// This file deals with an exported message that the mirror has already.

import (
	"slices"
	"strings"
)

// mergeIntoStored adds to a stored message what only the export knows of it.
func (in *importBatch) mergeIntoStored(p *PastMessage, found lookup) error {
	stored := found.stored
	var events []Event
	for _, version := range append([]Event{p.Original}, p.Edits...) {
		switch {
		case slices.Contains(found.storedTimes, version.Sent):
			version.Chat = stored.chat
			if err := in.handleDuplicate(stored.messageRef, asImported(version)); err != nil {
				return err
			}
		case version.Kind == Edited && version.Sent > stored.sent:
			events = append(events, version)
		}
	}
	// Reading starts a timer, and an export does not say when that was.
	if stored.unread && !stored.hasTimer && p.Original.ReadAt > 0 {
		events = append(events, Event{Kind: Seen, Sent: p.Original.ReadAt})
	}
	return in.applyTo(stored.messageRef, append(events, p.Marks...))
}

// isOtherThan reports whether the stored message has an original's chat, author and time, and says something else.
// Only two exported copies are compared, since an app need not keep a text just as it arrived.
func (s *storedMessage) isOtherThan(original Event) bool {
	if !s.imported || s.sent != original.Sent {
		return false
	}
	a, b := s.original.Content, original.Content
	if !a.IsTextCut() && !b.IsTextCut() && strings.TrimSpace(a.Text) != strings.TrimSpace(b.Text) {
		return true
	}
	for i, other := range counterparts(a.Files, b.Files) {
		if !other.isLike(a.Files[i]) {
			return true
		}
	}
	return false
}
