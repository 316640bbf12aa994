package bridge

// This file shows agents' turns on a phone that can edit its messages, and stops a turn from there.
// Like the typing sign it has a goroutine of its own, so a failure holds up no message.

import (
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

const (
	// startSlack is how far the start of one turn can differ between reports, which count in whole seconds.
	startSlack = 2 * time.Second
	// showAfter spares the phone a turn that ends at once. It is longer than
	// startSlack, so no later turn can pass for one that has been shown.
	showAfter = startSlack + time.Second
	// progressEvery is the time between two updates of the phone while an agent works.
	progressEvery = time.Second
)

// TurnID tells one turn from every other.
type TurnID struct {
	ChatID, AgentID string
	StartedAt       time.Time
}

// IsZero reports whether it names no turn.
func (id TurnID) IsZero() bool { return id.ChatID == "" }

// Is reports whether both name the same turn.
func (id TurnID) Is(other TurnID) bool {
	return id.ChatID == other.ChatID && id.AgentID == other.AgentID && id.StartedAt.Sub(other.StartedAt).Abs() <= startSlack
}

func turnOf(progress hub.Progress) TurnID {
	return TurnID{ChatID: progress.ChatID, AgentID: progress.AgentID, StartedAt: progress.StartedAt}
}

// Turn is an agent's work in a chat, as far as it has got.
type Turn struct {
	TurnID
	// Author has been through [Sender.SafeName]. Step and Text, the answer so far, are the agent's own words.
	Author, Step, Text string
	// Waits says that the agent has a request pending in that chat.
	Waits bool
	// CanStop says that the agent obeys /stop.
	CanStop bool
}

// showProgress keeps the phone in step with the agents until ctx ends.
func (b *Bridge) showProgress(ctx context.Context, phone ProgressPhone) {
	changed, wait := b.watchProgress(ctx)
	defer wait()

	for ctx.Err() == nil {
		working := b.hub.Progress()
		turns, err := b.describeTurns(ctx, working)
		if err == nil {
			err = phone.ShowTurns(ctx, turns)
		}
		if err != nil {
			b.log.Debug("the bridge could not show an agent's progress")
			loop.Sleep(ctx, loop.QuickRetries.Longest)
			continue
		}
		loop.Sleep(ctx, progressEvery)
		if len(working) > 0 {
			continue
		}
		select {
		case <-changed:
		case <-time.After(longestIdle):
		case <-ctx.Done():
		}
	}
}

// describeTurns leaves out the turns that have only just begun, and those in muted chats.
func (b *Bridge) describeTurns(ctx context.Context, working []hub.Progress) ([]Turn, error) {
	if len(working) == 0 {
		return nil, nil
	}
	waiting, err := b.hub.Waiting(ctx)
	if err != nil {
		return nil, err
	}
	var turns []Turn
	for _, progress := range working {
		if time.Since(progress.StartedAt) < showAfter {
			continue
		}
		agent, chat, err := b.placeOf(ctx, turnOf(progress))
		if fault.Is(err, fault.NotFound) {
			continue // One of them was removed.
		}
		if err != nil {
			return nil, err
		}
		if chat.Muted {
			continue
		}
		author := authorOf(hub.Outgoing{ChatMessage: hub.ChatMessage{AgentID: agent.ID, From: agent.Name}, Chat: chat.Name, InGroup: chat.Type == hub.Group})
		turns = append(turns, Turn{
			TurnID: turnOf(progress), Author: b.phone.SafeName(author), Step: progress.Step, Text: progress.Text,
			Waits: slices.Contains(waiting, hub.AgentInChat{AgentID: agent.ID, ChatID: chat.ID}), CanStop: hasRunner(agent),
		})
	}
	return turns, nil
}

func (b *Bridge) placeOf(ctx context.Context, turn TurnID) (hub.AgentInfo, hub.ChatInfo, error) {
	agent, err := b.hub.Agent(ctx, turn.AgentID)
	if err != nil {
		return hub.AgentInfo{}, hub.ChatInfo{}, err
	}
	chat, err := b.hub.Chat(ctx, turn.ChatID)
	return agent, chat, err
}

// stopTurn posts /stop for the press of a Stop button, unless the turn that the button belongs to is over.
// If the turn ends just then, the /stop can hit only a message that was queued behind it, which it would have set aside anyway.
func (b *Bridge) stopTurn(ctx context.Context, press OwnerMessage) (Receipt, error) {
	turn := press.Stops
	earlier, err := b.earlierPost(ctx, turn.ChatID, press)
	if err != nil {
		return Receipt{}, err
	}
	if earlier.ChatID != "" {
		return earlier, nil
	}
	isRunning := slices.ContainsFunc(b.hub.Progress(), func(progress hub.Progress) bool { return turnOf(progress).Is(turn) })
	if !isRunning {
		return Receipt{Notice: "Nothing was stopped, since that button's turn is not running. To stop whatever runs now, send /stop."}, nil
	}
	agent, chat, err := b.placeOf(ctx, turn)
	if err != nil {
		return Receipt{}, err
	}
	command := "/" + work.Stop
	if chat.Type == hub.Group {
		command = agentAddress(agent.Name) + " " + command // The group's other agents go on.
	}
	return b.postTo(ctx, Origin{ChatID: chat.ID}, command, press)
}
