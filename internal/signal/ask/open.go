package ask

import (
	"context"
	"crypto/rand"
	"errors"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

const (
	// MaxPending is the most requests that can be pending on an account.
	MaxPending = 200
	// idLength is the number of random characters in a request's id.
	idLength = 16
)

// ErrTooManyPending refuses a request beyond [MaxPending].
var ErrTooManyPending = fault.New(fault.RateLimited, "%d requests are pending, which is the limit. Wait for answers, or cancel some.", MaxPending)

// Open stores a request and sends it. If no send was confirmed but one may have arrived, it returns the
// pending request beside the fault, and the receiver goes on trying. The request comes without comments.
func (s *Service) Open(ctx context.Context, draft Draft) (Request, error) {
	return s.open(ctx, draft, func(store.Tx) (earlierRequest, error) { return earlierRequest{}, nil })
}

// earlierRequest is a stored request that is used in place of a new one. The zero value is none.
type earlierRequest struct {
	match.Request
	// resend says that its message is sent again, as a possible repeat.
	resend bool
}

// open is [Service.Open], but first calls findEarlier, in the commit that would store the new request.
func (s *Service) open(ctx context.Context, draft Draft, findEarlier func(store.Tx) (earlierRequest, error)) (Request, error) {
	draft, err := draft.normalized()
	if err != nil {
		return Request{}, err
	}
	draft.To, err = s.admit(ctx, draft.To, draft.Texts()...)
	if err != nil {
		return Request{}, err
	}

	var id string
	var outgoing *post
	err = s.update(ctx, func(tx store.Tx) error {
		earlier, err := findEarlier(tx)
		if err != nil {
			return err
		}
		id, outgoing, err = s.prepareSend(tx, draft, earlier)
		return err
	})
	if err != nil {
		return Request{}, err
	}
	if outgoing == nil {
		return s.read(ctx, id, noComments)
	}
	return s.sendRequest(ctx, *outgoing)
}

// prepareSend stores a request, unless there is an earlier one, and then the post that carries it.
// outgoing is nil if nothing is to be sent.
func (s *Service) prepareSend(tx store.Tx, draft Draft, earlier earlierRequest) (id string, outgoing *post, err error) {
	if earlier.Exists() && !earlier.resend {
		return earlier.ID, nil, nil
	}
	stored := earlier.Request
	if !stored.Exists() {
		stored, err = s.insertRequest(tx, draft)
		if err != nil {
			return "", nil, err
		}
	}
	message := compose(draft, stored.Code)
	if earlier.resend {
		message = asRepeat(message)
	}
	outgoing = &post{to: draft.To, session: draft.Session, request: stored.ID, text: message, from: draft.hubLocation, caller: s.caller}
	if err := outgoing.insert(tx); err != nil {
		return "", nil, err
	}
	if draft.Origin == FromHub {
		return stored.ID, outgoing, nil // The bridge does its own repeating.
	}
	return stored.ID, outgoing, outgoing.queueUntil(tx, stored.ExpiresAt)
}

func (s *Service) insertRequest(tx store.Tx, draft Draft) (match.Request, error) {
	pending, err := tx.CountPending()
	if err != nil {
		return match.Request{}, err
	}
	if pending >= MaxPending {
		return match.Request{}, ErrTooManyPending
	}
	if err := draft.Spend.run(tx); err != nil {
		return match.Request{}, err
	}
	chat, err := tx.ChatID(draft.To.Chat)
	if err != nil {
		return match.Request{}, err
	}
	created := match.Request{
		ID:   "req_" + strings.ToLower(rand.Text()[:idLength]),
		Chat: chat, ToOwner: draft.To.Owner, Session: draft.Session, Asker: s.caller.ID,
		Kind: draft.Kind, Options: draft.Options, Origin: draft.Origin, Ref: draft.Ref,
		Choices: draft.Choices, MustChoose: draft.MustChoose, TakesCommands: draft.TakesCommands,
		OpenedAt: tx.Now(), ExpiresAt: tx.Now() + draft.Expiry.Milliseconds(),
	}
	// This goes round again only if the code has been used before.
	for {
		created.Code = newCode()
		inserted, err := tx.InsertRequest(created)
		if err != nil {
			return match.Request{}, err
		}
		if inserted {
			return created, nil
		}
	}
}

// sendRequest sends a stored post, and returns the request that it carries.
func (s *Service) sendRequest(ctx context.Context, outgoing post) (Request, error) {
	send := s.deliver
	if !outgoing.isQueued() {
		send = s.sendOnce
	}
	receipt, sendErr := send(ctx, outgoing)

	// What became of the send is recorded and returned even if the caller has stopped waiting.
	ctx = context.WithoutCancel(ctx)
	if surelyNotSent(sendErr) {
		deleteErr := s.update(ctx, func(tx store.Tx) error { return tx.DeleteUnsentRequest(outgoing.request) })
		return Request{}, errors.Join(sendErr, deleteErr)
	}
	opened, err := s.read(ctx, outgoing.request, noComments)
	if err != nil {
		return Request{}, err
	}
	opened.Receipt = receipt
	return opened, sendErr
}
