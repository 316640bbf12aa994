package telegram

// This file implements [bridge.Inbox].

import (
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

const (
	// albumWait is how long an album waits for a further file, since nothing says which is its last.
	albumWait = 1500 * time.Millisecond
	// forwardedWithin is how soon after the owner's own words a forwarded message follows them to their chat.
	forwardedWithin = 10 * time.Second
)

// A queuedMessage waits for the hub. Its exported fields are stored as JSON, so their names must stay.
type queuedMessage struct {
	entry botchat.Queued

	// Key is its [bridge.OwnerMessage.ID]. The hub has stored keys that were made from it, so its form must stay.
	Key string
	// MessageID and SentAt are Telegram's. The press of a Stop button has neither.
	MessageID int
	SentAt    int64
	Text      string
	Files     []incomingFile
	// Album is Telegram's id of the album, for as long as further files may join.
	Album     string
	Quoted    bridge.Origin
	RequestID string
	Stops     bridge.TurnID `json:",omitzero"`
	Overtaken bool
	IsRelayed bool
}

// decodeQueued takes the results of a look-up. It returns the zero message for an empty queue.
func decodeQueued(entry botchat.Queued, err error) (queuedMessage, error) {
	if err != nil {
		return queuedMessage{}, err
	}
	if entry.Position == 0 {
		return queuedMessage{}, nil
	}
	queued := queuedMessage{entry: entry}
	err = json.Unmarshal([]byte(entry.Payload), &queued)
	return queued, err
}

func (q queuedMessage) save(ctx context.Context, tx botchat.Tx) error {
	payload, err := json.Marshal(q)
	if err != nil {
		return err
	}
	q.entry.Payload = string(payload)
	return tx.SaveQueued(ctx, q.entry)
}

func (p *Phone) Next(ctx context.Context) (message bridge.OwnerMessage, found bool, err error) {
	queued, err := decodeQueued(p.chat.Read().First(ctx, botchat.ToHub))
	if err != nil {
		return bridge.OwnerMessage{}, false, err
	}
	if queued.Key == "" {
		return bridge.OwnerMessage{}, false, nil
	}
	if queued.Album != "" {
		waited := time.Since(time.UnixMilli(queued.entry.QueuedAt)).Abs()
		if waited < albumWait {
			time.AfterFunc(albumWait-waited, p.changed)
			return bridge.OwnerMessage{}, false, nil
		}
		if err := p.closeAlbum(ctx); err != nil {
			return bridge.OwnerMessage{}, false, err
		}
		return p.Next(ctx)
	}

	p.unacknowledged = queued
	recent, err := p.activityBefore(ctx, queued)
	return bridge.OwnerMessage{
		ID: queued.Key, Text: queued.Text, Quoted: queued.Quoted, RequestID: queued.RequestID, Stops: queued.Stops,
		Files: describeFiles(queued.Files), Recent: recent,
	}, true, err
}

// closeAlbum keeps further files out of the first message, which must be the same each time that Next returns it.
func (p *Phone) closeAlbum(ctx context.Context) error {
	return p.chat.Update(ctx, func(tx botchat.Tx) error {
		first, err := decodeQueued(tx.First(ctx, botchat.ToHub))
		if err != nil {
			return err
		}
		if first.Album == "" {
			return nil
		}
		first.Album = ""
		return first.save(ctx, tx)
	})
}

// activityBefore says which chats a message without an address can be meant for.
func (p *Phone) activityBefore(ctx context.Context, queued queuedMessage) (recent bridge.Activity, err error) {
	recent.Overtaken = queued.Overtaken
	if queued.IsRelayed {
		// A forward can have no address. Telegram sends the words that the owner adds to it just ahead of it.
		previous, err := p.chat.Read().MessageBefore(ctx, queued.MessageID)
		if err != nil {
			return recent, err
		}
		followsOwner := previous.Kind == botchat.FromOwner && queued.SentAt-previous.SentAt <= forwardedWithin.Milliseconds()
		switch {
		case followsOwner && previous.ChatID == "":
			recent.FollowsUndelivered = true
			return recent, nil
		case followsOwner:
			recent.ChatIDs = []string{previous.ChatID}
			return recent, nil
		}
	}
	recent.ChatIDs, err = p.chat.Read().ActiveChats(ctx, queued.MessageID, queued.SentAt-match.ActiveFor.Milliseconds())
	return recent, err
}

func (p *Phone) Ack(ctx context.Context, id string, receipt bridge.Receipt) error {
	queued := p.unacknowledged
	if id != queued.Key {
		return fmt.Errorf("acknowledge message %s: it is not the next one", id)
	}
	defer loop.Nudge(p.callQueued)
	return p.chat.Update(ctx, func(tx botchat.Tx) error {
		first, err := tx.First(ctx, botchat.ToHub)
		if err != nil {
			return err
		}
		if first.Position != queued.entry.Position {
			return nil // Its account has been unpaired.
		}
		to, err := p.pairing(ctx, tx.TelegramReader)
		if err != nil {
			return err
		}
		if err := tx.Dequeue(ctx, first); err != nil {
			return err
		}
		return showReceipt(ctx, tx, to, queued, receipt)
	})
}

func showReceipt(ctx context.Context, tx botchat.Tx, to pairing, queued queuedMessage, receipt bridge.Receipt) error {
	// With neither a chat nor a notice it was /away or /back, which the hub has taken too.
	isTaken := receipt.ChatID != "" || receipt.Notice == ""
	if isTaken && queued.MessageID != 0 {
		if err := recordDelivery(ctx, tx, queued.MessageID, receipt.ChatID); err != nil {
			return err
		}
		if err := queueReceipt(ctx, tx, to.userID, queued.MessageID); err != nil {
			return err
		}
	}
	if receipt.Notice == "" {
		return nil
	}
	return queueNotice(ctx, tx, to.userID, match.NoticePrefix+receipt.Notice)
}

// recordDelivery notes the chat that a message of the owner's has reached.
func recordDelivery(ctx context.Context, tx botchat.Tx, messageID int, chatID string) error {
	known, err := tx.Message(ctx, messageID)
	if err != nil {
		return err
	}
	if known.ID == 0 {
		return nil // It waited for longer than the retention.
	}
	known.ChatID = chatID
	return tx.SaveMessage(ctx, known)
}
