package mirror

// An export is in the order of arrival, so a reply may stand before the message that it quotes.
// Its quote is then stored without the text, and gets that once all messages are there.

import "context"

// RepliesAwaitingQuote returns the times of the imported replies whose quote has no text, although the quoted message is there.
func (m *Mirror) RepliesAwaitingQuote(ctx context.Context) (map[int64]bool, error) {
	times := map[int64]bool{}
	collect := func(sent int64) (wantMore bool) {
		times[sent] = true
		return true
	}
	// The 10 is [slotBits]. The + keeps SQLite from walking the whole chat for each reply.
	err := each(ctx, m.db, column[int64], collect, `SELECT r.ts FROM messages r WHERE r.imported AND r.quote_ts <> 0 AND r.quote = '' AND EXISTS (
		SELECT 1 FROM messages m WHERE m.id IN (
			SELECT id FROM messages WHERE id BETWEEN r.quote_ts << 10 AND (r.quote_ts << 10) + 1023
			UNION ALL SELECT message FROM edits WHERE ts = r.quote_ts
		) AND m.author = r.quote_author AND +m.chat = r.chat AND m.scrubbed = 0)`)
	return times, err
}

// ImportQuotes gives stored replies the quotes of these [Posted] events, in one commit.
func (m *Mirror) ImportQuotes(ctx context.Context, replies []Event) error {
	return m.writeQuietly(ctx, func(b *batch) error {
		for _, reply := range replies {
			if err := b.importQuote(reply); err != nil && !isMalformed(err) {
				return err
			}
		}
		return nil
	})
}

func (b *batch) importQuote(reply Event) error {
	if err := reply.check(); err != nil {
		return err
	}
	ref, err := b.resolveRef(reply)
	if err != nil {
		return err
	}
	stored, err := b.findStored(ref.chat, MessageID{ref.author, ref.sent})
	if err != nil {
		return err
	}
	if stored == nil || stored.gone {
		return nil
	}
	reply.Chat = ref.chat
	return b.fillQuote(stored.messageRef, asImported(reply))
}
