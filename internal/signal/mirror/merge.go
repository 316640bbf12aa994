package mirror

// merge gives all that was filed under a number or PNI to the person it turned out to be.
// It scans the mirror, which is fine for what happens once to a few people.
func (b *batch) merge(old, id string) error {
	if err := b.saveSightings(); err != nil {
		return err
	}
	moved, err := all(b.ctx, b.tx, (*ref).fields, `SELECT `+refColumns+` FROM messages m WHERE chat = $1 OR author = $1`, old)
	if err != nil {
		return err
	}
	if err := b.exec(`INSERT INTO chats (id, timer, last_ts) SELECT $2, timer, last_ts FROM chats WHERE id = $1
		ON CONFLICT DO UPDATE SET timer = iif(excluded.last_ts > last_ts, excluded.timer, timer), last_ts = max(last_ts, excluded.last_ts)`, old, id); err != nil {
		return err
	}
	for _, r := range moved {
		if err := b.move(r, old, id); err != nil {
			return err
		}
	}
	if err := b.execAll(mergeStatements, old, id); err != nil {
		return err
	}
	// What waited under one name may have its message under the other.
	affected, err := all(b.ctx, b.tx, (*ref).fields, `SELECT `+refColumns+` FROM messages m WHERE chat = $1 OR author = $1`, id)
	if err != nil {
		return err
	}
	for _, r := range affected {
		versions, err := b.versionsOf(r)
		if err != nil {
			return err
		}
		for _, v := range versions {
			if err := b.adopt(r, v.sent); err != nil {
				return err
			}
		}
	}
	return nil
}

var mergeStatements = []string{
	`UPDATE messages SET quote_author = $2 WHERE quote_author = $1`,
	`UPDATE OR IGNORE edits SET chat = iif(chat = $1, $2, chat), author = iif(author = $1, $2, author) WHERE $1 IN (chat, author)`,
	`INSERT INTO marks SELECT ts, iif(author = $1, $2, author), kind, iif(chat = $1, $2, chat), iif(actor = $1, $2, actor), rank, value
		FROM marks WHERE $1 IN (author, chat, actor) ` + keepHighestMark,
	`DELETE FROM marks WHERE $1 IN (author, chat, actor)`,
	`UPDATE problems SET sender = $2 WHERE sender = $1`,
	`UPDATE aliases SET person = $2 WHERE person = $1`,
	`INSERT INTO people SELECT $2, contact, name, profile_name, username, blocked, sender_name, heard_at FROM people WHERE id = $1
		ON CONFLICT DO UPDATE SET contact = max(contact, excluded.contact), name = iif(name = '', excluded.name, name)`,
	`DELETE FROM people WHERE id = $1`,
	`DELETE FROM chats WHERE id = $1`,
}

// move refiles one message, or drops it if it is there under the new id as well.
func (b *batch) move(r ref, old, id string) error {
	to, tags := r, []string{}
	if r.chat == old {
		to.chat, tags = id, append(tags, chatTag(id))
	}
	if r.author == old {
		to.author, tags = id, append(tags, authorTag(id))
	}
	changed, err := b.count(`UPDATE OR IGNORE messages SET chat = $2, author = $3 WHERE id = $1`, r.id, to.chat, to.author)
	switch {
	case err != nil:
		return err
	case changed > 0:
		if r.scrubbed < scrubbedText {
			b.queueTokens(r.id, tags...)
		}
		return nil
	}
	if err := b.unindex(r); err != nil {
		return err
	}
	// Its edits wait again, for the twin. Its files stay, since the twin has the same ones.
	return b.execAll([]string{
		`UPDATE edits SET message = 0 WHERE message = $1`,
		`UPDATE OR REPLACE files SET message = 0 WHERE message = $1`,
		`DELETE FROM messages WHERE id = $1`,
	}, r.id)
}
