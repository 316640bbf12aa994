package ask

// This file sends to the owner on behalf of a hub, for package relay.
// Each method tries once, since the bridge does its own repeating.

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// HubMessage is a hub's message on its way to the owner.
type HubMessage struct {
	// From is where a quote of the message leads back to.
	From   store.HubLocation
	Text   string
	Styles []signalcli.TextStyle
	// Files travel in the request, unless Paths says where the daemon finds copies of them.
	Files []signalcli.Upload
	Paths []string
	// Repeat says that an earlier copy may have arrived.
	Repeat bool
}

// SendForHub sends a message as it is. The caller has checked its text.
func (s *Service) SendForHub(ctx context.Context, message HubMessage) error {
	owner, err := s.Recipient(ctx, "")
	if err != nil {
		return err
	}
	outgoing := post{to: owner, text: message.Text, styles: message.Styles, files: message.Files, paths: message.Paths, from: message.From}
	if message.Repeat {
		outgoing.text = asRepeat(outgoing.text)
	}
	_, err = s.insertAndSend(ctx, outgoing)
	return err
}

// OpenForHub opens the hub's request whose id is draft.Ref. If that is
// here already, it is sent again under the same code, unless it is settled.
func (s *Service) OpenForHub(ctx context.Context, from store.HubLocation, draft Draft) error {
	draft.Origin, draft.hubLocation = FromHub, from
	_, err := s.open(ctx, draft, func(tx store.Tx) (earlierRequest, error) {
		earlier, err := tx.HubRequest(draft.Ref)
		return earlierRequest{Request: earlier, resend: earlier.Status == request.Pending}, err
	})
	return err
}

// ShowTyping starts or stops the typing sign in the owner's chat. It sends
// nothing in Note to Self, since Signal's app drops a sign from its own account.
func (s *Service) ShowTyping(ctx context.Context, typing bool) error {
	owner, err := s.Recipient(ctx, "")
	if err != nil {
		return err
	}
	if owner.Self {
		return nil
	}
	return s.sender.SendTyping(ctx, s.sendAddress(owner), typing)
}
