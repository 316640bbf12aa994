package hub

// The owner sees how far each of their messages has got with each agent. A receipt is the event that says this has changed.

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// receiptsPause gathers what agents fetch in a burst into one write.
const receiptsPause = 100 * time.Millisecond

// receipts holds the messages whose inbox rows have changed, until their events
// are written. That happens apart from the agent's call, so as not to slow it.
type receipts struct {
	mu      sync.Mutex
	unsaved map[string]map[int64]bool // seqs by owner
	added   chan struct{}
}

// add queues receipts for the messages at seqs. Call it inside the transaction that
// changes them: the receipts then wait for its lock, and so follow its commit.
func (r *receipts) add(ownerID string, seqs ...int64) {
	if len(seqs) == 0 {
		return
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.unsaved == nil {
		r.unsaved = map[string]map[int64]bool{}
	}
	if r.unsaved[ownerID] == nil {
		r.unsaved[ownerID] = map[int64]bool{}
	}
	for _, seq := range seqs {
		r.unsaved[ownerID][seq] = true
	}
	loop.Nudge(r.added)
}

func (r *receipts) take() map[string]map[int64]bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	taken := r.unsaved
	r.unsaved = nil
	return taken
}

// saveReceiptsSoon saves receipts shortly after they are added, until ctx ends, and once more then.
func (h *Hub) saveReceiptsSoon(ctx context.Context) {
	for ctx.Err() == nil {
		select {
		case <-h.receipts.added:
			time.Sleep(receiptsPause)
		case <-ctx.Done():
		}
		h.saveReceipts(context.WithoutCancel(ctx))
	}
}

func (h *Hub) saveReceipts(ctx context.Context) {
	for ownerID, seqs := range h.receipts.take() {
		// This waits for the disk. If a power cut lost events that a stream had
		// passed, the stream would skip the new events that take their numbers.
		err := h.store.Update(ctx, ownerID, func(tx *store.Tx) error {
			for _, seq := range slices.Sorted(maps.Keys(seqs)) {
				if err := tx.AddReceipt(ctx, seq); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			h.log.Warn("could not announce what agents have fetched", "error", err)
		}
	}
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
