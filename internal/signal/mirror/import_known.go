package mirror

// This file deals with an exported message that the mirror has already.

import "slices"

// complete adds to a stored message what only the export knows of it.
func (in *importing) complete(p *PastMessage, known knowledge) error {
	stored := known.stored
	if p.Deletion != nil {
		return in.deleteVersions(*p.Deletion, stored.messageRef, p.versionTimes())
	}
	if deletion := known.deletion(p.Original); deletion != nil && !stored.gone {
		// The delete named an edit that the mirror never got.
		return in.deleteVersions(*deletion, stored.messageRef, []int64{stored.sent})
	}
	if stored.gone {
		return nil
	}
	if err := in.completeCutTexts(p, stored.messageRef); err != nil {
		return err
	}
	var events []Event
	for _, edit := range p.Edits {
		if edit.Sent > stored.sent && !slices.Contains(known.storedTimes, edit.Sent) {
			events = append(events, edit)
		}
	}
	// Reading starts a timer, and an export does not say when that was.
	if stored.unread && !stored.hasTimer && p.Original.ReadAt > 0 {
		events = append(events, Event{Kind: Seen, Sent: p.Original.ReadAt})
	}
	return in.applyTo(stored.messageRef, append(events, p.Marks...))
}

// completeCutTexts gives the stored versions whose long text is cut the whole text, where the export has it.
func (in *importing) completeCutTexts(p *PastMessage, message messageRef) error {
	texts := map[int64]string{}
	for _, e := range append([]Event{p.Original}, p.Edits...) {
		// This spares short messages the look-up. It leaves a margin, since senders differ in where a long text begins.
		if len(e.Content.Text) > maxInlineText/2 && !e.Content.IsTextCut() {
			texts[e.Sent] = e.Content.Text
		}
	}
	if len(texts) == 0 {
		return nil
	}
	versions, err := in.versionsOf(message)
	if err != nil {
		return err
	}
	for _, stored := range versions {
		whole := stored.Content
		whole.Text = texts[stored.sent]
		if !stored.IsTextCut() || whole.IsTextCut() {
			continue
		}
		if err := in.replaceCutText(storedVersion{message, stored}, whole, nil); err != nil {
			return err
		}
	}
	return nil
}
