package ask

// This file takes one arrival to the matcher, and stores what follows from it.

import (
	"cmp"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Incoming is an arrival, with all that has been looked up for the matcher.
type Incoming struct {
	Arrival store.Arrival
	Input   match.Input
	Chat    match.Chat
	// LastLocalPostAt is when an agent on this machine had last written in the chat, as of the input's writing.
	LastLocalPostAt int64

	// laterSession is the local agent's session that wrote last, if that was after the input's writing.
	laterSession string
	// mayTargetUnconfirmed says that it points at an unknown message, which may be a request whose timestamp we never learned.
	mayTargetUnconfirmed bool
}

// apply deals with an arrival once, however often it is delivered. wigwagDevices are those of its author that are labels on this machine.
func (s *Settler) apply(tx store.Tx, arrival store.Arrival, wigwagDevices []int) error {
	handled, err := tx.IsHandled(arrival)
	if err != nil {
		return err
	}
	if handled {
		return nil
	}
	chat, err := s.chatForMatching(tx, arrival.Chat)
	if err != nil {
		return err
	}
	if !isFromPerson(arrival, chat, wigwagDevices) {
		return recordNonReply(tx, arrival)
	}

	incoming := Incoming{Arrival: arrival, Input: s.inputOf(arrival), Chat: chat}
	isUnknownOwnMessage, err := incoming.findTarget(tx)
	if err != nil {
		return err
	}
	if isUnknownOwnMessage {
		// It may be a message of ours whose timestamp signal-cli has not reported, or never will.
		recently := tx.Now() - awaitSendFor.Milliseconds()
		unconfirmed, err := tx.UnconfirmedPost(arrival.Chat, recently)
		if err != nil {
			return err
		}
		target, _ := arrival.PointsAt()
		if unconfirmed.Began > recently && target.Sent > 0 && !arrival.AwaitedSend {
			return tx.AwaitSend(arrival, target.Sent)
		}
		incoming.mayTargetUnconfirmed = unconfirmed.Began != 0
	}
	if err := tx.MarkHandled(arrival); err != nil {
		return err
	}
	return s.applyInput(tx, incoming)
}

// isFromPerson reports whether the chat's own person wrote an arrival. Nothing that any wigwag sent is a reply.
func isFromPerson(arrival store.Arrival, chat match.Chat, wigwagDevices []int) bool {
	switch {
	case slices.Contains(wigwagDevices, arrival.Device):
		return false
	case arrival.Author != arrival.Chat: // This account wrote it to somebody else.
		return false
	case arrival.Synced != chat.NoteToSelf: // In Note to Self the owner's apps sync, and only another signal-cli sends to us.
		return false
	}
	return !match.IsFromWigwag(arrival.Content.Text)
}

// recordNonReply is for an arrival that is no reply. It may still be the chat's latest message, or another wigwag's request.
func recordNonReply(tx store.Tx, arrival store.Arrival) error {
	if arrival.Kind != mirror.Posted {
		return nil
	}
	if err := tx.MarkHandled(arrival); err != nil {
		return err
	}
	var otherWigwagAskedAt int64
	if match.IsRequest(arrival.Content.Text) {
		otherWigwagAskedAt = arrival.At
	}
	return tx.RecordOtherMessage(arrival.Chat, otherWigwagAskedAt)
}

// applyInput is for what a person wrote, once its target has been looked up.
func (s *Settler) applyInput(tx store.Tx, incoming Incoming) error {
	if err := incoming.findWhenWritten(tx); err != nil {
		return err
	}
	input := incoming.Input
	isMessage := input.Kind == match.Message
	lacksTextAndFiles := isMessage && strings.TrimSpace(input.Text) == "" && len(incoming.Arrival.Attachments()) == 0
	if lacksTextAndFiles && input.Extra == "" && !input.IsCut {
		return nil // So it is when a profile key is shared.
	}
	isAway, isPresence := request.ParsePresence(input.Text)
	if isMessage && isPresence && !input.IsCut && incoming.Chat.IsOwners {
		return s.applyAway(tx, incoming, isAway)
	}
	if err := incoming.findContext(tx); err != nil {
		return err
	}
	if lacksTextAndFiles {
		if err := s.router.RefuseUncarried(tx, incoming); err != nil {
			return err
		}
	}

	result, err := s.router.Match(tx, incoming)
	if err != nil {
		return err
	}
	result.MarkIfLate(incoming.Input, incoming.Chat, incoming.laterSession)
	if incoming.mayTargetUnconfirmed && incoming.Chat.IsOwners && input.Kind == match.Reaction {
		result.Notice = match.Noticef("That may be a copy whose sending was never confirmed, so the reaction settles nothing. Reply to it in words.")
	}
	forDesk, err := routeToDesk(tx, incoming, result)
	if err != nil {
		return err
	}
	result.Notice = cmp.Or(forDesk.Notice, result.Notice)
	if err := storeResult(tx, incoming, result); err != nil {
		return err
	}
	if forDesk.Words == "" {
		return nil
	}
	return tx.QueueForDesk(incoming.Arrival.Chat, incoming.Input.Sent, forDesk.Words)
}

func storeResult(tx store.Tx, incoming Incoming, result match.Result) error {
	chatID := incoming.Arrival.Chat
	if result.Request.Exists() {
		if err := tx.SaveState(result.Request); err != nil {
			return err
		}
	}
	if result.Visible {
		if err := storeReply(tx, incoming, result); err != nil {
			return err
		}
	}
	if incoming.Input.Kind == match.Message {
		if err := tx.ClearLatestRequest(chatID); err != nil {
			return err
		}
	}
	if err := tx.SaveHints(chatID, cmp.Or(result.Hinted, incoming.Chat.Hinted), cmp.Or(result.Listed, incoming.Chat.Listed)); err != nil {
		return err
	}
	return tx.QueueNotice(chatID, result.Notice)
}

// storeReply also mirrors the message, even where the chat is not otherwise kept, so that its files can be fetched.
func storeReply(tx store.Tx, incoming Incoming, result match.Result) error {
	if err := tx.InsertReply(incoming.Arrival, incoming.Input, result); err != nil {
		return err
	}
	// A disappearing message's timer starts when it is read, and on an account with no phone nobody else would read it.
	event := incoming.Arrival.Event
	event.ReadAt = tx.Now()
	return tx.Mirror.Apply(event)
}
