package ask

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// seenForHub is the kind, in ask_seen, of a message that the owner wrote to a hub.
const seenForHub = "for hub"

// speaker is who had last written in a chat at some time.
type speaker struct {
	// session is the last agent without a hub to have written, if any had.
	session string
	// hub says that the owner and a hub's agents have talked since.
	hub bool
	// overtakenBy is the session that wrote last, if that was after the time.
	overtakenBy string
}

// lastSpeaker finds who the owner was talking with when they wrote a message.
func lastSpeaker(tx mirror.Tx, chat string, state chatState, written int64) (speaker, error) {
	type localPost struct {
		session string
		began   int64
	}
	fields := func(p *localPost) []any { return []any{&p.session, &p.began} }
	const localPosts = `SELECT session, began FROM ask_posts p WHERE +chat = $1 AND session <> ''
		AND NOT EXISTS (SELECT 1 FROM ask_crossings WHERE post = p.id)`
	const latest = ` ORDER BY began DESC, id DESC LIMIT 1`

	before, err := first(tx.Context(), tx, fields, localPosts+` AND began <= $2`+latest, chat, written)
	if err != nil {
		return speaker{}, err
	}
	after, err := first(tx.Context(), tx, fields, localPosts+` AND began > $2`+latest, chat, written)
	if err != nil {
		return speaker{}, err
	}
	last := speaker{session: before.session, overtakenBy: after.session}
	if before.session == "" && after.session == "" {
		last.session = state.session // Retention has removed its posts.
	}
	last.hub, err = value[bool](tx.Context(), tx, `SELECT EXISTS (SELECT 1 FROM ask_crossings WHERE at BETWEEN $2 AND $3)
		OR EXISTS (SELECT 1 FROM ask_seen WHERE +chat = $1 AND kind = $4 AND at BETWEEN $2 AND $3)`, chat, before.began, written, seenForHub)
	return last, err
}

// quotedSession is the session that a quote leads to when it is of no message that this wigwag sent.
// That is the session of an earlier reply, or the one that signed a message which we have no record of.
func quotedSession(tx mirror.Tx, h heard) (string, error) {
	if h.Quote == nil {
		return "", nil
	}
	session, err := value[string](tx.Context(), tx, `SELECT session FROM ask_replies WHERE chat = $1 AND ts = $2 AND NOT unknown_tag`, h.Chat, h.Quote.ID.Sent)
	if err != nil {
		return "", err
	}
	if session != "" || h.Quote.ID.Author != tx.Self() {
		return session, nil
	}
	signature := signatureForm().FindStringSubmatch(h.Quote.Text)
	if signature == nil {
		return "", nil
	}
	return strings.TrimSpace(signature[1]), nil
}

// isUnaddressed reports whether nothing in a message says which agent it is for.
func (s scene) isUnaddressed(r ruling) bool {
	return r.request.id == "" && s.aimedSession == "" && s.tagged == ""
}

// keepFromLocalAgents hides a reply that the owner wrote to a hub, and remembers it for its edits and quotes.
func keepFromLocalAgents(tx mirror.Tx, h heard, u utterance, s scene, last speaker, r *ruling) error {
	if r.show && s.isUnaddressed(*r) {
		forHub, err := isForHub(tx, h, u, s, last)
		if err != nil {
			return err
		}
		if !forHub {
			return nil
		}
		r.show, r.forHub = false, true
	}
	if !r.forHub {
		return nil
	}
	return tx.Exec(`INSERT INTO ask_seen VALUES ($1, $2, $3, 0, $4) ON CONFLICT DO NOTHING`, h.Chat, u.sent, seenForHub, u.written)
}

// isForHub is for a message that names no agent on this machine.
func isForHub(tx mirror.Tx, h heard, u utterance, s scene, last speaker) (bool, error) {
	quoted, _ := pointedAt(h.Arrival)
	followsHub, err := value[bool](tx.Context(), tx, `SELECT
		EXISTS (SELECT 1 FROM ask_seen WHERE chat = $1 AND ts IN ($2, $3) AND kind IN ($4, 'crossed'))
		OR EXISTS (SELECT 1 FROM ask_posts p JOIN ask_crossings ON post = p.id WHERE chat = $1 AND ts = $3 AND ts <> 0)`,
		h.Chat, u.first, quoted.Sent, seenForHub)
	if err != nil {
		return false, err
	}
	if followsHub {
		return true, nil
	}
	hubListens, err := bridged(tx, s)
	if err != nil {
		return false, err
	}
	sign, _ := Address(u.text)
	return hubListens && (sign != "" || last.hub), nil
}

// warnOfOvertaking tells the owner that a late message did not go to the agent above it on their screen.
func (r *ruling) warnOfOvertaking(u utterance, s scene, last speaker) {
	waited := u.form == message && u.written < u.at
	missed := last.overtakenBy != "" && last.overtakenBy != r.session
	if !waited || !missed {
		return
	}
	if !r.show || !s.owner || !s.isUnaddressed(*r) {
		return
	}
	// Late messages come several at a time, and one line is enough.
	set := "before " + last.overtakenBy
	if r.tell == (notice{}) && set != s.listed {
		r.listed = set
		r.tell = say("That seems to have been written before [%s] wrote, so it is not a reply to them. If it is, send it again as a reply to their message.", last.overtakenBy)
	}
}
