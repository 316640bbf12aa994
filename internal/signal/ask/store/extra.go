package store

import "github.com/wigwag-mcp/wigwag/internal/signal/mirror"

// Extra is what a message has that is neither text nor a file that may be kept. It is stored as JSON.
type Extra struct {
	// Name says what it is, such as "a sticker". It is empty if there is nothing.
	Name  string        `json:"name,omitempty"`
	Cards []mirror.Card `json:"cards,omitempty"`
	Poll  *mirror.Poll  `json:"poll,omitempty"`
}

// Extra returns that of a new message. An edit changes the text alone, and has none.
func (a Arrival) Extra() Extra {
	content := a.Content
	switch {
	case a.Kind != mirror.Posted:
		return Extra{}
	case a.ViewOnce:
		return Extra{Name: "view-once media"}
	case content.Sticker:
		return Extra{Name: "a sticker"}
	case content.Poll != nil:
		return Extra{Name: "a poll", Poll: content.Poll}
	case len(content.Cards) > 0, content.Unsupported == mirror.UnreadableCards:
		return Extra{Name: "a contact card", Cards: content.Cards}
	case content.Unsupported == mirror.Payment:
		return Extra{Name: "a payment"}
	}
	return Extra{}
}
