package hub

import (
	"maps"
	"slices"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

func TestARestingMessageGathersItsReceipts(t *testing.T) {
	queue, now := newReceiptQueue(), time.Now()
	agent := func(id string) store.KeyHolder { return store.KeyHolder{ID: id, OwnerID: "owner"} }
	wantDue := func(at time.Time, seq int64, agentIDs ...string) []receipt {
		t.Helper()
		due := queue.takeDue(at)["owner"]
		if len(due) != 1 || due[0].seq != seq || !slices.Equal(slices.Sorted(maps.Keys(due[0].agentIDs)), agentIDs) {
			t.Fatalf("%v are due, and not message %d with %v", due, seq, agentIDs)
		}
		return due
	}

	queue.restUntil(messageKey{ownerID: "owner", seq: 1}, now.Add(time.Second))
	queue.add(agent("ada"), 1, 2)
	queue.add(agent("bob"), 1)
	wantDue(now, 2, "ada")
	unsaved := wantDue(now.Add(time.Second), 1, "ada", "bob")

	queue.add(agent("cy"), 1)
	queue.putBack(unsaved, now.Add(time.Minute))
	wantDue(now.Add(time.Minute), 1, "ada", "bob", "cy")
	if !queue.isEmpty() {
		t.Error("the queue keeps something")
	}
}
