package store

import "context"

// ChatName is what a chat is called, or once was. A one-on-one has its agent's name.
type ChatName struct {
	Name, ChatID string
	// Open is false for a former name, and for the one-on-one of a removed agent.
	Open bool
}

// ChatNames lists the present and former names of an owner's chats of one kind.
func (r Reader) ChatNames(ctx context.Context, ownerID, kind string) ([]ChatName, error) {
	const q = `SELECT name, id, kind = 'group' OR EXISTS (SELECT 1 FROM members WHERE chat_id = c.id)
		FROM ` + keptChats + ` c WHERE owner_id = $1 AND kind = $2
		UNION ALL SELECT name, '', FALSE FROM former_names WHERE owner_id = $1 AND kind = $2`
	fields := func(c *ChatName) []any { return []any{&c.Name, &c.ChatID, &c.Open} }
	return all(ctx, r.q, "list chat names", fields, q, ownerID, kind)
}

// keepFormerName adds a chat's present name to the former names, unless it is
// newName. Call it before the chat is renamed or deleted.
func (tx *Tx) keepFormerName(ctx context.Context, chatID, newName string) error {
	const q = `INSERT INTO former_names (owner_id, kind, name)
		SELECT owner_id, kind, name FROM chats WHERE id = $1 AND owner_id = $2 AND name <> $3 ON CONFLICT DO NOTHING`
	return tx.exec(ctx, "keep a former name", q, chatID, tx.ownerID, newName)
}
