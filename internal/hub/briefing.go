package hub

import (
	"context"
	_ "embed"
	"sort"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/page"
)

//go:embed briefing.md
var guide string

var errBriefingChanged = fault.Invalid("That cursor is not of your briefing as it is now. Call get_briefing without a cursor.")

// Briefing tells an agent how the hub works and what its owner wants of it.
// Long standing instructions come in parts: cursor is empty, or that of the part before.
func (a *Agent) Briefing(ctx context.Context, cursor string) (Briefing, error) {
	owner, err := a.hub.store.Owner(ctx, a.self.OwnerID)
	if err != nil {
		return Briefing{}, err
	}
	agent, err := a.hub.store.Agent(ctx, owner.ID, a.ID())
	if err != nil {
		return Briefing{}, refuseNotFound(err, errBadKey)
	}
	chats, err := a.Chats(ctx, "")
	if err != nil {
		return Briefing{}, err
	}
	briefing := Briefing{You: agent.Name, Owner: owner.Name, Presence: presenceOf(owner)}
	if cursor == "" {
		briefing.Guide = guide
	}

	// The page's space goes first to the one-on-one, then to the instructions, and last to the other chats.
	briefing.Chats, _ = cut(chats.Chats, 1)
	briefing.MoreChats = true // This keeps space for the field, in case it is needed.
	briefing, err = withInstructions(briefing, StandingInstructions(owner, agent), cursor)
	if err != nil {
		return Briefing{}, err
	}
	count := page.Fit(chats.Chats, func(listed []Chat) Briefing {
		briefing.Chats = listed
		return briefing
	})
	briefing.Chats = chats.Chats[:count]
	briefing.MoreChats = chats.More || count < len(chats.Chats)
	return briefing, nil
}

// StandingInstructions are the owner's instructions to all their agents, followed by those to this one.
func StandingInstructions(owner store.Owner, agent store.Agent) string {
	return strings.TrimSpace(owner.Instructions + "\n\n" + agent.Instructions)
}

// withInstructions adds as much of the instructions, from cursor on, as the page has room for.
func withInstructions(briefing Briefing, instructions, cursor string) (Briefing, error) {
	// The cursor counts characters. Its checksum covers the text, so that parts of two versions are never joined.
	characters := []rune(instructions)
	start := 0
	if cursor != "" {
		position, err := parseCursor(instructions, cursor)
		if err != nil {
			return Briefing{}, errBriefingChanged
		}
		start = int(min(max(position, 0), int64(len(characters))))
	}
	upTo := func(end int) Briefing {
		part := briefing
		part.Instructions = string(characters[start:end])
		if end < len(characters) {
			part.More, part.Cursor = true, newCursor(instructions, int64(end))
		}
		return part
	}
	if whole := upTo(len(characters)); page.Size(whole) <= page.MaxBytes {
		return whole, nil
	}
	// This finds the greatest number of characters that fit.
	fitting := sort.Search(len(characters)-start, func(n int) bool {
		return page.Size(upTo(start+n+1)) > page.MaxBytes
	})
	return upTo(start + fitting), nil
}
