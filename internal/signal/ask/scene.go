package ask

import (
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

var tagForm = text.LazyRegexp(`\[([^\[\]\n]{1,100})\]`)

// signatureForm is the [session] that a note or a request starts with.
var signatureForm = text.LazyRegexp(`^(?:PERMISSION |QUESTION )?\[([^\[\]\n]{1,100})\]`)

const (
	maxTags = 10
	// crowdedFor is how long another wigwag's request may be pending, for all we know.
	crowdedFor time.Duration = request.DefaultExpiry
)

// pointedAt is the message that an arrival quotes or reacts to, if any.
func pointedAt(a mirror.Arrival) (id mirror.MessageID, points bool) {
	switch {
	case a.Kind == mirror.Reacted:
		return a.Target, true
	case a.Quote != nil:
		return a.Quote.ID, true
	}
	return id, a.Content.StoryReply
}

// placeAim finds what an arrival points at. unplaced says that it is a message from this account that we know nothing of.
func (s *scene) placeAim(tx mirror.Tx, a mirror.Arrival) (unplaced bool, err error) {
	target, points := pointedAt(a)
	if !points {
		return false, nil
	}
	if s.aim = atOther; target.Author != tx.Self() {
		return false, nil
	}
	ctx := tx.Context()
	p, err := first(ctx, tx, func(p *post) []any { return []any{&p.id, &p.session, &p.request} },
		`SELECT id, session, request FROM ask_posts WHERE chat = $1 AND ts = $2 AND ts <> 0`, a.Chat, target.Sent)
	switch {
	case err != nil:
		return false, err
	case p.request != "":
		return false, s.aimAt(tx, `id = $1`, p.request)
	case p.session != "":
		s.aim, s.aimedSession = atNote, p.session
		return false, nil
	case p.id != 0:
		s.aim = atLine
		return false, nil
	}
	// A message that the mirror has is that message, whatever its text.
	known, err := value[bool](ctx, tx, `SELECT EXISTS (SELECT 1 FROM messages WHERE chat = $1 AND ts = $2 AND author = $3)
		OR EXISTS (SELECT 1 FROM edits WHERE chat = $1 AND ts = $2 AND author = $3)`, a.Chat, target.Sent, target.Author)
	if err != nil || known {
		return false, err
	}
	if a.Quote != nil && headerCode(a.Quote.Text) != "" {
		return false, s.aimAt(tx, `code = $1 AND chat = $2`, headerCode(a.Quote.Text), a.Chat)
	}
	return true, nil
}

func (s *scene) aimAt(tx mirror.Tx, where string, args ...any) error {
	r, err := newest(tx.Context(), tx, where, args...)
	if r.id != "" {
		s.aim, s.aimed = atRequest, r
	}
	return err
}

// readText finds the codes and the tag in a message.
func (s *scene) readText(tx mirror.Tx, chat, content string) (err error) {
	if s.codes = codesIn(content); len(s.codes) == 1 {
		if s.coded, err = newest(tx.Context(), tx, `code = $1 AND chat = $2`, s.codes[0], chat); err != nil {
			return err
		}
	}
	for _, tag := range tagForm().FindAllStringSubmatch(content, maxTags) {
		session, err := value[string](tx.Context(), tx, `SELECT session FROM ask_posts WHERE tag = $1 AND chat = $2 ORDER BY session = $3 DESC, id DESC LIMIT 1`,
			text.FoldName(tag[1]), chat, tag[1])
		switch {
		case err != nil:
			return err
		case session != "" && s.tagged != "" && session != s.tagged: // two sessions single out neither
			s.tagged = ""
			return nil
		case session != "":
			s.tag, s.tagged = tag[0], session
		case s.tag == "" && strings.HasPrefix(strings.TrimSpace(content), tag[0]):
			s.tag = tag[0]
		}
	}
	return nil
}

// checkLatest looks for what an agent has since sent with the other tools, which never echoes.
func (s *scene) checkLatest(tx mirror.Tx, h heard, u utterance) error {
	if s.latest == "" {
		return nil
	}
	buried, err := value[bool](tx.Context(), tx, `SELECT 1 FROM messages m WHERE chat = $1 AND author = $2 AND ts < $3 AND NOT timer_change
		AND ts > (SELECT nullif(max(ts), 0) FROM ask_posts WHERE request = $4) AND NOT EXISTS (SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = m.ts) LIMIT 1`,
		h.Chat, tx.Self(), max(u.sent, u.written), s.latest)
	if buried {
		s.latest = ""
	}
	return err
}
