package ask

import (
	"cmp"
	"context"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/width"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// activeFor is how long a chat takes the words that name none.
const activeFor = 10 * time.Minute

// Words are what the owner wrote for a hub. The JSON names are stored.
type Words struct {
	// ID grows in the order in which words are kept.
	ID   int64  `json:"-"`
	Chat string `json:"chat"`
	Text string `json:"text"`
	// Sent is by the sender's clock, and At by ours.
	Sent int64 `json:"sent"`
	At   int64 `json:"at"`
	// Written is the latest that they can have been written, by our clock. Read it through [Words.writtenAt].
	Written int64 `json:"written"`
	// Quoted is where the quoted message came from. Ref is that of the request which they comment on.
	Quoted Place  `json:"quoted"`
	Ref    string `json:"ref"`
	// Trusted says that the device may approve. Private says that the chat also holds the owner's own notes.
	Trusted  bool `json:"trusted"`
	Private  bool `json:"private"`
	HasFiles bool `json:"has_files"`
	// Delayed marks a quote that had to wait for the quoted message's send, so later words may have been kept first.
	Delayed bool `json:"delayed,omitempty"`
}

// writtenAt falls back on the arrival for words that were stored without their time of writing.
func (w Words) writtenAt() int64 { return cmp.Or(w.Written, w.At) }

// Address splits text that starts with @ or # into that sign and the rest. Other text has no sign.
func Address(text string) (sign, rest string) {
	// Keyboards for right-to-left scripts put an invisible mark before the sign.
	trimmed := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) })
	trimmed = strings.TrimSpace(trimmed)
	_, size := utf8.DecodeRuneInString(trimmed)
	if sign = width.Fold.String(trimmed[:size]); sign == "@" || sign == "#" {
		return sign, trimmed[size:]
	}
	return "", text
}

func bridged(tx mirror.Tx, s scene) (bool, error) {
	return value[bool](tx.Context(), tx, `SELECT $2 FROM ask_bridge WHERE seen > $1`, tx.Now()-bridgeKept.Milliseconds(), s.owner)
}

// matchBesideHub is [match] in a chat that a hub may share, and keeps what is meant for that hub.
func matchBesideHub(tx mirror.Tx, h heard, u utterance, s scene) (r ruling, err error) {
	if on, err := bridged(tx, s); err != nil || !on {
		return match(u, s), err
	}
	words := wordsOf(h, u, s)
	if target, _ := pointedAt(h.Arrival); s.aim == atLine {
		words.Quoted, err = first(tx.Context(), tx, func(p *Place) []any { return []any{&p.Chat, &p.Message} },
			`SELECT hub_chat, hub_message FROM ask_crossings JOIN ask_posts p ON p.id = post WHERE chat = $1 AND ts = $2`, h.Chat, target.Sent)
		if err != nil {
			return r, err
		}
	}
	sign, _ := Address(u.text)
	var forHub bool
	switch {
	case words.Quoted.Chat != "":
		s.aim = atNote
		r, forHub = match(u, s), u.form == message
		r.show = false
	case sign != "" && u.form == message && s.aim != atRequest && s.aim != atNote && s.coded.id == "":
		forHub = true
	case u.form == message && quotesLostRelay(tx, h, s):
		r.tell = say("Not delivered: there is no record of the message that you quote. Write it again, starting with @agent or #group.")
	default:
		if r = match(u, s); r.request.origin == FromHub {
			words.Ref, words.Text = r.request.ref, withoutCode(u.text, r.request.code)
			// A verdict's own words go with the verdict.
			if !r.show || !r.comment || !fitForHub(words.Text) || r.request.settledBy == u.first {
				words.Text = ""
			}
			forHub = words.Text != "" || u.hasFiles
		} else {
			forHub = r.request.id == "" && s.isSmallTalk(u)
		}
	}
	if forHub {
		r.forHub = true
		return r, words.keep(tx, h)
	}
	return r, followKept(tx, h, u, &r)
}

// fitForHub keeps out a yes that approved nothing, which would look like an approval there.
func fitForHub(comment string) bool {
	return strings.TrimSpace(comment) != "" && !request.IsYes(comment)
}

// quotesLostRelay reports whether h quotes what looks like a hub's message, but whose send we have no record of.
func quotesLostRelay(tx mirror.Tx, h heard, s scene) bool {
	return s.aim == atOther && h.Quote != nil && h.Quote.ID.Author == tx.Self() && strings.HasPrefix(h.Quote.Text, "[@")
}

// isSmallTalk reports whether it is a message to a dedicated account that is about no request and for no session.
func (s scene) isSmallTalk(u utterance) bool {
	pending := s.pending(u)
	if s.aim == atLine && request.IsYes(u.text) {
		return false
	}
	if s.aimedSession != "" {
		return false // It quotes something of a local agent's, or an earlier reply to one.
	}
	return u.form == message && !s.shared && s.aim != atNote && s.aim != atRequest && s.tagged == "" && len(s.codes) == 0 &&
		(len(pending) == 0 || !looksLikeAnswer(pending, strings.TrimSpace(u.text), request.IsNo(u.text)))
}

func wordsOf(h heard, u utterance, s scene) Words {
	return Words{
		Chat: h.Chat, Text: u.text, Sent: u.sent, At: u.at, Written: u.written,
		Trusted: u.mayApprove, Private: s.shared, HasFiles: u.hasFiles, Delayed: h.awaited,
	}
}

