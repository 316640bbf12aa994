package ask

// This file looks up what the matcher has to know about an arrival and its chat. target.go finds what the arrival points at.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

const (
	// phoneDevice is the id that Signal gives to an account's primary device.
	phoneDevice = 1
	// otherWigwagAsksFor is how long another wigwag's request may be pending, for all we know.
	otherWigwagAsksFor = request.DefaultExpiry
)

// inputOf fills in the parts of an input that the arrival itself gives.
func (s *Settler) inputOf(arrival store.Arrival) match.Input {
	input := match.Input{
		Kind:           match.Message,
		Text:           arrival.Content.Text,
		IsCut:          arrival.Content.IsTextCut(),
		Extra:          arrival.Extra().Name,
		HasFiles:       len(arrival.Attachments()) > 0 || arrival.ViewOnce,
		MayApprove:     arrival.Device == phoneDevice || slices.Contains(s.options.ApproveDevices, arrival.Device),
		Sent:           arrival.Sent,
		FirstSent:      arrival.Sent,
		Arrived:        arrival.At,
		ServerReceived: min(cmp.Or(arrival.ServerReceived, arrival.At), arrival.At),
	}
	switch {
	case arrival.Kind == mirror.Edited:
		input.Kind, input.FirstSent = match.Edit, arrival.Target.Sent
	case arrival.Kind == mirror.Deleted:
		input.Kind, input.FirstSent, input.Text = match.Deletion, arrival.Target.Sent, ""
	case arrival.Kind == mirror.Reacted && arrival.Emoji == "":
		input.Kind, input.Text = match.ReactionRemoval, arrival.Removed
	case arrival.Kind == mirror.Reacted:
		input.Kind, input.Text = match.Reaction, arrival.Emoji
	case arrival.ViewOnce:
		input.Text, input.IsCut = "", false
	}
	return input
}

// storedChat returns a chat's row. It also recognises the owner's chat before any agent has written in it.
func (s *Settler) storedChat(tx store.Tx, id string) (store.Chat, error) {
	chat, err := tx.Chat(id)
	if err != nil {
		return store.Chat{}, err
	}
	if chat.IsOwners {
		return chat, nil
	}
	ownersChat, err := tx.ChatID(s.options.owner())
	if err != nil {
		return store.Chat{}, err
	}
	chat.IsOwners = id == ownersChat
	return chat, nil
}

// chatForMatching fills in the parts of a chat that its row gives. [Incoming.findContext] does the rest.
func (s *Settler) chatForMatching(tx store.Tx, id string) (match.Chat, error) {
	stored, err := s.storedChat(tx, id)
	if err != nil {
		return match.Chat{}, err
	}
	noteToSelf := id == tx.Mirror.Self()
	askedAt := stored.OtherWigwagAskedAt
	return match.Chat{
		IsOwners:        stored.IsOwners,
		NoteToSelf:      noteToSelf,
		Shared:          noteToSelf || !s.options.Dedicated,
		OtherWigwagAsks: askedAt != 0 && tx.Now() < askedAt+otherWigwagAsksFor.Milliseconds(),
		LatestRequest:   stored.LatestRequest,
		LastSession:     stored.LastSession,
		Hinted:          stored.Hinted,
		Listed:          stored.Listed,
	}, nil
}

// findWhenWritten sets Input.Written, and stores what the arrival shows of its device's clock.
func (in *Incoming) findWhenWritten(tx store.Tx) error {
	arrival := in.Arrival
	clock, err := tx.DeviceClock(arrival.Chat, arrival.Device)
	if err != nil {
		return err
	}
	in.Input.Written = clock.Observe(arrival.Sent, arrival.At)
	return tx.SaveDeviceClock(arrival.Chat, arrival.Device, clock)
}

// findContext completes Input and Chat. Following an original comes first, since it may change the input's kind and text.
func (in *Incoming) findContext(tx store.Tx) error {
	for _, step := range []func(store.Tx) error{
		in.followOriginal, in.findOpenRequests, in.findCode, in.findTag, in.checkLatestRequest, in.findQuotedSession, in.findLastSession,
	} {
		if err := step(tx); err != nil {
			return err
		}
	}
	return nil
}

func (in *Incoming) findOpenRequests(tx store.Tx) (err error) {
	in.Chat.Open, err = tx.OpenRequests(in.Arrival.Chat)
	return err
}

// findCode finds the codes in the text, and the request that a single code names.
func (in *Incoming) findCode(tx store.Tx) (err error) {
	mentions := &in.Input.Mentions
	mentions.Codes = match.Codes(in.Input.Text)
	if len(mentions.Codes) != 1 {
		return nil
	}
	mentions.Request, err = tx.RequestByCode(in.Arrival.Chat, mentions.Codes[0])
	return err
}

// findTag finds the session that the text tags. A tag that names no session counts only at the start of the text.
func (in *Incoming) findTag(tx store.Tx) error {
	mentions := &in.Input.Mentions
	for _, tag := range match.Tags(in.Input.Text) {
		session, err := tx.SessionByTag(in.Arrival.Chat, tag.Name)
		if err != nil {
			return err
		}
		switch {
		case session != "" && mentions.Session != "" && session != mentions.Session:
			mentions.Session = "" // Two sessions single out neither.
			return nil
		case session != "":
			mentions.Tag, mentions.Session = tag.Typed, session
		case mentions.Tag == "" && strings.HasPrefix(strings.TrimSpace(in.Input.Text), tag.Typed):
			mentions.Tag = tag.Typed
		}
	}
	return nil
}

// checkLatestRequest clears Chat.LatestRequest if an agent has since written with
// the other Signal tools. Such a message is mirrored, but never comes as an arrival.
func (in *Incoming) checkLatestRequest(tx store.Tx) error {
	if in.Chat.LatestRequest == "" {
		return nil
	}
	sentSince, err := tx.SentSinceRequest(in.Arrival.Chat, in.Chat.LatestRequest, max(in.Input.Sent, in.Input.Written))
	if err != nil {
		return err
	}
	if sentSince {
		in.Chat.LatestRequest = ""
	}
	return nil
}

// findLastSession finds which local agent had written last when the input was written, and which has written since.
func (in *Incoming) findLastSession(tx store.Tx) error {
	before, after, err := tx.LocalPostsAround(in.Arrival.Chat, in.Input.Written)
	if err != nil {
		return err
	}
	if before.Session == "" && after.Session == "" {
		return nil // Retention may have removed the posts, so the session in the chat's row stands.
	}
	in.Chat.LastSession, in.LastLocalPostAt = before.Session, before.Began
	in.laterSession = after.Session
	return nil
}
