package ask

// This file serves held writes: writes on Signal that wait for the owner's approval. Such an approval is for
// one session and one write, which a digest identifies. It is used once, and stays revocable until then.

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Hold returns the session's request for the write with this digest. If there is none, it asks the owner to permit
// the write that description shows. A spent or lapsed approval, and a no that has been read, count as none.
func (s *Service) Hold(ctx context.Context, session, digest, description string) (Request, error) {
	draft := Draft{Spec: request.Spec{Kind: request.Approval, Subject: description}, Session: session, Origin: FromHeldWrite, Ref: digest}
	return s.open(ctx, draft, func(tx store.Tx) (earlierRequest, error) {
		return findHeld(tx, strings.TrimSpace(session), digest)
	})
}

func findHeld(tx store.Tx, session, digest string) (earlierRequest, error) {
	held, err := tx.HeldWriteRequest(session, digest)
	if err != nil {
		return earlierRequest{}, err
	}
	if held.Lapsed(tx.Now()) {
		return earlierRequest{}, nil
	}
	return earlierRequest{Request: held}, nil
}

// Spend uses up a held write's approval. It runs in the commit that journals the write, which its error stops.
type Spend func(mirror.Tx) error

// run does nothing for a message that needed no approval.
func (spend Spend) run(tx store.Tx) error {
	if spend == nil {
		return nil
	}
	return spend(tx.Mirror)
}

var errNoApproval = fault.New(fault.Stale, "Nothing was sent, because the owner's approval was taken back, used already, or not used within 15 minutes. "+
	"Repeat the call to see where it stands.")

// SpendApproval returns the [Spend] for a request from [Service.Hold]. That fails with
// a fault unless the approval is this session's, is for this digest, and still stands.
func SpendApproval(id, session, digest string) Spend {
	return func(journalling mirror.Tx) error {
		tx := store.Join(journalling)
		held, err := tx.Request(id)
		if err != nil {
			return err
		}
		if held.Origin != FromHeldWrite || held.Session != strings.TrimSpace(session) || held.Ref != digest {
			return errNoApproval
		}
		held, err = asShown(tx.Reader, held)
		if err != nil {
			return err
		}
		if !held.Revocable() || held.Lapsed(tx.Now()) {
			return errNoApproval
		}
		return tx.MarkFinal(held.ID)
	}
}
