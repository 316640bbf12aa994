package tools

import "github.com/wigwag-mcp/wigwag/internal/signal/account"

// onMessage are the first arguments of a write about a message.
type onMessage struct {
	Chat string `json:"chat" jsonschema:"a chat id"`
	ID   string `json:"id" jsonschema:"a message id"`
}

type editArgs struct {
	onMessage
	Text string `json:"text" jsonschema:"the whole new text, up to 4,000 characters"`
	commonWriteArgs
}

func (a editArgs) write() account.Write {
	return account.Write{Action: account.Edit, Chat: a.Chat, Message: a.ID, Text: a.Text, Key: a.Key}
}

type editResult struct {
	writeResult
	Time      string `json:"time"`
	EditsLeft int    `json:"edits_left"`
}

func (p *Provider) messageEdit() *Tool {
	return declareWrite[editArgs](p, spec{
		name: "signal_message_edit", toolset: actionsSet, class: Overwrite,
		title:  phrase{"Edit a Signal message", "Signal メッセージを編集"},
		intent: phrase{"Replace the text of a message of yours", "あなたのメッセージの本文を置き換えます"},
		description: "Replace the text of the user's own Signal message, within 24 hours and up to 10 times. " +
			"Mentions and styles are lost, and readers can see the earlier text.",
	}, func(w writeResult, o account.Outcome) editResult {
		return editResult{writeResult: w, Time: showTime(o.Sent), EditsLeft: o.EditsLeft}
	})
}
