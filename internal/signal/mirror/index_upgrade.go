package mirror

// Up to schema 7 the index lacked mentions, previews and contact cards. This file adds them for the messages that
// the migration has listed. Nothing else may write first, since taking a message out of the index names all its tokens.

import "context"

// upgradeBatch is how many messages one write completes, so that a kill loses little work.
const upgradeBatch = 2000

// completeIndex returns once no message is listed. Processes that open the mirror together share the work.
func (m *Mirror) completeIndex(ctx context.Context) error {
	for {
		isListed, err := value[bool](ctx, m.db, `SELECT 1 FROM partly_indexed LIMIT 1`)
		if err != nil {
			return err
		}
		if !isListed {
			return nil
		}
		if err := m.writeQuietly(ctx, (*batch).completeSomeMessages); err != nil {
			return err
		}
	}
}

func (b *batch) completeSomeMessages() error {
	const next = `(SELECT message FROM partly_indexed ORDER BY message LIMIT $1)`
	messages, err := all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+` FROM messages m WHERE id IN `+next, upgradeBatch)
	if err != nil {
		return err
	}
	for _, message := range messages {
		if err := b.completeMessage(message); err != nil {
			return err
		}
	}
	return b.exec(`DELETE FROM partly_indexed WHERE message IN `+next, upgradeBatch)
}

// completeMessage adds only the tokens that are missing, which is far quicker than indexing the message anew.
func (b *batch) completeMessage(message messageRef) error {
	versions, err := b.versionsOf(message)
	if err != nil {
		return err
	}
	original, edits := versions[0].Content, versions[1:]
	indexed := tokenSet(Content{Text: original.Text, Files: original.Files, Poll: original.Poll})
	fromEdits, err := all(b.ctx, b.tx, column[string], `SELECT gram FROM edit_grams WHERE message = $1`, message.id)
	if err != nil {
		return err
	}
	for _, gram := range fromEdits {
		indexed[gram] = true
	}
	for token := range tokenSet(original) {
		if !indexed[token] {
			b.queueTokens(message.id, token)
		}
	}
	if err := b.recordMentioned(original); err != nil {
		return err
	}
	if len(edits) > 0 {
		if err := b.indexEdits(message, original, edits); err != nil {
			return err
		}
	}
	return b.saveFolded(message, versions)
}
