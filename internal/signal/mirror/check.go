package mirror

import (
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/search"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// slotBits leave room in a row id for the messages that share a millisecond.
	slotBits = 10
	// maxTime, in the year 6429, keeps row ids and expiry times within 64 bits.
	maxTime         = 1 << 47
	maxTimerSeconds = 1<<31 - 1
	// maxText is four times what Signal's apps can send.
	maxText = 256 << 10
)

var groupForm = text.LazyRegexp(`^` + GroupPrefix + `[A-Za-z0-9+/]{1,128}={0,2}$`)

// unfit is why an event cannot be stored. It quotes nothing of the event.
type unfit string

func (u unfit) Error() string { return string(u) }

func isUnfit(err error) bool {
	_, ok := errors.AsType[unfit](err)
	return ok
}

func validTime(ms int64) bool { return ms > 0 && ms < maxTime }

func validChat(id string) bool { return groupForm().MatchString(id) || addressOf(id).valid() }

func (e *Event) check() error {
	needsChat, needsTarget := true, true
	switch e.Kind {
	case Posted, TimerSet:
		needsTarget = false
	case Deleted, Seen, Delivered, Read:
		needsChat = false
	case Edited, AdminDeleted, Reacted, Voted, PollClosed, Pinned:
	default:
		return unfit("its kind is unknown")
	}
	switch {
	case !validTime(e.Sent), needsTarget && !validTime(e.Target.Sent), max(e.ReadAt, e.ExpireStart) >= maxTime:
		return unfit("a timestamp is out of range")
	case e.From != Address{} && !e.From.valid():
		return unfit("its sender is malformed")
	case (needsChat || e.Chat != "") && !validChat(e.Chat):
		return unfit("its chat is malformed")
	case e.namesAuthor() && !addressOf(e.Target.Author).valid():
		return unfit("its target's author is malformed")
	case e.Content.textSize() > maxText:
		return unfit("its text is over 256 KiB")
	}
	return nil
}

// namesAuthor reports whether the event may be aimed at anybody's message.
func (e *Event) namesAuthor() bool {
	return e.Kind == AdminDeleted || e.Kind == Reacted || e.Kind == Voted || e.Kind == Pinned || e.Kind == Seen
}

// textSize is the size in bytes of the texts that are searched, with one between each two.
// A run of spacing counts as one.
func (c Content) textSize() int {
	parts := c.searchedParts()
	size := len(parts) - 1
	for _, part := range parts {
		size += len(search.OneLine(part))
	}
	return size
}

// firstRowID is the lowest row id of a message that was sent at this time.
func firstRowID(sent int64) int64 { return sent << slotBits }

func clampTimer(seconds int64) int { return int(min(max(seconds, 0), maxTimerSeconds)) }
