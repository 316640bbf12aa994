package telegram

// This file implements [bridge.Requests].

import (
	"context"
	"crypto/rand"
	"slices"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

// maxOpenRequests bounds the work that each of the owner's messages causes.
const maxOpenRequests = 100

func (p *Phone) Ask(ctx context.Context, wanted bridge.Request) error {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return err
	}
	if to.isNobody() {
		return nil
	}
	pages, err := pagesOf(wanted)
	if err != nil {
		return err
	}
	var asked storedRequest
	err = p.updateFor(ctx, to, func(tx botchat.Tx) (err error) {
		asked, err = openRequest(ctx, tx, wanted, pages)
		return err
	})
	if err != nil {
		return err
	}
	if asked.State.Status != request.Pending {
		return nil // An earlier copy was answered, or the account has just been unpaired.
	}

	// Only the last page has buttons, so nothing can be approved before all of it has arrived.
	for i, page := range pages[:len(pages)-1] {
		if err := p.sendText(ctx, to, asked.draw(i+1, page, asked.IsRepeat, ""), botchat.Message{Kind: botchat.Notice}); err != nil {
			return err
		}
	}
	params := textParams(to, asked.draw(asked.Pages, asked.LastPage, asked.IsRepeat, asked.howToAnswer()))
	params.ReplyMarkup = keyboard(asked.buttons())
	return p.sendAndRecord(ctx, to, p.sending(ctx, params), func(tx botchat.Tx, sent *models.Message) error {
		return recordShown(ctx, tx, to, asked.id, sent)
	})
}

// openRequest stores a request, or marks it as a repeat if it is here already.
func openRequest(ctx context.Context, tx botchat.Tx, wanted bridge.Request, pages []string) (asked storedRequest, err error) {
	asked, err = decodeRequest(tx.Request(ctx, wanted.ID))
	if err != nil {
		return storedRequest{}, err
	}
	if asked.exists() {
		asked.IsRepeat = true
		return asked, asked.save(ctx, tx)
	}
	open, err := tx.OpenRequests(ctx)
	if err != nil {
		return storedRequest{}, err
	}
	if len(open) >= maxOpenRequests {
		return storedRequest{}, bridge.ErrCannotShow
	}
	latest, err := tx.MessageBefore(ctx, afterAll)
	if err != nil {
		return storedRequest{}, err
	}
	spec := wanted.Spec
	asked = storedRequest{
		id: wanted.ID, buttonKey: rand.Text(), askedAt: tx.Now, Origin: wanted.Origin, Author: wanted.Author,
		Kind: spec.Kind, Options: spec.Options, Choices: spec.Choices, MustChoose: spec.MustChoose, TakesCommands: wanted.TakesCommands,
		LastPage: pages[len(pages)-1], Pages: len(pages), AskedAfter: latest.ID, State: match.State{Status: request.Pending},
	}
	return asked, asked.save(ctx, tx)
}

// recordShown records the message that has a request's buttons. The request may have been concluded while that was on its way.
func recordShown(ctx context.Context, tx botchat.Tx, to pairing, requestID string, sent *models.Message) error {
	asked, err := decodeRequest(tx.Request(ctx, requestID))
	if err != nil {
		return err
	}
	if !asked.exists() {
		return queueButtonRemoval(ctx, tx, to.userID, sent.ID)
	}
	shown, err := tx.RequestMessages(ctx, requestID)
	if err != nil {
		return err
	}
	if err := tx.SaveMessage(ctx, asked.recordOf(sent)); err != nil {
		return err
	}
	if asked.ShownBy == 0 {
		asked.ShownBy = sent.ID
	}
	if err := asked.save(ctx, tx); err != nil {
		return err
	}
	wasEdited := slices.ContainsFunc(shown, func(known botchat.Message) bool { return known.ID == sent.ID })
	if !asked.concluded || wasEdited {
		return nil
	}
	if err := queueButtonRemoval(ctx, tx, to.userID, sent.ID); err != nil {
		return err
	}
	return queueNotice(ctx, tx, to.userID, match.Noticef("%s.", asked.describe()).Text)
}

