package telegram

// This file implements [bridge.ProgressPhone]: one silent message for each turn, edited in place and deleted when the turn ends.

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// editEvery is the least time between two edits of one message.
	editEvery = 3 * time.Second
	// maxShownTurns keeps edits from using up the chat's pace. The turns that began first are shown.
	maxShownTurns = 5
	// A message shows so many characters of the step, and of the end of the answer so far.
	maxStep, maxTail = 200, 500
)

// shownTurn is what a progress message says, and since when.
type shownTurn struct {
	text string
	at   time.Time
}

func turnShownBy(message botchat.Message) bridge.TurnID {
	return bridge.TurnID{ChatID: message.ChatID, AgentID: message.AgentID, StartedAt: time.UnixMilli(message.TurnStartedAt)}
}

// ShowTurns goes by the stored messages, so it also clears away those that a crash left.
func (p *Phone) ShowTurns(ctx context.Context, turns []bridge.Turn) error {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return err
	}
	if to.isNobody() {
		clear(p.shownTurns)
		return nil
	}
	messages, err := p.chat.Read().ProgressMessages(ctx)
	if err != nil {
		return err
	}
	unshown := slices.Clone(turns[:min(len(turns), maxShownTurns)])
	for _, message := range messages {
		i := slices.IndexFunc(unshown, func(turn bridge.Turn) bool { return turn.Is(turnShownBy(message)) })
		if i < 0 {
			err = p.removeProgress(ctx, to, message)
		} else {
			err = p.editProgress(ctx, to, message.ID, unshown[i])
			unshown = slices.Delete(unshown, i, i+1)
		}
		if err != nil {
			return err
		}
	}
	for _, turn := range unshown {
		if err := p.addProgress(ctx, to, turn); err != nil {
			return err
		}
	}
	return nil
}

func (p *Phone) addProgress(ctx context.Context, to pairing, turn bridge.Turn) error {
	if !p.pace.hasRoom() {
		return nil
	}
	params := textParams(to, drawTurn(turn))
	params.DisableNotification, params.ReplyMarkup = true, stopButton(turn)
	record := recordAs(ctx, botchat.Message{Kind: botchat.Progress, ChatID: turn.ChatID, AgentID: turn.AgentID, TurnStartedAt: turn.StartedAt.UnixMilli()})
	return p.sendAndRecord(ctx, to, p.sending(ctx, params), func(tx botchat.Tx, sent *models.Message) error {
		p.shownTurns[sent.ID] = shownTurn{text: params.Text, at: time.Now()}
		return record(tx, sent)
	})
}

func (p *Phone) editProgress(ctx context.Context, to pairing, messageID int, turn bridge.Turn) error {
	drawn, shown := drawTurn(turn), p.shownTurns[messageID]
	if drawn.String() == shown.text || time.Since(shown.at) < editEvery || !p.pace.hasRoom() {
		return nil
	}
	params := bot.EditMessageTextParams{
		ChatID: to.userID, MessageID: messageID, Text: drawn.String(), Entities: entitiesOf(drawn),
		LinkPreviewOptions: noPreview, ReplyMarkup: stopButton(turn),
	}
	err := p.pace.inTurn(ctx, func() error { return p.api.call(ctx, "editMessageText", params, nil) })
	// Telegram refuses an edit that changes nothing, and one of a message that the owner has deleted.
	if err != nil && !fault.Is(err, fault.InvalidArgument) {
		return err
	}
	p.shownTurns[messageID] = shownTurn{text: params.Text, at: time.Now()}
	return nil
}

// removeProgress keeps the message's chat on record, for a reply that the owner is just writing.
func (p *Phone) removeProgress(ctx context.Context, to pairing, message botchat.Message) error {
	delete(p.shownTurns, message.ID)
	defer loop.Nudge(p.callQueued)
	return p.updateFor(ctx, to, func(tx botchat.Tx) error {
		if err := tx.SaveMessage(ctx, botchat.Message{ID: message.ID, SentAt: message.SentAt, Kind: botchat.Notice, ChatID: message.ChatID}); err != nil {
			return err
		}
		const deletableFor = 47 * time.Hour // Telegram deletes no message after two days.
		if tx.Now-message.SentAt > deletableFor.Milliseconds() {
			return queueButtonRemoval(ctx, tx, to.userID, message.ID)
		}
		return queueCall(ctx, tx, "deleteMessage", bot.DeleteMessageParams{ChatID: to.userID, MessageID: message.ID})
	})
}

func stopButton(turn bridge.Turn) models.ReplyMarkup {
	if !turn.CanStop {
		return nil
	}
	return keyboard([][]models.InlineKeyboardButton{{{Text: "Stop", CallbackData: stopData}}})
}

// drawTurn has one line of wigwag's own. The agent's words follow behind the gutter, unless they imitate wigwag.
func drawTurn(turn bridge.Turn) styled.Text {
	state := " is working…"
	if turn.Waits {
		state = " waits for you."
	}
	drawn := styled.Text{}.Add(match.NoticePrefix, styled.Plain).Add("["+turn.Author+"]", styled.Bold).Add(state, styled.Plain)
	addWords := func(words string, style styled.Style) {
		if words != "" && !match.Imitates(words) {
			drawn = append(drawn, styled.Text{}.Add("\n"+words, style).Indent(bridge.Gutter)...)
		}
	}
	addWords(text.Shorten(turn.Step, maxStep), styled.Italic)
	addWords(tailOf(turn.Text), styled.Plain)
	return drawn
}

func tailOf(answer string) string {
	characters := []rune(strings.TrimSpace(answer))
	if len(characters) <= maxTail {
		return string(characters)
	}
	return "…" + string(characters[len(characters)-maxTail:])
}
