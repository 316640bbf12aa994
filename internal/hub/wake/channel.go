// Package wake is the channel that wakes an agent with an HTTP POST to a link of its choosing.
//
// A call says only that messages wait, and never holds their text. One call
// stands for all that waits, and is retried for three days.
package wake

import (
	"context"
	"net/url"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// Kind names this channel's deliveries.
const Kind = "wake"

const setupAdvice = "If an HTTP POST can wake you, call set_wake_link with that URL."

// channel is both the hub's channel and the outbox's courier.
type channel struct {
	access *hub.ChannelAccess
	// waker is nil in a process that only queues calls.
	waker Waker
}

var _ hub.AgentChannel = (*channel)(nil)

// Opener adds wake links to a hub. With a nil waker, calls are queued for another process to make.
func Opener(waker Waker) hub.ChannelOpener {
	return func(access *hub.ChannelAccess) hub.Channel { return &channel{access: access, waker: waker} }
}

func (*channel) Kind() string { return Kind }

func (c *channel) Run(ctx context.Context) {
	if c.waker != nil {
		c.access.Outbox.Run(ctx, c)
	}
}

func (*channel) Reaches(member store.Member) bool { return member.Wakeable }

// routeTo has no subject, so all calls to one agent are gathered into one.
func routeTo(agentID string) store.Route { return store.Route{Kind: Kind, TargetID: agentID} }

func (c *channel) MessagePosted(ctx context.Context, tx *store.Tx, posting hub.Posting) error {
	for _, member := range posting.ToAlert {
		if !c.Reaches(member) {
			continue
		}
		if err := tx.QueueDelivery(ctx, routeTo(member.ID), posting.Message, posting.AlertDelay); err != nil {
			return err
		}
	}
	return nil
}

func (*channel) KeyIssued(context.Context, *store.Tx, store.Agent) (hub.SetupPart, error) {
	return hub.SetupPart{WayToNotice: setupAdvice}, nil
}

// KeyEnded stops the calls to a disabled agent. Its link stays, for when it gets a new key.
func (*channel) KeyEnded(ctx context.Context, tx *store.Tx, agent *store.Agent) error {
	if agent.KeyDigest != "" {
		return nil // The key was replaced, so the agent can still fetch what waits.
	}
	return tx.DeleteDelivery(ctx, routeTo(agent.ID))
}

// AgentExtra is what an owner sees of an agent's wake link. The JSON names are public interface.
type AgentExtra struct {
	// WakeHost is the link's host alone, since the rest is often a secret.
	WakeHost string  `json:"wake_host,omitempty"`
	LastWake *Result `json:"last_wake,omitempty"`
}

// InfoOf returns what an owner sees of the agent's wake link.
func InfoOf(agent hub.AgentInfo) AgentExtra { return hub.ExtraIn[AgentExtra](agent.Extras) }

func (*channel) DescribeAgent(agent store.Agent, info *hub.AgentInfo) {
	var extra AgentExtra
	link := agent.Wake
	if address, err := url.Parse(link.URL); err == nil {
		extra.WakeHost = address.Host
	}
	if link.LastAt != 0 {
		extra.LastWake = &Result{OK: link.LastOK, Detail: link.LastDetail, At: store.TimeOf(link.LastAt)}
	}
	info.Extras = append(info.Extras, extra)
}

// DescribeRecipient adds nothing, since a call belongs to no one message.
func (*channel) DescribeRecipient(store.Recipient, *hub.Recipient) {}
