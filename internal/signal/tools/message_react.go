package tools

import "github.com/wigwag-mcp/wigwag/internal/signal/account"

type reactArgs struct {
	onMessage
	Emoji  string `json:"emoji,omitempty" jsonschema:"one emoji; needed unless removing"`
	Remove bool   `json:"remove,omitempty" jsonschema:"take the user's reaction back"`
	commonWriteArgs
}

func (a reactArgs) write() account.Write {
	w := account.Write{Action: account.React, Chat: a.Chat, Message: a.ID, Emoji: a.Emoji, Key: a.Key}
	if a.Remove {
		w.Action = account.Unreact
	}
	return w
}

type reactResult struct {
	writeResult
	Emoji   string `json:"emoji"`
	Removed bool   `json:"removed,omitempty"`
}

func (p *Provider) messageReact() *Tool {
	return declareWrite[reactArgs](p, spec{
		name: "signal_message_react", toolset: actionsSet, class: Overwrite,
		title:       phrase{"React to a Signal message", "Signal メッセージにリアクション"},
		intent:      phrase{"Set or remove your reaction to a message", "メッセージへのあなたのリアクションを付けるか取り消します"},
		description: "React to a Signal message as the user, replacing their earlier reaction to it, or remove that reaction.",
	}, func(w writeResult, o account.Outcome) reactResult {
		return reactResult{writeResult: w, Emoji: o.Emoji, Removed: o.Action == account.Unreact}
	})
}
