package tools

import (
	"context"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
)

type questionArgs struct {
	Question string `json:"question"`
	// Options is any, since models also send the list as one string.
	Options any `json:"options,omitempty" jsonschema:"a list of choices"`
	openArgs
}

type questionResult struct {
	sentResult
	QuestionSentAt string   `json:"question_sent_at"`
	OptionsParsed  []string `json:"options_parsed"`
	ReplyVia       string   `json:"expected_reply_via"`
	requestState
}

func (p *Provider) sendQuestion() *Tool {
	return declareAsk(p, spec{
		name: "signal_send_question", class: Add, looseLists: []string{"options"},
		title:       phrase{"Ask the owner on Signal", "Signal でオーナーに質問"},
		intent:      phrase{"Ask you a question", "あなたに質問を送信します"},
		description: "Ask your owner a question that blocks you, on their phone. The answer comes with status answered.",
	}, func(ctx context.Context, asker account.Asker, args questionArgs) (questionResult, error) {
		asked, err := request.ParseQuestion(args.Question, args.Options)
		if err != nil {
			return questionResult{}, err
		}
		opened, err := p.openRequest(ctx, asker, args.openArgs, asked)
		if err != nil {
			return questionResult{}, err
		}
		sent := showReceipt(asker.Account, opened.Receipt, opened.Session)
		return questionResult{
			sentResult: sent, QuestionSentAt: sent.SentAt, OptionsParsed: asked.Options, ReplyVia: replyTool,
			requestState: showRequest(ctx, asker.Account, opened),
		}, nil
	})
}
