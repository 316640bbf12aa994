package store

// Chat is what is remembered of a direct chat between messages.
type Chat struct {
	// Known says that the chat has a row, as it does once wigwag has written in it.
	Known bool
	// IsOwners says that the person in the chat was the owner when an agent last wrote there.
	IsOwners bool
	// LatestRequest is the id of the request that is its latest message, if a request is.
	LatestRequest string
	// LastSession is the session that wrote last.
	LastSession string
	// Hinted and Listed are as in match.Chat.
	Hinted, Listed string
	// OtherWigwagAskedAt is when another wigwag's request was last seen in it.
	OtherWigwagAskedAt int64
}

// Chat returns what is remembered of a chat.
func (r Reader) Chat(id string) (Chat, error) {
	fields := func(c *Chat) []any {
		return []any{&c.Known, &c.IsOwners, &c.LatestRequest, &c.LastSession, &c.Hinted, &c.Listed, &c.OtherWigwagAskedAt}
	}
	return first(r, fields, `SELECT 1, owner, latest, session, hinted, listed, foreign_at FROM ask_chats WHERE chat = $1`, id)
}

// ChatID returns the id of the chat with whoever has this number or uuid. A chat goes by its number until its uuid is known.
func (r Reader) ChatID(address string) (string, error) {
	return value[string](r, `SELECT coalesce((SELECT person FROM aliases WHERE alias = $1), $1)`, address)
}

// Person is somebody in a direct chat.
type Person struct {
	Chat   string
	Number string
	// Owner says that they are the owner, and Self that they are the account itself.
	Owner, Self bool
}

// Person describes whoever has this number or uuid, given the addresses of the owner and of the account itself.
func (r Reader) Person(address, owner, self string) (Person, error) {
	const query = `SELECT chat,
			iif($1 LIKE '+%', $1, coalesce((SELECT alias FROM aliases WHERE person = chat AND alias LIKE '+%' ORDER BY at DESC LIMIT 1), '')),
			chat = coalesce((SELECT person FROM aliases WHERE alias = $2), $2),
			chat = coalesce((SELECT person FROM aliases WHERE alias = $3), $3)
		FROM (SELECT coalesce((SELECT person FROM aliases WHERE alias = $1), $1) AS chat)`
	return first(r, func(p *Person) []any { return []any{&p.Chat, &p.Number, &p.Owner, &p.Self} }, query, address, owner, self)
}

// LacksUUID reports whether number is that of a chat here, or of the owner, and no uuid is known for it.
func (r Reader) LacksUUID(number, owner string) (bool, error) {
	return value[bool](r, `SELECT EXISTS (SELECT 1 FROM ask_chats WHERE chat = $1)
		OR $1 = $2 AND NOT EXISTS (SELECT 1 FROM aliases WHERE alias = $1 AND person <> $1)`, number, owner)
}

// SaveHints stores a chat's Hinted and Listed.
func (tx Tx) SaveHints(chat, hinted, listed string) error {
	return tx.exec(`UPDATE ask_chats SET hinted = $2, listed = $3 WHERE chat = $1`, chat, hinted, listed)
}

// ClearLatestRequest records that a chat's latest message is no request.
func (tx Tx) ClearLatestRequest(chat string) error {
	return tx.exec(`UPDATE ask_chats SET latest = '' WHERE chat = $1`, chat)
}

// RecordOtherMessage is [Tx.ClearLatestRequest] for a message that is no reply, and makes the chat known.
// otherWigwagAskedAt is the message's time if it is another wigwag's request, and otherwise 0.
func (tx Tx) RecordOtherMessage(chat string, otherWigwagAskedAt int64) error {
	return tx.exec(`INSERT INTO ask_chats (chat, foreign_at) VALUES ($1, $2)
		ON CONFLICT DO UPDATE SET latest = '', foreign_at = max(foreign_at, $2)`, chat, otherWigwagAskedAt)
}
