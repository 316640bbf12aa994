package hub

import (
	"cmp"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// messageKey names a message among those of all owners.
type messageKey struct {
	ownerID string
	seq     int64
}

// A receipt has the agents whose inbox rows for a message have changed.
type receipt struct {
	messageKey
	agentIDs map[string]bool
}

// receiptQueue holds receipts until their events are written. That happens apart
// from the agent's call, so as not to slow it. Its times are by the real clock.
type receiptQueue struct {
	mu      sync.Mutex
	unsaved map[messageKey]receipt
	// resting has the time before which a message gets no further receipt.
	resting map[messageKey]time.Time
	added   chan struct{}
}

func newReceiptQueue() *receiptQueue {
	return &receiptQueue{unsaved: map[messageKey]receipt{}, resting: map[messageKey]time.Time{}, added: make(chan struct{}, 1)}
}

// add queues the agent's receipts for the messages at seqs. Call it inside the transaction
// that changes them: the receipts then wait for its lock, and so follow its commit.
func (q *receiptQueue) add(agent store.KeyHolder, seqs ...int64) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, seq := range seqs {
		q.receiptFor(messageKey{ownerID: agent.OwnerID, seq: seq}).agentIDs[agent.ID] = true
		loop.Nudge(q.added)
	}
}

// putBack queues again what could not be saved, for another try at a later time.
func (q *receiptQueue) putBack(failed []receipt, until time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, unsaved := range failed {
		maps.Copy(q.receiptFor(unsaved.messageKey).agentIDs, unsaved.agentIDs)
		q.resting[unsaved.messageKey] = until
	}
}

// receiptFor returns a message's queued receipt, which it starts if need be. The caller holds mu.
func (q *receiptQueue) receiptFor(message messageKey) receipt {
	if _, queued := q.unsaved[message]; !queued {
		q.unsaved[message] = receipt{messageKey: message, agentIDs: map[string]bool{}}
	}
	return q.unsaved[message]
}

func (q *receiptQueue) restUntil(message messageKey, until time.Time) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.resting[message] = until
}

// isEmpty reports whether no receipt is queued and no message rests.
func (q *receiptQueue) isEmpty() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return len(q.unsaved) == 0 && len(q.resting) == 0
}

// takeDue removes the receipts whose messages no longer rest at now. It returns each owner's, oldest message first.
func (q *receiptQueue) takeDue(now time.Time) map[string][]receipt {
	q.mu.Lock()
	defer q.mu.Unlock()
	maps.DeleteFunc(q.resting, func(_ messageKey, until time.Time) bool { return !until.After(now) })
	byOwner := map[string][]receipt{}
	for message, queued := range q.unsaved {
		if _, rests := q.resting[message]; !rests {
			byOwner[message.ownerID] = append(byOwner[message.ownerID], queued)
			delete(q.unsaved, message)
		}
	}
	for _, due := range byOwner {
		slices.SortFunc(due, func(x, y receipt) int { return cmp.Compare(x.seq, y.seq) })
	}
	return byOwner
}
