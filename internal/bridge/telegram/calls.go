package telegram

// This file makes the calls that wigwag owes the owner: notices, receipts, and the edits that take
// buttons away. Each is queued in the commit that causes it, so neither a crash nor an outage loses one.

import (
	"context"
	"encoding/json"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/loop"
)

// receiptEmoji says that the hub has a message. A bot may react with only a few, and no envelope is among them.
const receiptEmoji = "👌"

// A queuedCall is stored as JSON.
type queuedCall struct {
	Method string
	Params json.RawMessage
}

func enqueue(ctx context.Context, tx botchat.Tx, direction botchat.Direction, payload any) error {
	encoded, err := json.Marshal(payload)
	if err != nil {
		return err
	}
	return tx.Enqueue(ctx, direction, tx.Now, string(encoded))
}

func queueCall(ctx context.Context, tx botchat.Tx, method string, params any) error {
	encoded, err := json.Marshal(params)
	if err != nil {
		return err
	}
	return enqueue(ctx, tx, botchat.ToPhone, queuedCall{Method: method, Params: encoded})
}

// queueNotice takes a notice with its prefix.
func queueNotice(ctx context.Context, tx botchat.Tx, userID int64, notice string) error {
	for _, part := range fitted(styled.Text{}.Add(notice, styled.Plain), maxTextUnits) {
		if err := queueCall(ctx, tx, "sendMessage", textParams(pairing{userID: userID}, part)); err != nil {
			return err
		}
	}
	return nil
}

func queueButtonRemoval(ctx context.Context, tx botchat.Tx, userID int64, messageID int) error {
	return queueCall(ctx, tx, "editMessageReplyMarkup", bot.EditMessageReplyMarkupParams{ChatID: userID, MessageID: messageID})
}

func queueReceipt(ctx context.Context, tx botchat.Tx, userID int64, messageID int) error {
	emoji := models.ReactionType{Type: models.ReactionTypeTypeEmoji, ReactionTypeEmoji: &models.ReactionTypeEmoji{Emoji: receiptEmoji}}
	return queueCall(ctx, tx, "setMessageReaction", bot.SetMessageReactionParams{ChatID: userID, MessageID: messageID, Reaction: []models.ReactionType{emoji}})
}

// makeQueuedCalls empties the queue, in order, until ctx ends.
func (p *Phone) makeQueuedCalls(ctx context.Context) {
	for failures := 0; ctx.Err() == nil; {
		found, err := p.makeNextCall(ctx)
		if err != nil {
			p.log.Debug("could not tell the owner on Telegram, and will try again", "error", err)
			loop.Sleep(ctx, max(retries.Wait(failures), fault.RetryAfter(err)))
			failures++
			continue
		}
		failures = 0
		if found {
			continue
		}
		select {
		case <-p.callQueued:
		case <-time.After(time.Minute):
		case <-ctx.Done():
		}
	}
}

func (p *Phone) makeNextCall(ctx context.Context) (found bool, err error) {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return false, err
	}
	if to.isNobody() {
		return false, nil
	}
	entry, err := p.chat.Read().First(ctx, botchat.ToPhone)
	if err != nil {
		return false, err
	}
	if entry.Position == 0 {
		return false, nil
	}
	var next queuedCall
	if err := json.Unmarshal([]byte(entry.Payload), &next); err != nil {
		return false, err
	}
	call := func() error { return p.api.call(ctx, next.Method, next.Params, nil) }
	switch next.Method {
	case "sendMessage":
		err = p.sendAndRecord(ctx, to, p.sending(ctx, next.Params), recordAs(ctx, botchat.Message{Kind: botchat.Notice}))
	case "setMessageReaction":
		err = p.pace.whenAllowed(ctx, call) // It adds no message, and there is one for each that the owner typed.
	default:
		err = p.pace.inTurn(ctx, call)
	}
	// A refusal is final, as when the owner has deleted the message or it is edited already.
	if err != nil && !fault.Is(err, fault.InvalidArgument) {
		return false, err
	}
	return true, p.updateFor(ctx, to, func(tx botchat.Tx) error { return tx.Dequeue(ctx, entry) })
}
