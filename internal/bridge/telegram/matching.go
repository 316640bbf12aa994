package telegram

// This file puts Telegram's chat in the terms of package match, which is the only place where anything is approved.
//
// Telegram numbers a chat's messages in the order in which it got them, the owner's and the bot's
// alike. So those numbers stand for match's times, and no clock decides what came first.

import (
	"context"
	"math"

	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

// afterAll is later than any message's number.
const afterAll = math.MaxInt32

func inputAt(messageID int, kind match.InputKind, words string, target match.Target) match.Input {
	at := int64(messageID)
	return match.Input{Kind: kind, Text: words, Target: target, MayApprove: true, Sent: at, FirstSent: at, Written: at, Arrived: afterAll}
}

// forMatch returns the request for package match. It has no deadline there, since the hub decides whether a verdict came in time.
func (r storedRequest) forMatch() match.Request {
	return match.Request{
		ID: r.id, Code: r.buttonKey, Session: r.Author, Kind: r.Kind, Options: r.Options, Choices: r.Choices, MustChoose: r.MustChoose,
		ToOwner: true, Origin: match.FromHub, HasButtons: true, TakesCommands: r.TakesCommands,
		OpenedAt: int64(r.ShownBy), ExpiresAt: afterAll, State: r.State,
	}
}

// chatBefore is the chat as a message with this id finds it.
func (a *arrival) chatBefore(ctx context.Context, messageID int) (match.Chat, error) {
	previous, err := a.tx.MessageBefore(ctx, messageID)
	if err != nil {
		return match.Chat{}, err
	}
	open, err := loadOpenRequests(ctx, a.tx.TelegramReader)
	if err != nil {
		return match.Chat{}, err
	}
	chat := match.Chat{IsOwners: true}
	if previous.Kind == botchat.Asking {
		chat.LatestRequest = previous.RequestID
	}
	for _, asked := range open {
		candidate := asked.forMatch()
		if asked.ShownBy == 0 {
			candidate.OpenedAt = afterAll // It may be on the phone, so it counts as pending. Nothing shows that it came first.
		}
		if candidate.Status == request.Pending || candidate.Revocable() {
			chat.Open = append(chat.Open, candidate)
		}
	}
	return chat, nil
}

// saveResult stores the state that a reply or a press has left its request in.
func (a *arrival) saveResult(ctx context.Context, result match.Result, words string) (storedRequest, error) {
	asked, err := decodeRequest(a.tx.Request(ctx, result.Request.ID))
	if err != nil {
		return storedRequest{}, err
	}
	after := result.Request.State
	after.ObjectedAt = 0 // Updates come in order, so no yes can arrive after the no that followed it.
	if asked.concluded || after == asked.State {
		return asked, nil
	}
	asked.State, asked.Words = after, result.Answer
	if after.Status == request.Declined && result.Comment {
		asked.Words = words // The no gives a reason.
	}
	return asked, asked.save(ctx, a.tx)
}

// requestShownBy finds the request that a message of the bot's shows. known is its record, if it has one.
func (a *arrival) requestShownBy(ctx context.Context, message *models.Message, known botchat.Message) (storedRequest, error) {
	if known.Kind == botchat.Asking {
		return decodeRequest(a.tx.Request(ctx, known.RequestID))
	}
	if known.ID != 0 || message.From == nil || message.From.ID != a.botID {
		return storedRequest{}, nil
	}
	// A crash can come between a send and its record. The buttons, which only the bot can set, then say what it is.
	data := buttonData(message)
	if len(data) == 0 {
		return storedRequest{}, nil
	}
	key, _ := cutButtonData(data[0])
	asked, err := decodeRequest(a.tx.RequestWithButton(ctx, key))
	if err != nil {
		return storedRequest{}, err
	}
	if !asked.exists() {
		return storedRequest{}, nil
	}
	return asked, a.tx.SaveMessage(ctx, asked.recordOf(message))
}

// reopen drops a verdict that the hub does not have yet.
func (a *arrival) reopen(ctx context.Context, asked storedRequest, reason string) error {
	return asked.reopen(ctx, a.tx, a.bot.UserID, reason)
}
