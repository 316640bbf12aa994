package tools

import "github.com/wigwag-mcp/wigwag/internal/signal/account"

type sendArgs struct {
	Chat    string `json:"chat" jsonschema:"a chat id, never a name or number"`
	Text    string `json:"text" jsonschema:"plain text, up to 4,000 characters"`
	ReplyTo string `json:"reply_to,omitempty" jsonschema:"id of a message to quote"`
	commonWriteArgs
}

func (a sendArgs) write() account.Write {
	return account.Write{Action: account.Send, Chat: a.Chat, Message: a.ReplyTo, Text: a.Text, Key: a.Key}
}

type sendResult struct {
	writeResult
	Time string `json:"time"`
}

func (p *Provider) messageSend() *Tool {
	return declareWrite[sendArgs](p, spec{
		name: "signal_message_send", toolset: sendsSet, class: Add,
		title:  phrase{"Send a Signal message", "Signal メッセージを送信"},
		intent: phrase{"Send a message as you", "あなたの名前でメッセージを送信します"},
		description: "Send a Signal message as the user, to a person or group, when they ask for it. To notify the user, use signal_send_message. " +
			"After the error uncertain it may have arrived: do not send it again without asking them.",
	}, func(w writeResult, o account.Outcome) sendResult {
		return sendResult{writeResult: w, Time: showTime(o.Sent)}
	})
}
