package mirror

// A reply carries a copy of the text that it quotes. That copy must not outlive
// the original, whether the reply arrives before the original is gone or after.

// quoteToStore returns what may be stored of an event's quote. If the quoted message is gone, that is its id alone.
func (b *batch) quoteToStore(e Event) (Quote, error) {
	if e.Quote == nil || e.ViewOnce {
		return Quote{}, nil
	}
	if e.imported && e.Quote.ID.Sent == 0 {
		return Quote{Content: e.Quote.Content}, nil // The app lacked the original when the reply came, and shows the copy.
	}
	if !validTime(e.Quote.ID.Sent) {
		return Quote{}, nil
	}
	id := MessageID{Sent: e.Quote.ID.Sent}
	if address := addressOf(e.Quote.ID.Author); address.valid() {
		author, err := b.resolve(address, e.Sent)
		if err != nil {
			return Quote{}, err
		}
		id.Author = author
	}
	gone, err := b.isQuotedGone(e, id)
	switch {
	case err != nil:
		return Quote{}, err
	case !gone:
		return Quote{ID: id, Content: e.Quote.Content}, nil
	case e.imported:
		return Quote{ID: id}, nil
	}
	// The copy is still in the spool.
	return Quote{ID: id}, b.recordResidue()
}

// isQuotedGone reports whether the message that an event quotes was deleted or has expired.
func (b *batch) isQuotedGone(e Event, quoted MessageID) (bool, error) {
	if e.imported {
		// An export has every message that still exists, so one that is not there is gone.
		stored, err := b.findStored(e.Chat, quoted)
		return stored == nil || stored.gone, err
	}
	return value[bool](b.ctx, b.tx, `SELECT EXISTS (SELECT 1 `+withVersion+` AND m.scrubbed = 2)
		OR EXISTS (SELECT 1 FROM marks WHERE ts = $1 AND author = $2 AND `+isDelete+` AND chat IN ('', $3))`, quoted.Sent, quoted.Author, e.Chat)
}

// checkQuoteForResidue is for an event whose quote is not stored. It tells the scrub if that quotes a message that is gone.
func (b *batch) checkQuoteForResidue(e Event) error {
	_, err := b.quoteToStore(e)
	return err
}

// eraseQuotesOf empties the stored quotes of a version, in one chat or, given none, in all.
func (b *batch) eraseQuotesOf(chat string, version MessageID) error {
	// The chats are given as a range, which the index can use. Every chat id sorts between '' and '~'.
	return b.erase(`UPDATE messages SET quote = '' WHERE quote <> '' AND quote_ts = $1 AND quote_author = $2
		AND chat BETWEEN $3 AND iif($3 = '', '~', $3)`,
		version.Sent, version.Author, chat)
}
