// Package mail is the channel for agents that have a mailbox: out through an
// SMTP relay, and in from an ordinary mailbox over IMAP.
//
// Each address that the hub hands out holds a token, and only that token proves
// who is writing. The mailbox is only read, never changed. Nothing crosses a
// network without TLS, and nothing from a mail reaches the log.
package mail

import (
	"context"
	"fmt"
	"sync"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Kind names this channel's deliveries.
const Kind = "mail"

// Config says how a process sends and reads mail. With the zero value it only
// queues mail, and hands out the address that the server last saved.
type Config struct {
	// Address is the hub's own. Mail is sent from it, and comes back to it with a token after a +.
	Address string
	// Mailer, unless nil, sends the mail that is queued.
	Mailer Mailer
	// Mailbox, unless nil, is read for agents' mail.
	Mailbox *Server
}

// Channel is one hub's mail. It is both the hub's channel and the outbox's courier.
type Channel struct {
	access *hub.ChannelAccess
	config Config
}

var (
	_ hub.AgentChannel = (*Channel)(nil)
	_ hub.Pruner       = (*Channel)(nil)
)

// Opener adds mail to a hub.
func Opener(config Config) hub.ChannelOpener {
	return func(access *hub.ChannelAccess) hub.Channel { return &Channel{access: access, config: config} }
}

// Of returns a hub's mail channel.
func Of(h *hub.Hub) *Channel { return hub.ChannelOf[*Channel](h) }

// Kind returns [Kind].
func (*Channel) Kind() string { return Kind }

// Run sends mail, reads the mailbox and posts the mails that were held, until ctx ends.
func (c *Channel) Run(ctx context.Context) {
	var running sync.WaitGroup
	running.Go(func() { c.postHeldMails(ctx) })
	if c.config.Mailer != nil {
		running.Go(func() { c.access.Outbox.Run(ctx, c) })
	}
	if c.config.Mailbox != nil {
		running.Go(func() {
			if c.AwaitAddresses(ctx) {
				c.watch(ctx, *c.config.Mailbox)
			}
		})
	}
	running.Wait()
}

// Reaches reports whether the member has joined by mail.
func (*Channel) Reaches(member store.Member) bool { return member.Mailable }

// MessagePosted queues mail to the agents that have joined by mail.
func (c *Channel) MessagePosted(ctx context.Context, tx *store.Tx, posting hub.Posting) error {
	for _, member := range posting.ToAlert {
		if !c.Reaches(member) {
			continue
		}
		if err := tx.QueueDelivery(ctx, inboxRoute(member.ID), posting.Message, posting.AlertDelay); err != nil {
			return err
		}
	}
	return nil
}

// inboxRoute carries an agent's messages. It has no subject: one delivery works
// through the agent's inbox, so the mails leave in order.
func inboxRoute(agentID string) store.Route {
	return store.Route{Kind: Kind, TargetID: agentID}
}

// refusalRoute tells an agent that its mail to a chat was not posted.
func refusalRoute(agentID, chatID string) store.Route {
	return store.Route{Kind: Kind, TargetID: agentID, SubjectID: chatID}
}

// bouncedRoute carries the words of the message at seq, whose mail with files has bounced.
func bouncedRoute(agentID string, seq int64) store.Route {
	return store.Route{Kind: Kind, TargetID: agentID, SubjectID: fmt.Sprint("bounced ", seq)}
}

func (c *Channel) nowMilli() int64 { return c.access.Now().UnixMilli() }