func (w Words) keep(tx mirror.Tx, h heard) error {
	return tx.Exec(`INSERT INTO ask_words (chat, ts, words, gone_at) VALUES ($1, $2, $3, $4)`, h.Chat, w.Sent, jsonOf(w), h.goneAt(tx))
}

// keepPresence passes /away and /back on to a hub.
func keepPresence(tx mirror.Tx, h heard, u utterance, s scene) error {
	if on, err := bridged(tx, s); err != nil || !on || !u.mayApprove {
		return err
	}
	return wordsOf(h, u, s).keep(tx, h)
}

// followKept withdraws deleted words that are still here, and owns up where a change comes too late.
func followKept(tx mirror.Tx, h heard, u utterance, r *ruling) error {
	if u.form != edit && u.form != deletion {
		return nil
	}
	// A later change may name the first version or the latest, which ts follows.
	const isKept = `chat = $1 AND $2 IN (ts, words ->> 'sent')`
	err := tx.Erase(`DELETE FROM ask_words WHERE `+isKept+` AND $3`, h.Chat, u.first, u.form == deletion)
	if u.form == edit && err == nil {
		err = tx.Erase(`UPDATE ask_words SET ts = $5, words = json_set(words, '$.text', $3, '$.trusted', json(iif(words ->> 'trusted' AND $4, 'true', 'false')))
			WHERE `+isKept+` AND words ->> 'ref' = ''`, h.Chat, u.first, u.text, u.mayApprove, u.sent)
	}
	if err != nil {
		return err
	}
	crossed, err := value[bool](tx.Context(), tx, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts = $2 AND kind = 'crossed'`, h.Chat, u.first)
	if crossed && r.tell == (notice{}) {
		r.tell = say("The hub already has that message as you first wrote it. To correct it, send another.")
	}
	return err
}

// NextWords returns the oldest words that [Desk.Dispose] has not had. Their ID is 0 if there are none.
//
// The owner can quote a message before signal-cli has told us its timestamp.
// Such a quote waits for that, and all that was written after it stays behind it.
func (d *Desk) NextWords(ctx context.Context) (Words, error) {
	const query = `WITH delayed (sent) AS (
			SELECT arrival ->> 'Sent' FROM ask_waiting WHERE awaits <> 0 AND arrival ->> 'Kind' = $1
			UNION ALL
			SELECT words ->> 'sent' FROM ask_words WHERE words ->> 'delayed'
		)
		SELECT words, id FROM ask_words
		WHERE coalesce(words ->> 'sent' <= (SELECT min(sent) FROM delayed), TRUE)
		ORDER BY id LIMIT 1`
	return first(ctx, d.mirror, func(w *Words) []any { return []any{jsonColumn{w}, &w.ID} }, query, mirror.Posted)
}

// Activity is who was on Signal around the time that the owner wrote.
type Activity struct {
	// Chats are the hub's chats that were on Signal shortly before.
	Chats []string
	// Local says that an agent without a hub was, too.
	Local bool
	// SeenLocally says that the words are among the replies of an agent without a hub.
	SeenLocally bool
	// NewerPosts says that an agent posted after the words were written and before they arrived.
	NewerPosts bool
}

// Active says whom words that point at nothing can be meant for.
func (d *Desk) Active(ctx context.Context, w Words) (active Activity, err error) {
	written := w.writtenAt()
	since := written - activeFor.Milliseconds()
	active.Chats, err = all(ctx, d.mirror, func(chat *string) []any { return []any{chat} },
		`SELECT DISTINCT hub_chat FROM ask_crossings WHERE at BETWEEN $1 AND $2`, since, written)
	if err != nil {
		return Activity{}, err
	}
	const crossed = `EXISTS (SELECT 1 FROM ask_crossings WHERE post = ask_posts.id)`
	active.Local, err = value[bool](ctx, d.mirror, `SELECT 1 FROM ask_posts WHERE began BETWEEN $1 AND $2 AND chat = $3
		AND session <> '' AND NOT `+crossed+` LIMIT 1`, since, written, w.Chat)
	if err != nil {
		return Activity{}, err
	}
	active.SeenLocally, err = value[bool](ctx, d.mirror, `SELECT 1 FROM ask_replies WHERE chat = $1 AND ts = $2 AND session <> '' LIMIT 1`, w.Chat, w.Sent)
	if err != nil {
		return Activity{}, err
	}
	active.NewerPosts, err = value[bool](ctx, d.mirror, `SELECT 1 FROM ask_posts WHERE began > $1 AND began <= $2 AND chat = $3
		AND (session <> '' OR `+crossed+`) LIMIT 1`, written, w.At, w.Chat)
	return active, err
}

// Dispose is the end of w: it reached the chat to, unless that is empty, and the owner is told line, unless that is.
func (d *Desk) Dispose(ctx context.Context, w Words, to, line string) error {
	return d.mirror.Update(ctx, func(tx mirror.Tx) error {
		if err := tx.Erase(`DELETE FROM ask_words WHERE id = $1`, w.ID); err != nil {
			return err
		}
		var tell notice
		if to != "" {
			if err := (Place{Chat: to}).record(tx, nil, w.writtenAt()); err != nil {
				return err
			}
			if err := markSeen(tx, w.Chat, w.Sent, "crossed", 0); err != nil {
				return err
			}
			if w.Ref == "" { // the matcher has answered a comment
				tell = notice{emoji: "📨", target: w.Sent}
			}
		}
		if line != "" {
			tell = say("%s", line)
		}
		return tell.queue(tx, w.Chat)
	})
}
