package request

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Presence is a word of the owner's on whether they are away. The zero value
// means that they never said, which counts as not away.
type Presence struct {
	Away  bool      `json:"away"`
	Since time.Time `json:"since,omitzero"`
}

// Newest returns whichever word was said last. At a tie the owner is back.
func (p Presence) Newest(other Presence) Presence {
	if other.Since.After(p.Since) || other.Since.Equal(p.Since) && !other.Away {
		return other
	}
	return p
}

// ParsePresence reads a message that is only /away or /back, in any letter case or width.
func ParsePresence(content string) (away, ok bool) {
	word := text.FoldName(content)
	return word == "/away", word == "/away" || word == "/back"
}
