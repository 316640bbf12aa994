package hook

// An owner who has given a session work from the phone hears how that goes, even if they have not said /away.
// In Codex the work is a reply, and `wigwag up` keeps count. In Claude Code it is an approval, and the hooks do.

import (
	"context"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hosts"
)

// followedSince is the zero time unless the owner follows the session's present turn.
func (v *invocation) followedSince(ctx context.Context) time.Time {
	following, err := v.Sessions.Following(ctx, v.session)
	v.warnOf(err)
	if following.Since.IsZero() || v.Host.Name != hosts.Codex.Name {
		return following.Since
	}
	// The count is behind while `wigwag up` is off, and a turn that the owner types at the desk must not be held for the phone.
	for range hosts.CodexTurnEnds(v.session.Transcript, following.From) {
		following.Turns--
	}
	if following.Turns <= 0 {
		return time.Time{}
	}
	return following.Since
}

// stopFollowing is for the end of a turn of Claude Code, and for an answer that shows the owner to be at the desk.
func (v *invocation) stopFollowing(ctx context.Context) {
	if v.Host.Name == hosts.ClaudeCode.Name && !v.owner.followedAt.IsZero() {
		v.warnOf(v.Sessions.Unfollow(context.WithoutCancel(ctx), v.session))
	}
}
