// Package push is the channel that notifies an owner's browsers by Web Push.
//
// A notification is written when it leaves, so none goes out for what the owner
// has dealt with meanwhile. It is encrypted for one browser (RFC 8291) and
// signed with the hub's key (RFC 8292).
package push

import (
	"cmp"
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Kind names this channel's deliveries.
const Kind = "push"

// Delay lets an open chat be marked as read before the phone rings. Requests do not wait.
const Delay = 2 * time.Second

// channel is both the hub's channel and the outbox's courier.
type channel struct {
	access *hub.ChannelAccess
	// pusher is nil in a process that only queues notifications.
	pusher Pusher
}

// Opener adds notifications to a hub. With a nil pusher, they are queued for another process to send.
func Opener(pusher Pusher) hub.ChannelOpener {
	return func(access *hub.ChannelAccess) hub.Channel { return &channel{access: access, pusher: pusher} }
}

func (*channel) Kind() string { return Kind }

func (c *channel) Run(ctx context.Context) {
	if c.pusher != nil {
		c.access.Outbox.Run(ctx, c)
	}
}

// MessagePosted queues a notification for each of the owner's subscribed browsers.
func (c *channel) MessagePosted(ctx context.Context, tx *store.Tx, posting hub.Posting) error {
	if !posting.NewToOwner {
		return nil
	}
	message := posting.Message
	delay := Delay
	if c.access.OpensRequest(message) {
		delay = 0
	} else if posting.Chat.Muted {
		return nil
	}
	credentialIDs, err := tx.Subscribers(ctx)
	if err != nil {
		return err
	}
	// Messages with one subject are gathered into one notification. A request is
	// a subject of its own, so that later chatter cannot hide it.
	subjectID := cmp.Or(message.RequestID, posting.Chat.ID)
	for _, credentialID := range credentialIDs {
		route := store.Route{Kind: Kind, TargetID: credentialID, SubjectID: subjectID}
		if err := tx.QueueDelivery(ctx, route, message, delay); err != nil {
			return err
		}
	}
	return nil
}
