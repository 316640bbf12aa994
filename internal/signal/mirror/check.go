package mirror

// Anybody can send the account a message, so each event is checked before it is stored.

import (
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxTime, in the year 6429, keeps row ids and expiry times within 64 bits.
	maxTime         = 1 << 47
	maxTimerSeconds = 1<<31 - 1
	// maxTextSize, in bytes, is four times what Signal's apps can send.
	maxTextSize = 256 << 10
)

var groupForm = text.LazyRegexp(`^` + GroupPrefix + `[A-Za-z0-9+/]{1,128}={0,2}$`)

// malformedError is why an event cannot be stored. It quotes nothing of the event.
type malformedError string

func (e malformedError) Error() string { return string(e) }

func isMalformed(err error) bool {
	_, ok := errors.AsType[malformedError](err)
	return ok
}

// check returns a [malformedError] if the event cannot be stored.
func (e *Event) check() error {
	needsChat, needsTarget := true, true
	switch e.Kind {
	case Posted, TimerSet:
		needsTarget = false
	case Deleted, Seen, Delivered, Read:
		needsChat = false
	case Edited, AdminDeleted, Reacted, Voted, PollClosed, Pinned:
	default:
		return malformedError("its kind is unknown")
	}
	switch {
	case !validTime(e.Sent), needsTarget && !validTime(e.Target.Sent), max(e.ReadAt, e.ExpireStart) >= maxTime:
		return malformedError("a timestamp is out of range")
	case e.From != Address{} && !e.From.valid():
		return malformedError("its sender is malformed")
	case (needsChat || e.Chat != "") && !validChat(e.Chat):
		return malformedError("its chat is malformed")
	case e.targetsAnyAuthor() && !addressOf(e.Target.Author).valid():
		return malformedError("its target's author is malformed")
	case e.Content.textSize() > maxTextSize:
		return malformedError("its text is over 256 KiB")
	}
	return nil
}

// targetsAnyAuthor reports whether the event may be aimed at anybody's message, and so has to say whose.
func (e *Event) targetsAnyAuthor() bool {
	switch e.Kind {
	case AdminDeleted, Reacted, Voted, Pinned, Seen:
		return true
	}
	return false
}

// textSize is the size in bytes of the texts that are searched, on a line each. A run of spacing counts as one.
func (c Content) textSize() int {
	parts := c.searchedParts()
	size := len(parts) - 1
	for _, part := range parts {
		size += len(search.OneLine(part))
	}
	return size
}

func validTime(ms int64) bool { return ms > 0 && ms < maxTime }

func validChat(id string) bool { return groupForm().MatchString(id) || addressOf(id).valid() }

// clampTimer brings a timer's length into the range that can be stored.
func clampTimer(seconds int64) int { return int(min(max(seconds, 0), maxTimerSeconds)) }
