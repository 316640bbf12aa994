package hub

import (
	"context"
	"log/slog"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/hub/outbox"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// ChannelAccess is what a [Channel] may do in its hub and other callers may not.
// [New] hands it to the channels alone, and a channel keeps it to itself.
type ChannelAccess struct {
	Store     *store.Store
	Outbox    *outbox.Outbox
	Scheduler loop.Scheduler
	Now       func() time.Time
	Log       *slog.Logger

	hub *Hub
}

// EditSelf lets an agent change its own row, as long as its key still works.
func (*ChannelAccess) EditSelf(ctx context.Context, agent *Agent, edit func(*store.Tx, *store.Agent) error) error {
	return agent.editSelf(ctx, edit)
}

// FindAgent returns the owner's agent with this id or name.
func (c *ChannelAccess) FindAgent(ctx context.Context, owner *Owner, ref string) (store.Agent, error) {
	return owner.agent(ctx, c.Store.Reader, ref)
}

// EditAgent lets an owner change the row of their agent with this id or name.
func (*ChannelAccess) EditAgent(ctx context.Context, owner *Owner, ref string, edit func(*store.Tx, *store.Agent) error) (AgentInfo, error) {
	return owner.editAgent(ctx, ref, edit)
}

// UpdateAs runs fn under the owner's lock, as long as they are still signed in.
func (*ChannelAccess) UpdateAs(ctx context.Context, owner *Owner, fn func(*store.Tx) error) error {
	return owner.update(ctx, fn)
}

// Credential is what the owner signed in with. It is empty on the command line.
func (*ChannelAccess) Credential(owner *Owner) store.Credential { return owner.credential }

// View returns a message as the agent would get it from a tool.
func (c *ChannelAccess) View(agent store.Agent, message store.Seen) Message {
	return c.actFor(agent).view(message)
}

// Preview returns the start of a message, on one line.
func (*ChannelAccess) Preview(message store.Message) string { return previewOf(message) }

// OpensRequest reports whether a message asks the owner for an approval or an answer.
func (*ChannelAccess) OpensRequest(message store.Message) bool { return opensRequest(message) }

// Welcome greets an agent in its one-on-one, with a notice that expects no reply.
func (c *ChannelAccess) Welcome(ctx context.Context, tx *store.Tx, agent store.Agent, greeting string) error {
	return c.actFor(agent).welcome(ctx, tx, greeting)
}

// Reply posts for an agent that has proved itself to the channel, under the rules
// and limits of [Agent.Reply]. The text must have passed [CleanText].
func (c *ChannelAccess) Reply(ctx context.Context, tx *store.Tx, agent store.Agent, reply Reply, when Timing) error {
	_, err := c.actFor(agent).reply(ctx, tx, reply, when)
	return err
}

// Upload stores a file for an agent that has proved itself to the channel. Call it outside any transaction.
func (c *ChannelAccess) Upload(ctx context.Context, agent store.Agent, upload attachment.Upload) (attachment.File, error) {
	return c.actFor(agent).Upload(ctx, upload)
}

// OpenFile finds a file that the agent may read.
func (c *ChannelAccess) OpenFile(ctx context.Context, agent store.Agent, id string) (FileContent, error) {
	return c.actFor(agent).OpenFile(ctx, id)
}

func (c *ChannelAccess) actFor(agent store.Agent) *Agent {
	self := store.KeyHolder{ID: agent.ID, OwnerID: agent.OwnerID, ChatID: agent.ChatID, Name: agent.Name}
	return &Agent{hub: c.hub, self: self, keyDigest: agent.KeyDigest}
}
