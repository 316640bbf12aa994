package ask

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// AnsweredAtDesk follows a request's name, in the notice that the owner has answered the host's own dialog.
const AnsweredAtDesk = "was answered at the desk, and needs no answer here"

// Cancel withdraws a pending request, or an approval that its asker has not read or spent.
// It returns any other request as it is. The request comes without comments.
func (s *Service) Cancel(ctx context.Context, id string) (Request, error) {
	return s.Withdraw(ctx, id, request.NotNeeded)
}

// Withdraw is [Service.Cancel] with the cause that the owner is told.
func (s *Service) Withdraw(ctx context.Context, id string, why request.Withdrawal) (Request, error) {
	whatHappened := why.Explain("was cancelled, and needs no answer.")
	if why == request.AnsweredAtDesk {
		whatHappened = AnsweredAtDesk + "."
	}
	err := s.update(ctx, func(tx store.Tx) error {
		stored, err := s.find(tx.Reader, id)
		if err != nil {
			return err
		}
		if stored.Status != request.Pending && !stored.Revocable() {
			return nil
		}
		return closeRequest(tx, stored, request.Cancelled, whatHappened)
	})
	if err != nil {
		return Request{}, err
	}
	return s.read(ctx, id, noComments)
}

// closeRequest ends a request without a reply, and tells the owner. whatHappened is all of that notice after the request's name.
func closeRequest(tx store.Tx, stored match.Request, status request.Status, whatHappened string) error {
	if stored.IsUnconfirmed() {
		whatHappened += " It may never have reached you, since its sending failed."
	}
	stored.Status, stored.SettledAt = status, tx.Now()
	if err := tx.SaveState(stored); err != nil {
		return err
	}
	if !stored.ToOwner {
		return nil // Nobody else ever gets an automatic message.
	}
	if stored.Origin == FromHub {
		return nil // The owner is told when the hub concludes it.
	}
	return tx.QueueNotice(stored.Chat, match.Noticef("%s %s", stored.Name(), whatHappened))
}
