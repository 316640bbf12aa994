package web

import (
	"encoding/json"
	"fmt"
	"reflect"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// nextOf returns the next stored event of a type about an id. An empty id stands for any.
func (r *eventReader) nextOf(eventType, id string) hub.Event {
	r.t.Helper()
	for fields := r.next(); fields != nil; fields = r.next() {
		var event hub.Event
		hubtest.Check(r.t, json.Unmarshal([]byte(fields["data"]), &event))
		if event.Type == eventType && (id == "" || event.ID == id) {
			return event
		}
	}
	r.t.Fatalf("the stream ended before a %s event", eventType)
	return hub.Event{}
}

func describeRecipients(recipients []hub.Recipient) (words string) {
	for _, recipient := range recipients {
		words += fmt.Sprintf("%s:%t ", recipient.Name, recipient.Fetched)
	}
	return words
}

func TestAReceiptHasAllRecipientsOrOnlyTheChange(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		ada, bob := h.Connect("Ada"), h.Connect("Bob")
		id := h.Post(h.Group("Ops", ada, bob), "Status?")
		whole, changes := c.follow(""), c.follow("?changes=true")
		start := whole.lastID

		_, err := bob.NewMessages(t.Context(), "", 0)
		hubtest.Check(t, err)
		equal(t, "all", describeRecipients(whole.nextOf("receipt", id).Receipt.Recipients), "Ada:false Bob:true ")
		equal(t, "the change", describeRecipients(changes.nextOf("receipt", id).Receipt.Recipients), "Bob:true ")
		_, err = ada.NewMessages(t.Context(), "", 0)
		hubtest.Check(t, err)
		equal(t, "the second change", describeRecipients(changes.nextOf("receipt", id).Receipt.Recipients), "Ada:true ")

		resumed := c.follow("?changes=true&after=" + start)
		equal(t, "the first one missed", describeRecipients(resumed.nextOf("receipt", id).Receipt.Recipients), "Bob:true ")
		equal(t, "the second one missed", describeRecipients(resumed.nextOf("receipt", id).Receipt.Recipients), "Ada:true ")
		resumed = c.follow("?after=" + start)
		equal(t, "all, on resuming", describeRecipients(resumed.nextOf("receipt", id).Receipt.Recipients), "Ada:true Bob:true ")
		equal(t, "the cursor of the one receipt that is replayed", resumed.lastID, changes.lastID)
	})
}

func TestAReceiptFromAnEarlierReleaseHasAllRecipients(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		id := h.Post(h.Group("Ops", h.Connect("Ada"), h.Connect("Bob")), "Status?")
		changes := c.follow("?changes=true")
		ownerID := ok[hub.Profile](c, "GET", "/me", "").ID
		hubtest.Check(t, h.Store.Update(t.Context(), ownerID, func(tx *store.Tx) error {
			message, err := tx.Message(t.Context(), ownerID, id)
			if err != nil {
				return err
			}
			_, err = tx.AddReceipt(t.Context(), message.Seq)
			return err
		}))
		equal(t, "the recipients", describeRecipients(changes.nextOf("receipt", id).Receipt.Recipients), "Ada:false Bob:false ")
	})
}

func TestChangesCarryTheActivityOfTheirChat(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		ada := h.Connect("Ada")
		whole, changes := c.follow(""), c.follow("?changes=true")
		wantActivity := func(event hub.Event, unread, pending int) {
			t.Helper()
			listed := ok[hub.ChatInfo](c, "GET", "/chats/"+ada.ChatID, "").ChatActivity
			if !reflect.DeepEqual(event.Activity, &listed) {
				t.Errorf("a %s event has %+v, and the chat %+v", event.Type, event.Activity, listed)
			}
			equal(t, "unread and pending", fmt.Sprint(listed.Unread, listed.PendingRequests), fmt.Sprint(unread, pending))
		}

		posted, err := ada.Reply(t.Context(), hub.Reply{ChatID: ada.ChatID, Text: "Done."})
		hubtest.Check(t, err)
		wantActivity(changes.nextOf("message", posted.MessageID), 1, 0)

		ok[done](c, "POST", "/chats/"+ada.ChatID+"/read", "{}")
		wantActivity(changes.nextOf("read", ada.ChatID), 0, 0)
		read := whole.nextOf("chat", ada.ChatID).Chat
		equal(t, "the whole chat's members and unread", fmt.Sprint(len(read.Members), read.Unread), "1 0")
	})
}

func TestAStreamOfChangesStartsWithEveryStatus(t *testing.T) {
	eachDB(t, func(t *testing.T, h *hubtest.Hub, c client) {
		ada := h.Connect("Ada")
		changes := c.follow("?changes=true&statuses=true")
		fields := changes.next()
		for fields["event"] != "status" {
			fields = changes.next()
		}
		var event hub.LiveEvent
		hubtest.Check(t, json.Unmarshal([]byte(fields["data"]), &event))
		equal(t, "the status", *event.Status, hub.StatusChange{AgentID: ada.ID(), Status: hub.StatusIdle, Listening: true})
		equal(t, "never being seen", event.LastSeenAt.IsZero(), false)
		c.refused(400, "changes must be true or false", "GET", "/events?changes=some", "")
	})
}
