package request

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Presence is what the owner last said about being away from their computer, and
// when. The zero value means that they never said, which counts as not away.
type Presence struct {
	Away  bool      `json:"away"`
	Since time.Time `json:"since,omitzero"`
}

// Newest returns whichever of the two was said last. At a tie the owner is back.
func (p Presence) Newest(other Presence) Presence {
	if other.Since.After(p.Since) {
		return other
	}
	if other.Since.Equal(p.Since) && !other.Away {
		return other
	}
	return p
}

// Equal reports whether both are the same /away or /back.
func (p Presence) Equal(other Presence) bool {
	return p.Away == other.Away && p.Since.Equal(other.Since)
}

// ParsePresence reads a message that is only /away or /back, in any letter case or width.
func ParsePresence(message string) (away, ok bool) {
	switch text.FoldName(message) {
	case "/away":
		return true, true
	case "/back":
		return false, true
	}
	return false, false
}
