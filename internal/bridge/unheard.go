package bridge

// This file tells the owner when the hub has their message, and nothing is listening for it.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// A runner that starts along with the bridge has runnerStart to begin listening, and is looked for every runnerLookEvery.
const runnerStart, runnerLookEvery = 2 * time.Second, 50 * time.Millisecond

// describeUnheard returns the line for a message that was just posted. It is empty if all who must answer are listening.
func (b *Bridge) describeUnheard(ctx context.Context, messageID string) string {
	unheard, err := b.findUnheard(ctx, messageID)
	if err != nil {
		b.log.Debug("the bridge could not see who is listening", "error", err)
		return "" // The message is posted, which matters more.
	}
	var offline, others []string
	for _, agent := range unheard {
		if hasRunner(agent) {
			offline = append(offline, agentAddress(agent.Name))
		} else {
			others = append(others, agentAddress(agent.Name))
		}
	}
	var sentences []string
	if len(offline) == 1 {
		sentences = append(sentences, b.listNames(ctx, offline)+" is offline. On its computer, `wigwag up` starts it.")
	}
	if len(offline) > 1 {
		sentences = append(sentences, b.listNames(ctx, offline)+" are offline. On their computers, `wigwag up` starts them.")
	}
	if len(others) > 0 {
		sentences = append(sentences, "Nothing is listening for "+b.listNames(ctx, others)+", so it is read only at the next check for messages.")
	}
	if len(sentences) == 0 {
		return ""
	}
	return "Your message waits in the hub. " + strings.Join(sentences, " ")
}

func (b *Bridge) findUnheard(ctx context.Context, messageID string) ([]hub.AgentInfo, error) {
	for {
		unheard, err := b.hub.Unheard(ctx, messageID)
		if err != nil {
			return nil, err
		}
		mayBeStarting := slices.ContainsFunc(unheard, hasRunner) && time.Since(b.openedAt) < runnerStart
		if !mayBeStarting {
			return unheard, nil
		}
		if !loop.Sleep(ctx, runnerLookEvery) {
			return nil, ctx.Err()
		}
	}
}

func (b *Bridge) listNames(ctx context.Context, names []string) string {
	var listed []string
	for _, name := range names[:min(len(names), maxSuggested)] {
		listed = append(listed, b.nameInNotice(ctx, b.phone.SafeName(name)))
	}
	if len(names) > maxSuggested {
		listed = append(listed, "…")
	}
	return strings.Join(listed, ", ")
}
