package ask

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/match"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
)

// Cancel withdraws a pending request, or an approval that its asker has not read or spent.
// It returns any other request as it is. The request comes without comments.
func (s *Service) Cancel(ctx context.Context, id string) (Request, error) {
	err := s.update(ctx, func(tx store.Tx) error {
		stored, err := s.find(tx.Reader, id)
		if err != nil {
			return err
		}
		if stored.Status != request.Pending && !stored.Revocable() {
			return nil
		}
		return closeRequest(tx, stored, request.Cancelled, "was cancelled, and needs no answer")
	})
	if err != nil {
		return Request{}, err
	}
	return s.read(ctx, id, noComments)
}

// closeRequest ends a request without a reply, and tells the owner. whatHappened follows the request's name in that notice.
func closeRequest(tx store.Tx, stored match.Request, status request.Status, whatHappened string) error {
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
	return tx.QueueNotice(stored.Chat, match.Noticef("%s %s.", stored.Name(), whatHappened))
}
