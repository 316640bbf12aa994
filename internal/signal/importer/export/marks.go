package export

// This file reads what was done to a message. Each event has the time or the count that
// it had live, so that it loses to anything later, such as taking a reaction back.

import (
	"cmp"
	"maps"
	"slices"

	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// pinnedForEver is a [mirror.Event]'s PinSeconds.
const pinnedForEver = -1

// marksOf returns the marks of an item. base has its chat, author and time.
func (t *translator) marksOf(item *chatItem, base mirror.Event) []mirror.Event {
	marks := t.receiptsOf(item)
	for _, r := range item.reactions() {
		if by, known := t.person(r.AuthorID); known && r.Emoji != "" {
			sent := cmp.Or(int64(r.SentTimestamp), base.Sent)
			marks = append(marks, mirror.Event{Kind: mirror.Reacted, Chat: base.Chat, From: by.from, Sent: sent, Emoji: r.Emoji})
		}
	}
	if item.Poll != nil {
		marks = append(marks, t.votesOf(item.Poll, base)...)
		if item.Poll.HasEnded {
			marks = append(marks, mirror.Event{Kind: mirror.PollClosed, Chat: base.Chat, From: base.From, Sent: base.Sent})
		}
	}
	if pin := item.PinDetails; pin != nil {
		seconds := int64((pin.PinExpiresAtTimestamp - pin.PinnedAtTimestamp).seconds())
		if pin.PinNeverExpires {
			seconds = pinnedForEver
		}
		if pin.PinNeverExpires || seconds > 0 {
			marks = append(marks, mirror.Event{Kind: mirror.Pinned, Chat: base.Chat, Sent: int64(pin.PinnedAtTimestamp), PinSeconds: seconds})
		}
	}
	return marks
}

func (item *chatItem) reactions() []reaction {
	switch {
	case item.StandardMessage != nil:
		return item.StandardMessage.Reactions
	case item.ContactMessage != nil:
		return item.ContactMessage.Reactions
	case item.DirectStoryReplyMessage != nil:
		return item.DirectStoryReplyMessage.Reactions
	case item.StickerMessage != nil:
		return item.StickerMessage.Reactions
	case item.Poll != nil:
		return item.Poll.Reactions
	}
	return nil
}

func (t *translator) receiptsOf(item *chatItem) (receipts []mirror.Event) {
	if item.Outgoing == nil {
		return nil
	}
	for _, status := range item.Outgoing.SendStatus {
		by := t.directory.recipients[status.RecipientID]
		if by.kind != personRecipient {
			continue
		}
		receipt := mirror.Event{From: by.from, Sent: int64(cmp.Or(status.Timestamp, item.DateSent))}
		switch {
		case status.Read != nil, status.Viewed != nil:
			receipt.Kind = mirror.Read
		case status.Delivered != nil:
			receipt.Kind = mirror.Delivered
		default:
			continue
		}
		receipts = append(receipts, receipt)
	}
	return receipts
}

// votesOf returns each voter's choice. The export lists the voters of each option instead.
func (t *translator) votesOf(p *poll, base mirror.Event) (votes []mirror.Event) {
	byVoter := map[number]mirror.Event{}
	for index, option := range p.Options {
		for _, v := range option.Votes {
			voter, known := t.person(v.VoterID)
			if !known {
				continue
			}
			earlier := byVoter[v.VoterID]
			byVoter[v.VoterID] = mirror.Event{
				Kind: mirror.Voted, Chat: base.Chat, From: voter.from, Sent: base.Sent,
				Options: append(earlier.Options, index), VoteCount: max(earlier.VoteCount, int64(v.VoteCount)),
			}
		}
	}
	for _, voter := range slices.Sorted(maps.Keys(byVoter)) {
		votes = append(votes, byVoter[voter])
	}
	return votes
}
