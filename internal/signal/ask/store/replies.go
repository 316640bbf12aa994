package store

import (
	"github.com/wigwag-mcp/wigwag/internal/db"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// InsertReply stores an input that agents may read, with what the matcher made of it. Each edit is a row of its own.
func (tx Tx) InsertReply(arrival Arrival, in match.Input, result match.Result) error {
	return tx.exec(`INSERT INTO ask_replies (chat, ts, first_ts, received, body, said, files, session, request, comment, gone_at, unknown_tag, late, cut, extra)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		arrival.Chat, in.Sent, in.FirstSent, tx.Now(), in.Text, result.Answer, db.JSON(arrival.Attachments()),
		result.Session, result.Request.ID, result.Comment, tx.disappearsAt(arrival.Event), result.UnknownTag, result.Late, in.IsCut, db.JSON(arrival.Extra()))
}

// disappearsAt is when a message that arrives now disappears, or nil if it stays.
func (tx Tx) disappearsAt(e mirror.Event) *int64 {
	if e.TimerSeconds <= 0 {
		return nil
	}
	return new(tx.Now() + int64(e.TimerSeconds)*1000)
}

// ImportReply stores the Chat, Sent, Received, Body, IsCut and Session of a reply, unless it is there already.
func (tx Tx) ImportReply(reply Reply) error {
	return tx.exec(`INSERT INTO ask_replies (chat, ts, first_ts, received, body, said, files, session, request, comment, cut)
		SELECT $1, $2, $2, $3, $4, '', 'null', $5, '', 0, $6 WHERE NOT EXISTS (SELECT 1 FROM ask_replies WHERE chat = $1 AND ts = $2 AND body = $4)`,
		reply.Chat, reply.Sent, reply.Received, reply.Body, reply.Session, reply.IsCut)
}

// CutReply is the text of a reply that is stored cut.
type CutReply struct {
	// ID is 0 if there is no such reply.
	ID int64
	// Said is Body without its code or tag, if the reply is an answer or is for a desk session.
	Body, Said string
}

// CutReplyAt looks up the reply, or the version of one, with this timestamp.
func (r Reader) CutReplyAt(chat string, sent int64) (CutReply, error) {
	return first(r, func(c *CutReply) []any { return []any{&c.ID, &c.Body, &c.Said} },
		`SELECT id, body, said FROM ask_replies WHERE chat = $1 AND ts = $2 AND cut`, chat, sent)
}

// SaveWholeReply gives a reply that was cut its whole text.
func (tx Tx) SaveWholeReply(whole CutReply) error {
	return tx.exec(`UPDATE ask_replies SET body = $2, said = $3, cut = 0 WHERE id = $1`, whole.ID, whole.Body, whole.Said)
}

// DeleteReply removes every version of a reply.
func (tx Tx) DeleteReply(chat string, firstSent int64) error {
	return tx.erase(`DELETE FROM ask_replies WHERE chat = $1 AND ts >= $2 AND first_ts = $2`, chat, firstSent)
}

// MatchedReply is how an earlier reply was matched, which its edits and its deletion follow.
type MatchedReply struct {
	// FirstSent is the timestamp of its first version. It is 0 if there is no such reply.
	FirstSent        int64
	Request, Session string
	UnknownTag       bool
}

// MatchedReply looks up the reply, or the version of one, with this timestamp.
func (r Reader) MatchedReply(chat string, sent int64) (MatchedReply, error) {
	fields := func(m *MatchedReply) []any { return []any{&m.FirstSent, &m.Request, &m.Session, &m.UnknownTag} }
	return first(r, fields, `SELECT first_ts, request, session, unknown_tag FROM ask_replies WHERE chat = $1 AND ts = $2`, chat, sent)
}

// SessionOfReply returns the session that the reply with this timestamp belongs to, unless that is only an unknown tag.
func (r Reader) SessionOfReply(chat string, sent int64) (string, error) {
	return value[string](r, `SELECT session FROM ask_replies WHERE chat = $1 AND ts = $2 AND NOT unknown_tag`, chat, sent)
}

// Answer is a reply that answered a question in the person's own words, or that gave the reason for a no.
type Answer struct {
	ReplyID int64
	Text    string
	IsCut   bool
}

func answerFields(a *Answer) []any { return []any{&a.ReplyID, &a.Text, &a.IsCut} }

// Answer returns the latest version of the reply that answered a question. See [Visibility] for goneBy.
func (r Reader) Answer(question match.Request, goneBy int64) (Answer, error) {
	return first(r, answerFields,
		`SELECT id, said, cut FROM ask_replies WHERE request = $1 AND first_ts = $2 AND NOT comment
		AND coalesce(gone_at > $3, 1) ORDER BY id DESC LIMIT 1`, question.ID, question.SettledBy, goneBy)
}

// DeclineReason returns the reply that declined a request, if that said more than no.
func (r Reader) DeclineReason(requestID string, goneBy int64) (Answer, error) {
	return first(r, answerFields, `SELECT y.id, body, cut FROM ask_replies y JOIN ask_requests r ON r.id = y.request
		WHERE r.id = $1 AND status = 'declined' AND comment AND first_ts = settled_by AND coalesce(gone_at > $2, 1)
		ORDER BY y.id DESC LIMIT 1`, requestID, goneBy)
}

// CountComments counts a request's comments whose ID is above after.
func (r Reader) CountComments(requestID string, after, goneBy int64) (int, error) {
	return value[int](r, `SELECT count(*) FROM ask_replies WHERE request = $1 AND comment AND id > $2 AND coalesce(gone_at > $3, 1)`,
		requestID, after, goneBy)
}

// LastReplyID returns the ID of the latest reply to a request.
func (r Reader) LastReplyID(requestID string) (int64, error) {
	return value[int64](r, `SELECT coalesce(max(id), 0) FROM ask_replies WHERE request = $1`, requestID)
}
