package ask

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

func (c *Settler) utteranceOf(h heard) utterance {
	u := utterance{text: h.Content.Text, hasFiles: len(filesOf(h)) > 0 || h.ViewOnce, sent: h.Sent, first: h.Sent,
		received: min(cmp.Or(h.ServerReceived, h.At), h.At), at: h.At,
		mayApprove: h.Device == phoneDevice || slices.Contains(c.options.ApproveDevices, h.Device)}
	switch {
	case h.Kind == mirror.Edited:
		u.form, u.first = edit, h.Target.Sent
	case h.Kind == mirror.Deleted:
		u.form, u.first, u.text = deletion, h.Target.Sent, ""
	case h.Kind == mirror.Reacted && h.Emoji == "":
		u.form, u.text = removal, h.Removed
	case h.Kind == mirror.Reacted:
		u.form, u.text = reaction, h.Emoji
	case h.ViewOnce:
		u.text = ""
	}
	return u
}

func filesOf(h heard) []mirror.File {
	if h.ViewOnce {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(h.Content.Files), func(f mirror.File) bool { return f.Type == mirror.LongTextType })
}

// rule gives a person's arrival to the matcher, and stores what follows.
// unsure says that it may point at a request whose timestamp we never learned.
func (c *Settler) rule(tx mirror.Tx, h heard, s scene, unsure bool) (err error) {
	u := c.utteranceOf(h)
	u.written, err = whenWritten(tx, h)
	if err != nil {
		return err
	}
	if u.form == message && strings.TrimSpace(u.text) == "" && !u.hasFiles {
		if h.Content.Sticker || h.Content.Poll != nil || len(h.Content.Cards) > 0 {
			return passOver(tx, h)
		}
		return nil // as when a profile key is shared
	}
	if away, ok := request.ParsePresence(u.text); ok && u.form == message && s.owner {
		if err := keepPresence(tx, h, u, s); err != nil {
			return err
		}
		return obeyAway(tx, h, u, away)
	}
	if u.form == edit || u.form == deletion {
		if err := s.followOriginal(tx, h, &u); err != nil {
			return err
		}
	}
	if s.open, err = records(tx.Context(), tx, `status IN ('pending', 'approved') AND taken = 0 AND chat = $1`, h.Chat); err != nil {
		return err
	}
	if err := s.readText(tx, h.Chat, u.text); err != nil {
		return err
	}
	if err := s.checkLatest(tx, h, u); err != nil {
		return err
	}
	if s.aim == atOther {
		s.aimedSession, err = quotedSession(tx, h)
		if err != nil {
			return err
		}
	}
	last, err := lastSpeaker(tx, h.Chat, s.chatState, u.written)
	if err != nil {
		return err
	}
	s.session = last.session
	r, err := matchBesideHub(tx, h, u, s)
	if err != nil {
		return err
	}
	if err := keepFromLocalAgents(tx, h, u, s, last, &r); err != nil {
		return err
	}
	r.late = last.overtakenBy != "" && s.aim == atNothing && r.request.id == ""
	r.warnOfOvertaking(u, s, last)
	if unsure && s.owner && u.form == reaction {
		r.tell = say("That may be a copy whose sending was never confirmed, so the reaction settles nothing. Reply to it in words.")
	}
	if r.request.id != "" {
		if err := r.request.save(tx); err != nil {
			return err
		}
	}
	if r.show {
		if err := storeReply(tx, h, u, r); err != nil {
			return err
		}
	}
	err = tx.Exec(`UPDATE ask_chats SET latest = iif($2, '', latest), hinted = $3, listed = $4 WHERE chat = $1`,
		h.Chat, u.form == message, cmp.Or(r.hinted, s.hinted), cmp.Or(r.listed, s.listed))
	if err != nil {
		return err
	}
	return r.tell.queue(tx, h.Chat)
}

func obeyAway(tx mirror.Tx, h heard, u utterance, away bool) error {
	if err := passOver(tx, h); err != nil {
		return err
	}
	if !u.mayApprove {
		return say("Ignored: say that on your phone.").queue(tx, h.Chat)
	}
	if err := setAway(tx, away, u.at, u.sent); err != nil {
		return err
	}
	return notice{emoji: "✅", target: u.sent}.queue(tx, h.Chat)
}

// followOriginal makes an edit or deletion concern what its original did, and removes a deleted reply.
func (s *scene) followOriginal(tx mirror.Tx, h heard, u *utterance) error {
	// An original that comes later is no longer what the person means.
	if err := markSeen(tx, h.Chat, u.first, "overtaken", 0); err != nil {
		return err
	}
	type original struct {
		first            int64
		request, session string
		unknownTag       bool
	}
	o, err := first(tx.Context(), tx, func(o *original) []any { return []any{&o.first, &o.request, &o.session, &o.unknownTag} },
		`SELECT first_ts, request, session, unknown_tag FROM ask_replies WHERE chat = $1 AND ts = $2`, h.Chat, u.first)
	if err != nil {
		return err
	}
	u.first = cmp.Or(o.first, u.first)
	if u.form == edit {
		// So is an edit of a message that has been deleted, under the name of either version.
		if deleted, err := value[bool](tx.Context(), tx, `SELECT 1 FROM ask_seen WHERE chat = $1 AND ts IN ($2, $3) AND kind = 'gone'`, h.Chat, u.first, u.sent); err != nil {
			return err
		} else if deleted {
			u.form, u.text = deletion, ""
		}
	}
	if u.form == deletion {
		if err := markSeen(tx, h.Chat, u.first, "gone", 0); err != nil {
			return err
		}
		if err := tx.Erase(`DELETE FROM ask_replies WHERE chat = $1 AND ts >= $2 AND first_ts = $2`, h.Chat, u.first); err != nil {
			return err
		}
	}
	if o.first != 0 && h.Kind == mirror.Deleted {
		if err := tx.Apply(h.Event); err != nil {
			return err
		}
	}
	if o.request != "" {
		return s.aimAt(tx, `id = $1`, o.request)
	}
	if o.first != 0 && s.aim == atNothing {
		s.aim, s.aimedSession, s.aimedUnknown = atNote, o.session, o.unknownTag
	}
	// The reply may have disappeared, whereas what it settled stands.
	return s.aimAt(tx, `status IN ('approved', 'answered') AND taken = 0 AND chat = $1 AND settled_by = $2`, h.Chat, u.first)
}

// goneAt is when it disappears, or nil.
func (h heard) goneAt(tx mirror.Tx) *int64 {
	if h.TimerSeconds <= 0 {
		return nil
	}
	return new(tx.Now() + int64(h.TimerSeconds)*1000)
}

// storeReply also mirrors it, where the chat is not otherwise kept, so that its files can be fetched.
func storeReply(tx mirror.Tx, h heard, u utterance, r ruling) error {
	err := tx.Exec(`INSERT INTO ask_replies (chat, ts, first_ts, received, body, said, files, session, request, comment, gone_at, unknown_tag, late)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		h.Chat, u.sent, u.first, tx.Now(), u.text, r.said, jsonOf(filesOf(h)), r.session, r.request.id, r.comment, h.goneAt(tx), r.unknownTag, r.late)
	if err != nil {
		return err
	}
	// An agent's reading starts the timer, or nothing would on an account with no phone.
	h.ReadAt = tx.Now()
	return tx.Apply(h.Event)
}
