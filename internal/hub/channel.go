package hub

import (
	"context"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// A Channel tells agents or owners of messages while they are not looking.
//
// The hub calls a channel inside the transaction of the change that it reports,
// so what the channel queues is stored with that change or not at all. Every
// process that opens the hub therefore has every channel, even if it sends nothing.
type Channel interface {
	// Kind names the channel's rows in the queue of deliveries, and its metrics.
	Kind() string
	// MessagePosted queues the deliveries that a new message calls for. A request
	// is opened and settled with a message, so those are reported here too.
	MessagePosted(context.Context, *store.Tx, Posting) error
	// Run makes the deliveries until ctx ends. Only a process that serves the hub calls it.
	Run(ctx context.Context)
}

// An AgentChannel is a [Channel] that reaches agents, and so has a part in their keys and views.
type AgentChannel interface {
	Channel
	// Reaches reports whether the member has set this channel up.
	Reaches(store.Member) bool
	// KeyIssued follows the saving of an agent with a new key.
	KeyIssued(context.Context, *store.Tx, store.Agent) (SetupPart, error)
	// KeyEnded is given an agent whose key has been replaced or, if KeyDigest is
	// empty, disabled. The hub saves the agent afterwards.
	KeyEnded(context.Context, *store.Tx, *store.Agent) error
	// DescribeAgent adds to what the owner sees of an agent.
	DescribeAgent(store.Agent, *AgentInfo)
	// DescribeRecipient adds to what the owner sees of how far a message has got.
	DescribeRecipient(store.Recipient, *Recipient)
}

// A Pruner is a [Channel] that keeps rows of its own, for [Hub.Tidy] to remove once they are outdated.
type Pruner interface {
	PruneSteps(now time.Time) []PruneStep
}

// A ChannelOpener makes a channel for the hub that access leads into.
type ChannelOpener func(access *ChannelAccess) Channel

// Posting is a message that was just stored, and who should hear of it.
type Posting struct {
	Message store.Message
	Chat    store.Chat
	// ToAlert are the agents to alert: the recipients whom some channel reaches,
	// as far as the chat's wake budget allows.
	ToAlert []store.Member
	// AlertDelay is how long to wait before alerting them.
	AlertDelay time.Duration
	// NewToOwner says that the message counts as unread.
	NewToOwner bool
}

// SetupPart is what a channel adds to an agent's [Setup]. Any field may be empty.
type SetupPart struct {
	// WayToNotice is one more item in the message's list of ways to notice messages.
	WayToNotice string
	// Postscript is a paragraph at the end of the message.
	Postscript string
	// Extra goes into [Setup.Extras].
	Extra any
}

// A Caller is a [Hub], an [Agent] or an [Owner].
type Caller interface{ channelList() []Channel }

func (h *Hub) channelList() []Channel   { return h.channels }
func (a *Agent) channelList() []Channel { return a.hub.channels }
func (o *Owner) channelList() []Channel { return o.hub.channels }

// ChannelOf returns the channel of type C in the caller's hub. It panics if
// there is none, which is a mistake in the program's wiring.
func ChannelOf[C Channel](caller Caller) C {
	for _, channel := range caller.channelList() {
		if wanted, ok := channel.(C); ok {
			return wanted
		}
	}
	panic(fmt.Sprintf("the hub was made without the channel %T", *new(C)))
}

func (h *Hub) openChannels(openers []ChannelOpener) {
	if len(openers) == 0 {
		panic("a hub without its channels would lose deliveries; make it with channels.NewHub")
	}
	access := &ChannelAccess{Store: h.store, Outbox: h.outbox, Scheduler: h.scheduler, Now: h.now, Log: h.log, hub: h}
	for _, open := range openers {
		channel := open(access)
		h.channels = append(h.channels, channel)
		if forAgents, ok := channel.(AgentChannel); ok {
			h.agentChannels = append(h.agentChannels, forAgents)
		}
	}
}

func (h *Hub) reportPosting(ctx context.Context, tx *store.Tx, posting Posting) error {
	for _, channel := range h.channels {
		if err := channel.MessagePosted(ctx, tx, posting); err != nil {
			return err
		}
	}
	return nil
}

func (h *Hub) reportKeyEnded(ctx context.Context, tx *store.Tx, agent *store.Agent) error {
	for _, channel := range h.agentChannels {
		if err := channel.KeyEnded(ctx, tx, agent); err != nil {
			return err
		}
	}
	return nil
}

func (h *Hub) isReachable(member store.Member) bool {
	for _, channel := range h.agentChannels {
		if channel.Reaches(member) {
			return true
		}
	}
	return false
}
