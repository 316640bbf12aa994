package store

import (
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Post is one copy of a message that this wigwag sent or tried to send. Its text is not kept.
type Post struct {
	ID int64
	// Session is the agent's that wrote it. It is empty for a notice, and for a hub's message that asks nothing.
	Session string
	// Request is the id of the request that it carries, if any.
	Request string
	// Began is when sending began.
	Began int64
}

func postFields(p *Post) []any { return []any{&p.ID, &p.Session, &p.Request, &p.Began} }

const (
	selectPosts = `SELECT id, session, request, began FROM ask_posts`
	// isConfirmed selects the posts that Signal has taken.
	isConfirmed = `ts <> 0 AND doubt = ''`
	// isFromHub selects the posts that were relayed for a hub.
	isFromHub = `EXISTS (SELECT 1 FROM ask_crossings WHERE post = ask_posts.id)`
)

// Doubt says why a post cannot be taken to be on the phone.
type Doubt string

const (
	// NoDoubt is that of a post that is confirmed, or of a first copy that is still being sent.
	NoDoubt Doubt = ""
	// Unconfirmed is that of a post whose send failed, and which may well have arrived.
	Unconfirmed Doubt = "unconfirmed"
	// Offline is that of a post that probably did not, since the network failed. A repeat has it until its send ends.
	Offline Doubt = "offline"
)

// NewPost is a message that is about to be sent.
type NewPost struct {
	To               Person
	Session, Request string
	// Caller identifies the process that sends it for an agent.
	Caller string
	// AtDesk says that Session is a desk session.
	AtDesk bool
	// From is set if it is relayed for a hub.
	From  HubLocation
	Doubt Doubt
}

// InsertPost stores a post without a timestamp, makes it the chat's latest message, and returns its ID.
func (tx Tx) InsertPost(p NewPost) (int64, error) {
	chat, err := tx.ChatID(p.To.Chat)
	if err != nil {
		return 0, err
	}
	// A post without a session changes neither who wrote last, nor whether the chat is the owner's.
	err = tx.exec(`INSERT INTO ask_chats (chat, owner, latest, session) VALUES ($1, $2, $3, $4) ON CONFLICT DO UPDATE
		SET latest = $3, owner = iif($4 = '', owner, $2), session = iif($4 = '', session, $4)`, chat, p.To.Owner, p.Request, p.Session)
	if err != nil {
		return 0, err
	}
	id, err := value[int64](tx.Reader, `INSERT INTO ask_posts (chat, session, tag, request, began, caller, at_desk, doubt)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8) RETURNING id`,
		chat, p.Session, text.FoldName(p.Session), p.Request, tx.Now(), p.Caller, p.AtDesk, p.Doubt)
	if err != nil {
		return 0, err
	}
	if p.From.Chat == "" {
		return id, nil
	}
	return id, tx.exec(`INSERT INTO ask_crossings VALUES ($1, $2, $3, $4)`, id, p.From.Chat, p.From.Message, tx.Now())
}

// FinishPost stores the Signal timestamp that a post was given, or 0, and what doubt its send left.
func (tx Tx) FinishPost(id, sent int64, doubt Doubt) error {
	return tx.exec(`UPDATE ask_posts SET ts = $2, doubt = $3 WHERE id = $1`, id, sent, doubt)
}

// DeletePost removes a post that surely reached nobody.
func (tx Tx) DeletePost(id int64) error {
	return tx.exec(`DELETE FROM ask_posts WHERE id = $1`, id)
}

// PostAt returns the post with this Signal timestamp.
func (r Reader) PostAt(chat string, sent int64) (Post, error) {
	return first(r, postFields, selectPosts+` WHERE chat = $1 AND ts = $2 AND ts <> 0`, chat, sent)
}

// IsRequestOrNotice reports whether the message with this timestamp is a post in which wigwag asks or tells something.
func (r Reader) IsRequestOrNotice(chat string, sent int64) (bool, error) {
	return value[bool](r, `SELECT 1 FROM ask_posts WHERE chat = $1 AND ts = $2 AND (request <> '' OR session = '')`, chat, sent)
}

// UnconfirmedPost returns a chat's latest post that has no timestamp, among those that began after a time or carry a pending request.
func (r Reader) UnconfirmedPost(chat string, beganAfter int64) (Post, error) {
	return first(r, postFields, selectPosts+` WHERE chat = $1 AND ts = 0
		AND (began > $2 OR request IN (SELECT id FROM ask_requests WHERE status = 'pending')) ORDER BY id DESC LIMIT 1`, chat, beganAfter)
}

// LastSent returns the timestamp of the latest confirmed copy of a request.
func (r Reader) LastSent(requestID string) (int64, error) {
	return value[int64](r, `SELECT max(ts) FROM ask_posts WHERE request = $1 AND `+isConfirmed+` GROUP BY request`, requestID)
}

// SessionByTag returns the session that has written in chat under this name, in any letter case or width. The exact spelling wins.
func (r Reader) SessionByTag(chat, name string) (string, error) {
	return value[string](r, `SELECT session FROM ask_posts WHERE tag = $1 AND chat = $2 ORDER BY session = $3 DESC, id DESC LIMIT 1`,
		text.FoldName(name), chat, name)
}

// LocalPostsAround returns the latest post that a local agent began in chat up to a time, and the latest that one began after it.
// It passes over those that the owner has probably not seen.
func (r Reader) LocalPostsAround(chat string, at int64) (before, after Post, err error) {
	// The + makes SQLite use the index on began, and not read all of the chat's posts.
	const local = selectPosts + ` WHERE +chat = $1 AND session <> '' AND doubt <> 'offline' AND NOT ` + isFromHub
	const latest = ` ORDER BY began DESC, id DESC LIMIT 1`
	before, err = first(r, postFields, local+` AND began <= $2`+latest, chat, at)
	if err != nil {
		return Post{}, Post{}, err
	}
	after, err = first(r, postFields, local+` AND began > $2`+latest, chat, at)
	return before, after, err
}

// IdleCallers lists the callers whose id starts with prefix, and whose latest post did not begin between since and now.
// A post that is dated after now is from before the clock was set back.
func (r Reader) IdleCallers(prefix string, since, now int64) ([]string, error) {
	return all(r, oneColumn[string], `SELECT caller FROM ask_posts WHERE caller > $1 AND caller < $1 || '~'
		GROUP BY caller HAVING max(began) NOT BETWEEN $2 AND $3`, prefix, since, now)
}
