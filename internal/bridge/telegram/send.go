package telegram

// This file implements [bridge.Sender].

import (
	"context"

	"github.com/go-telegram/bot"
	"github.com/go-telegram/bot/models"

	"github.com/wigwag-mcp/wigwag/internal/bridge"
	"github.com/wigwag-mcp/wigwag/internal/bridge/styled"
	"github.com/wigwag-mcp/wigwag/internal/hub/botchat"
	"github.com/wigwag-mcp/wigwag/internal/loop"
	"github.com/wigwag-mcp/wigwag/internal/request/match"
)

func (p *Phone) SafeName(name string) string { return match.SafeName(name) }

func (p *Phone) CheckText(_ context.Context, agentText string) error {
	if match.Imitates(agentText) {
		return bridge.ErrCannotShow
	}
	return nil
}

func (p *Phone) Send(ctx context.Context, message bridge.Message) error {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return err
	}
	if to.isNobody() {
		return nil
	}
	if message.Repeat {
		message.Text = append(styled.Text{}, message.Text...).Add(match.RepeatMark, styled.Plain)
	}
	record := botchat.Message{Kind: botchat.FromAgent, ChatID: message.Origin.ChatID, MessageID: message.Origin.MessageID}
	if len(message.Files) > 0 {
		return p.sendFiles(ctx, to, message, record)
	}
	return p.sendText(ctx, to, message.Text, record)
}

func (p *Phone) Announce(ctx context.Context, origin bridge.Origin, line string) error {
	to, err := p.pairing(ctx, p.chat.Read())
	if err != nil {
		return err
	}
	if to.isNobody() {
		return nil
	}
	record := botchat.Message{Kind: botchat.Notice}
	if origin.ChatID != "" {
		// It stands for an agent's message.
		record = botchat.Message{Kind: botchat.FromAgent, ChatID: origin.ChatID, MessageID: origin.MessageID}
	}
	return p.sendText(ctx, to, styled.Text{}.Add(match.NoticePrefix+line, styled.Plain), record)
}

// ShowTyping is never called, since [Channel] has no typing sign.
func (p *Phone) ShowTyping(context.Context, bool) error { return nil }

func textParams(to pairing, message styled.Text) bot.SendMessageParams {
	return bot.SendMessageParams{ChatID: to.userID, Text: message.String(), Entities: entitiesOf(message), LinkPreviewOptions: noPreview}
}

// sendText sends as many messages as the text needs, and records each as record says.
func (p *Phone) sendText(ctx context.Context, to pairing, message styled.Text, record botchat.Message) error {
	for _, part := range fitted(message, maxTextUnits) {
		if err := p.sendAndRecord(ctx, to, p.sending(ctx, textParams(to, part)), recordAs(ctx, record)); err != nil {
			return err
		}
	}
	return nil
}

// A send is one call that puts messages on the phone. It may be made again after a refusal.
type send func() ([]*models.Message, error)

// sending returns the send of one text. params are those of sendMessage.
func (p *Phone) sending(ctx context.Context, params any) send {
	return func() ([]*models.Message, error) {
		var sent models.Message
		err := p.api.call(ctx, "sendMessage", params, &sent)
		return []*models.Message{&sent}, err
	}
}

// A recorder stores what a message that was just sent is.
type recorder func(botchat.Tx, *models.Message) error

func recordAs(ctx context.Context, record botchat.Message) recorder {
	return func(tx botchat.Tx, sent *models.Message) error {
		record.ID, record.SentAt = sent.ID, sentAt(sent)
		return tx.SaveMessage(ctx, record)
	}
}

// sendAndRecord makes a send in its turn, unless the account has been unpaired by then.
func (p *Phone) sendAndRecord(ctx context.Context, to pairing, attempt send, record recorder) error {
	p.unrecorded.Add(1)
	defer p.unrecorded.Add(-1)
	var sent []*models.Message
	err := p.pace.inTurn(ctx, func() error {
		current, err := p.pairing(ctx, p.chat.Read())
		if err != nil {
			return err
		}
		if current != to {
			return nil
		}
		sent, err = attempt()
		return err
	})
	if err != nil {
		return err
	}
	defer loop.Nudge(p.callQueued)
	return p.updateFor(ctx, to, func(tx botchat.Tx) error {
		for _, message := range sent {
			if err := record(tx, message); err != nil {
				return err
			}
		}
		return nil
	})
}
