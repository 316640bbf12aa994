package mirror

// Signal sometimes names a person by number or PNI alone. The mirror files their
// messages under that alias, and this file moves them once the person's id is known.

// mergePerson moves all that is filed under oldID to newID.
// It scans the mirror, which is fine for what happens once to a few people.
func (b *batch) mergePerson(oldID, newID string) error {
	if err := b.saveSenders(); err != nil {
		return err
	}
	messages, err := b.messagesOfPerson(oldID)
	if err != nil {
		return err
	}
	// The new chat is made first, so that the triggers can move the unread count to it.
	err = b.exec(`INSERT INTO chats (id, timer, last_ts) SELECT $2, timer, last_ts FROM chats WHERE id = $1
		ON CONFLICT DO UPDATE SET timer = iif(excluded.last_ts > last_ts, excluded.timer, timer), last_ts = max(last_ts, excluded.last_ts)`, oldID, newID)
	if err != nil {
		return err
	}
	for _, message := range messages {
		if err := b.moveMessage(message, oldID, newID); err != nil {
			return err
		}
	}
	if err := b.execAll(mergeStatements, oldID, newID); err != nil {
		return err
	}
	return b.applyPendingOfPerson(newID)
}

// mergeStatements replace the id $1 with $2 everywhere but in a message's chat and author.
var mergeStatements = []string{
	`UPDATE messages SET quote_author = $2 WHERE quote_author = $1`,
	`UPDATE OR IGNORE edits SET chat = iif(chat = $1, $2, chat), author = iif(author = $1, $2, author) WHERE $1 IN (chat, author)`,
	`INSERT INTO marks SELECT ts, iif(author = $1, $2, author), kind, iif(chat = $1, $2, chat), iif(actor = $1, $2, actor), rank, value
		FROM marks WHERE $1 IN (author, chat, actor) ` + keepHighestMark,
	`DELETE FROM marks WHERE $1 IN (author, chat, actor)`,
	`UPDATE problems SET sender = $2 WHERE sender = $1`,
	`UPDATE aliases SET person = $2 WHERE person = $1`,
	`INSERT INTO people SELECT $2, contact, name, profile_name, username, blocked, sender_name, heard_at, export_name FROM people WHERE id = $1
		ON CONFLICT DO UPDATE SET contact = max(contact, excluded.contact), name = iif(name = '', excluded.name, name),
			export_name = iif(export_name = '', excluded.export_name, export_name)`,
	`DELETE FROM people WHERE id = $1`,
	`DELETE FROM chats WHERE id = $1`,
}

// messagesOfPerson lists the messages that a person wrote, and those in the direct chat with them.
func (b *batch) messagesOfPerson(id string) ([]messageRef, error) {
	return all(b.ctx, b.tx, (*messageRef).fields, `SELECT `+refColumns+` FROM messages m WHERE chat = $1 OR author = $1`, id)
}

// moveMessage files a message under newID, or drops it if it is there already.
func (b *batch) moveMessage(message messageRef, oldID, newID string) error {
	moved := message
	var newTags []string
	if message.chat == oldID {
		moved.chat = newID
		newTags = append(newTags, chatTag(newID))
	}
	if message.author == oldID {
		moved.author = newID
		newTags = append(newTags, authorTag(newID))
	}
	changed, err := b.count(`UPDATE OR IGNORE messages SET chat = $2, author = $3 WHERE id = $1`, message.id, moved.chat, moved.author)
	if err != nil {
		return err
	}
	if changed == 0 {
		return b.dropDuplicate(message)
	}
	if message.scrubbed != scrubbedText {
		b.queueTokens(message.id, newTags...)
	}
	return nil
}

// dropDuplicate deletes one of two copies of a message. Its edits wait again, for the other
// copy. Its files are given up, and the scrub spares those that the other copy has too.
func (b *batch) dropDuplicate(message messageRef) error {
	if err := b.unindex(message); err != nil {
		return err
	}
	return b.execAll([]string{
		`UPDATE edits SET message = 0 WHERE message = $1`,
		`UPDATE OR REPLACE files SET message = 0 WHERE message = $1`,
		`DELETE FROM messages WHERE id = $1`,
	}, message.id)
}

// applyPendingOfPerson applies the edits and marks that waited under one of a person's ids, for a message under the other.
func (b *batch) applyPendingOfPerson(id string) error {
	messages, err := b.messagesOfPerson(id)
	if err != nil {
		return err
	}
	for _, message := range messages {
		versions, err := b.versionsOf(message)
		if err != nil {
			return err
		}
		for _, version := range versions {
			if err := b.applyPending(message, version.sent); err != nil {
				return err
			}
		}
	}
	return nil
}
