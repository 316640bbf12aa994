package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
)

type questionArgs struct {
	Question string `json:"question"`
	// Options is any, since models also send the list as one string.
	Options any `json:"options,omitempty" jsonschema:"a list of choices"`
	opening
}

type questionResult struct {
	delivered
	QuestionSentAt string   `json:"question_sent_at"`
	OptionsParsed  []string `json:"options_parsed"`
	ReplyVia       string   `json:"expected_reply_via"`
	standing
}

func (p *Provider) sendQuestion() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_question", class: Add, looseLists: []string{"options"},
		title:       phrase{"Ask the owner on Signal", "Signal でオーナーに質問"},
		intent:      phrase{"Ask you a question", "あなたに質問を送信します"},
		description: "Ask your owner a question that blocks you, on their phone. The answer comes with status answered.",
	}, func(ctx context.Context, a *account.Account, args questionArgs) (none questionResult, err error) {
		draft := ask.Draft{Kind: request.Question}
		if draft.Text, err = required("question", args.Question); err != nil {
			return none, err
		}
		if draft.Options, err = request.ParseOptions(args.Options); err != nil {
			return none, err
		}
		sent, now, err := p.open(ctx, a, args.opening, draft)
		return questionResult{sent, sent.SentAt, draft.Options, replyTool, now}, err
	})
}
