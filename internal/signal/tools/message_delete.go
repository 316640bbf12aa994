package tools

import "github.com/wigwag-mcp/wigwag/internal/signal/account"

type deleteArgs struct {
	onMessage
	commonWriteArgs
}

func (a deleteArgs) write() account.Write {
	return account.Write{Action: account.Delete, Chat: a.Chat, Message: a.ID, Key: a.Key}
}

type deleteResult struct {
	writeResult
	Deleted bool `json:"deleted"`
}

func (p *Provider) messageDelete() *Tool {
	return declareWrite[deleteArgs](p, spec{
		name: "signal_message_delete", toolset: actionsSet, class: Administrative,
		title:       phrase{"Delete a Signal message", "Signal メッセージを削除"},
		intent:      phrase{"Delete a message of yours for everyone", "あなたのメッセージを全員の端末から削除します"},
		description: "Delete the user's own Signal message for everyone, within 24 hours. It cannot be undone, so do it only when they ask.",
	}, func(w writeResult, _ account.Outcome) deleteResult {
		return deleteResult{writeResult: w, Deleted: true}
	})
}