func (p *Phone) OpenRequests(ctx context.Context) ([]bridge.OpenRequest, error) {
	stored, err := loadOpenRequests(ctx, p.chat.Read())
	var open []bridge.OpenRequest
	for _, asked := range stored {
		open = append(open, bridge.OpenRequest{ID: asked.id, Sent: asked.ShownBy != 0, Decided: asked.State.Status != request.Pending})
	}
	return open, err
}

// editRequest runs edit on a request that is open, with the account that it was put to.
func (p *Phone) editRequest(ctx context.Context, id string, edit func(botchat.Tx, storedRequest, pairing) error) error {
	defer loop.Nudge(p.callQueued)
	return p.chat.Update(ctx, func(tx botchat.Tx) error {
		to, err := p.pairing(ctx, tx.TelegramReader)
		if err != nil {
			return err
		}
		if to.isNobody() {
			return nil
		}
		asked, err := decodeRequest(tx.Request(ctx, id))
		if err != nil {
			return err
		}
		if !asked.exists() || asked.concluded {
			return nil
		}
		return edit(tx, asked, to)
	})
}

func (p *Phone) Verdict(ctx context.Context, open bridge.OpenRequest) (verdict bridge.Verdict, err error) {
	err = p.editRequest(ctx, open.ID, func(tx botchat.Tx, asked storedRequest, _ pairing) error {
		verdict = bridge.Verdict{Status: asked.State.Status, Text: asked.Words}
		switch picked := asked.State.Option; {
		case verdict.Status == request.Pending:
			return nil
		case verdict.Status == request.Approved:
			verdict.Choice = picked
		case picked > 0:
			verdict.Text = asked.Options[picked-1]
		}
		asked.State.Final = true
		return asked.save(ctx, tx)
	})
	return verdict, err
}

func (p *Phone) Reopen(ctx context.Context, open bridge.OpenRequest, reason string) error {
	return p.editRequest(ctx, open.ID, func(tx botchat.Tx, asked storedRequest, to pairing) error {
		return asked.reopen(ctx, tx, to.userID, reason)
	})
}

// Conclude edits each copy of the request, which takes its buttons away and rings nothing.
func (p *Phone) Conclude(ctx context.Context, open bridge.OpenRequest, outcome bridge.Outcome) error {
	return p.editRequest(ctx, open.ID, func(tx botchat.Tx, asked storedRequest, to pairing) error {
		shown, err := tx.RequestMessages(ctx, asked.id)
		if err != nil {
			return err
		}
		ended := asked.draw(asked.Pages, asked.LastPage, false, asked.howItEnded(outcome))
		for _, message := range shown {
			edit := bot.EditMessageTextParams{
				ChatID: to.userID, MessageID: message.ID, Text: ended.String(), Entities: entitiesOf(ended), LinkPreviewOptions: noPreview,
			}
			if err := queueCall(ctx, tx, "editMessageText", edit); err != nil {
				return err
			}
		}
		if err := clearUnrecordedCopies(ctx, tx, to, asked); err != nil {
			return err
		}
		asked.concluded, asked.LastPage, asked.Words = true, "", ""
		asked.State = match.State{Status: outcome.Status, Option: outcome.Choice, Final: true}
		return asked.save(ctx, tx)
	})
}

// clearUnrecordedCopies takes the buttons from the copies whose send was cut short. Telegram cannot list a chat,
// but its ids rise one by one, so a copy has one of the ids without a record between the first try and the repeat.
// Where that id is not a message of the bot's in this chat, Telegram refuses the edit.
func clearUnrecordedCopies(ctx context.Context, tx botchat.Tx, to pairing, asked storedRequest) error {
	if !asked.IsRepeat {
		return nil
	}
	const maxGuesses = 5 // Each takes a turn from the chat's pace.
	for id, guesses := asked.ShownBy-1, 0; id > asked.AskedAfter && guesses < maxGuesses; id-- {
		known, err := tx.Message(ctx, id)
		if err != nil {
			return err
		}
		if known.ID != 0 {
			continue
		}
		if err := queueButtonRemoval(ctx, tx, to.userID, id); err != nil {
			return err
		}
		guesses++
	}
	return nil
}
