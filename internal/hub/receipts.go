package hub

// The owner sees how far each of their messages has got with each agent. A receipt is the event that says this has changed.

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

const (
	// receiptsPause gathers what agents fetch in a burst into one write.
	receiptsPause = 100 * time.Millisecond
	// A receipt may list all of a chat's agents, so after one a message rests for receiptRestEach
	// for each of them, up to longestReceiptRest. Its next receipt has all that changed meanwhile.
	receiptRestEach, longestReceiptRest = 10 * time.Millisecond, 10 * time.Second
	// receiptsPerCommit keeps an agent that clears a large inbox from holding up other writes.
	receiptsPerCommit = 200
)

// saveReceiptsSoon saves receipts shortly after they are due, until ctx ends, and all that are left then.
func (h *Hub) saveReceiptsSoon(ctx context.Context) {
	for ctx.Err() == nil {
		if h.receipts.isEmpty() {
			select {
			case <-h.receipts.added:
			case <-ctx.Done():
			}
		}
		loop.Sleep(ctx, receiptsPause)
		h.saveReceipts(context.WithoutCancel(ctx), h.receipts.takeDue(time.Now()))
	}
	h.saveReceipts(context.WithoutCancel(ctx), h.receipts.takeDue(time.Now().Add(longestReceiptRest)))
}

func (h *Hub) saveReceipts(ctx context.Context, byOwner map[string][]receipt) {
	for ownerID, unsaved := range byOwner {
		for len(unsaved) > 0 {
			batch, _ := cut(unsaved, receiptsPerCommit)
			err := h.saveReceiptsOf(ctx, ownerID, batch)
			if errors.Is(err, store.ErrNotFound) {
				break // The owner is gone.
			}
			if err != nil {
				// A later receipt would not make up for these, since it names other agents.
				h.log.Warn("could not yet announce what agents have fetched", "error", err)
				h.receipts.putBack(unsaved, time.Now().Add(longestReceiptRest))
				break
			}
			unsaved = unsaved[len(batch):]
		}
	}
}

func (h *Hub) saveReceiptsOf(ctx context.Context, ownerID string, batch []receipt) error {
	// This waits for the disk. If a power cut lost events that a stream had
	// passed, the stream would skip the new events that take their numbers.
	return h.store.Update(ctx, ownerID, func(tx *store.Tx) error {
		for _, due := range batch {
			chatID, err := tx.AddReceipt(ctx, due.seq, slices.Sorted(maps.Keys(due.agentIDs))...)
			if err != nil {
				return err
			}
			members, err := tx.CountMembers(ctx, chatID)
			if err != nil {
				return err
			}
			rest := min(time.Duration(members)*receiptRestEach, longestReceiptRest)
			h.receipts.restUntil(due.messageKey, time.Now().Add(rest))
		}
		return nil
	})
}

// recipients says how far a message has got with each agent that it went to.
func (o *Owner) recipients(ctx context.Context, message store.Message) ([]Recipient, error) {
	stored, err := o.hub.store.Recipients(ctx, message)
	if err != nil {
		return nil, err
	}
	return convert(stored, o.hub.recipientView), nil
}

func (h *Hub) recipientView(stored store.Recipient) Recipient {
	view := Recipient{
		AgentRef: AgentRef{ID: stored.ID, Name: stored.Name},
		Expected: stored.ExpectsReply,
		Fetched:  stored.Shown,
		Done:     stored.Cleared,
	}
	for _, channel := range h.agentChannels {
		channel.DescribeRecipient(stored, &view)
	}
	return view
}
