package telegram

// This file draws buttons, and takes the owner's presses.

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// The data of a request's button is its key, a space, and what the owner would write instead: yes, no or a number.
	approveWord, declineWord = "yes", "no"
	stopData                 = "stop"
	// maxLabel is about what fits on a button. The message has each option and choice in full.
	maxLabel = 40
	// maxToast is Telegram's limit, in characters.
	maxToast = 200
)

func cutButtonData(data string) (key, word string) {
	key, word, _ = strings.Cut(data, " ")
	return key, word
}

// buttons returns the buttons of a pending request, in rows. A label starts with wigwag's own words, so no choice can pass for Approve or Decline.
func (r storedRequest) buttons() (rows [][]models.InlineKeyboardButton) {
	button := func(label, word string) models.InlineKeyboardButton {
		return models.InlineKeyboardButton{Text: text.Shorten(label, maxLabel), CallbackData: r.buttonKey + " " + word}
	}
	decline := button("Decline", declineWord)
	switch {
	case r.Kind == request.Question:
	case r.MustChoose:
		rows = append(rows, []models.InlineKeyboardButton{decline})
	case len(r.Choices) > 0:
		rows = append(rows, []models.InlineKeyboardButton{button("Approve once", approveWord), decline})
	default:
		rows = append(rows, []models.InlineKeyboardButton{button("Approve", approveWord), decline})
	}
	for i, choice := range r.Choices {
		rows = append(rows, []models.InlineKeyboardButton{button(fmt.Sprintf("Choice %d: %s", i+1, match.ShowChoice(choice)), strconv.Itoa(i+1))})
	}
	for i, option := range r.Options {
		rows = append(rows, []models.InlineKeyboardButton{button(fmt.Sprintf("%d) %s", i+1, match.ShowOption(option)), strconv.Itoa(i+1))})
	}
	return rows
}

// keyboard returns nil for no buttons, which leaves the parameter out.
func keyboard(rows [][]models.InlineKeyboardButton) models.ReplyMarkup {
	if len(rows) == 0 {
		return nil
	}
	return models.InlineKeyboardMarkup{InlineKeyboard: rows}
}

func dataOf(rows [][]models.InlineKeyboardButton) (data []string) {
	for _, button := range slices.Concat(rows...) {
		data = append(data, button.CallbackData)
	}
	return data
}

// buttonData lists the callback data of the buttons that a message has, by Telegram's account.
func buttonData(message *models.Message) []string {
	if message.ReplyMarkup == nil {
		return nil
	}
	return dataOf(message.ReplyMarkup.InlineKeyboard)
}

// pressedMessage has only its id and chat if it is too old for Telegram to say more. It is empty for a button outside the bot's chats.
func pressedMessage(press *models.CallbackQuery) *models.Message {
	if old := press.Message.InaccessibleMessage; old != nil {
		return &models.Message{ID: old.MessageID, Chat: old.Chat}
	}
	if press.Message.Message == nil {
		return &models.Message{}
	}
	return press.Message.Message
}

func (a *arrival) takePress(ctx context.Context, press *models.CallbackQuery) error {
	toast, err := a.applyPress(ctx, press)
	a.toasts = append(a.toasts, bot.AnswerCallbackQueryParams{CallbackQueryID: press.ID, Text: text.Shorten(toast, maxToast-1)})
	return err
}

// applyPress goes by the message that was pressed. An app can send any data, so that must be a button of this very message.
func (a *arrival) applyPress(ctx context.Context, press *models.CallbackQuery) (toast string, err error) {
	pressed := pressedMessage(press)
	known, err := a.tx.Message(ctx, pressed.ID)
	if err != nil {
		return "", err
	}
	if known.Kind == botchat.Progress && press.Data == stopData {
		return "Stopping…", enqueue(ctx, a.tx, botchat.ToHub, queuedMessage{Key: "press " + press.ID, Stops: turnShownBy(known)})
	}
	asked, err := a.requestShownBy(ctx, pressed, known)
	if err != nil {
		return "", err
	}
	const nothing = "That button does nothing any more."
	switch {
	case asked.concluded:
		return "Too late: " + asked.describe() + ".", queueButtonRemoval(ctx, a.tx, a.bot.UserID, pressed.ID)
	case !asked.exists() && known.Kind != botchat.Progress:
		return nothing, queueButtonRemoval(ctx, a.tx, a.bot.UserID, pressed.ID)
	case !asked.exists(), !slices.Contains(dataOf(asked.buttons()), press.Data):
		return nothing, nil
	}
	_, word := cutButtonData(press.Data)
	if asked.Kind == request.Question {
		return a.pressOption(ctx, asked, word)
	}
	return a.pressVerdict(ctx, asked, word)
}

// pressOption goes by the number alone, since an option's text may be another's number.
func (a *arrival) pressOption(ctx context.Context, asked storedRequest, number string) (toast string, err error) {
	if asked.State.Status != request.Pending {
		return "Your first answer stands.", nil
	}
	asked.State = match.State{Status: request.Answered, SettledBy: match.ByReaction, Option: request.NumberInList(number, len(asked.Options))}
	return "", asked.save(ctx, a.tx)
}

// pressVerdict shows no toast for a press that counts. The message says so, once the hub has accepted it.
func (a *arrival) pressVerdict(ctx context.Context, asked storedRequest, word string) (toast string, err error) {
	before := asked.forMatch()
	result := match.Match(inputAt(afterAll, match.Reaction, word, match.Target{Kind: match.AtRequest, Request: before}), match.Chat{IsOwners: true})
	changesApproval := before.Revocable() && result.Request.Revocable() && result.Request.Option != before.Option
	if changesApproval {
		// A finger may have hit two buttons, and either can be the wider.
		return "", a.reopen(ctx, asked, "two ways to approve it were pressed at once")
	}
	_, err = a.saveResult(ctx, result, "")
	return strings.TrimPrefix(result.Notice.Text, match.NoticePrefix), err
}
