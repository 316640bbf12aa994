package store

import (
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// ExtraKind says what an [Extra] is. These names are stored, so they never change.
type ExtraKind string

const (
	viewOnceExtra ExtraKind = "view_once"
	stickerExtra  ExtraKind = "sticker"
	pollExtra     ExtraKind = "poll"
	cardExtra     ExtraKind = "contact_card"
	paymentExtra  ExtraKind = "payment"
)

var extraNames = map[ExtraKind]string{
	viewOnceExtra: "view-once media",
	stickerExtra:  "a sticker",
	pollExtra:     "a poll",
	cardExtra:     "a contact card",
	paymentExtra:  "a payment",
}

// Extra is what a message has that is neither text nor a file that may be kept. It is stored as JSON.
type Extra struct {
	// Kind is empty if there is nothing.
	Kind ExtraKind `json:"kind,omitempty"`
	// Name is the kind in words, such as "a sticker". It is not stored.
	Name  string        `json:"-"`
	Cards []mirror.Card `json:"cards,omitempty"`
	Poll  *mirror.Poll  `json:"poll,omitempty"`
}

// UnmarshalJSON also words the kind.
func (e *Extra) UnmarshalJSON(data []byte) error {
	type withoutMethods Extra
	err := json.Unmarshal(data, (*withoutMethods)(e))
	e.Name = extraNames[e.Kind]
	return err
}

// Extra returns that of a new message. An edit changes the text alone, and has none.
func (a Arrival) Extra() Extra {
	content := a.Content
	var extra Extra
	switch {
	case a.Kind != mirror.Posted:
		return Extra{}
	case a.ViewOnce:
		extra = Extra{Kind: viewOnceExtra}
	case content.Sticker:
		extra = Extra{Kind: stickerExtra}
	case content.Poll != nil:
		extra = Extra{Kind: pollExtra, Poll: content.Poll}
	case len(content.Cards) > 0, content.Unsupported == mirror.UnreadableCards:
		extra = Extra{Kind: cardExtra, Cards: content.Cards}
	case content.Unsupported == mirror.Payment:
		extra = Extra{Kind: paymentExtra}
	}
	extra.Name = extraNames[extra.Kind]
	return extra
}
