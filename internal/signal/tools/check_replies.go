package tools

import (
	"context"
	"fmt"
	"math"
	"strings"
	"unicode/utf8"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
)

var replyLimit = bounds{1, 20, ask.MaxReplies}

type repliesArgs struct {
	Since   string `json:"since,omitempty" jsonschema:"ISO time"`
	From    string `json:"from_recipient,omitempty"`
	Session string `json:"session_id,omitempty"`
	Limit   *int   `json:"limit,omitempty"`
	Cursor  string `json:"cursor,omitempty" jsonschema:"next from the page before"`
	onAccount
}

type repliesResult struct {
	OK       bool    `json:"ok"`
	Count    int     `json:"count"`
	Messages []reply `json:"messages"`
	hearing
	Next     string `json:"next,omitempty"`
	NextStep string `json:"next_step,omitempty"`
}

// hearing says whether replies can arrive.
type hearing struct {
	ChannelOK bool `json:"receive_channel_ok"`
	Running   bool `json:"subscriber_running"`
}

func hearingOf(s receiver.Status) hearing {
	return hearing{s.Receiving, s.Service == receiver.Running || s.Service == receiver.Starting}
}

const moreReplies = "There are older replies. Repeat the call with next as cursor."

// longestCursor stands for the next of a page while that is being measured.
var longestCursor = fmt.Sprintf("r%d.%d", int64(math.MaxInt64), int64(math.MaxInt64))

func (p *Provider) checkReplies() *Tool {
	return declareAsk(p, spec{
		name: "signal_check_replies", class: Read,
		title:       phrase{"Check replies on Signal", "Signal の返信を確認"},
		description: "List replies to you, or to a session_id, newest first; it clears nothing.",
	}, p.listReplies)
}

func (p *Provider) listReplies(ctx context.Context, a *account.Account, args repliesArgs) (none repliesResult, _ error) {
	query, err := args.query(ctx, a)
	if err != nil {
		return none, err
	}
	status, err := receiver.Inspect(ctx, a.Label)
	if err != nil {
		return none, err
	}
	desk, err := p.readingDesk(ctx, a.Inbox())
	if err != nil {
		return none, err
	}
	result := func(messages []reply, next string) repliesResult {
		shown := repliesResult{OK: true, Count: len(messages), Messages: messages, hearing: hearingOf(status), Next: next}
		if next != "" {
			shown.NextStep = moreReplies
		}
		return shown
	}
	if strings.HasPrefix(query.Cursor, "b") {
		rest, err := readOn(ctx, a, desk, query)
		return result([]reply{rest}, ""), err
	}

	show := func(r ask.Reply) reply { return showReply(a, r, 0, listedBodyBytes) }
	query.Fit = func(replies []ask.Reply) int {
		return page.Fit(each(replies, show), func(messages []reply) repliesResult { return result(messages, longestCursor) })
	}
	replies, next, err := desk.Replies(ctx, query)
	return result(each(replies, show), next), err
}

var errNoRest = fault.Invalid("cursor leads to no reply of this session. The owner may have deleted it. Leave cursor out to start at the newest reply.")

// readOn returns the next part of a reply whose body was cut.
func readOn(ctx context.Context, a *account.Account, desk *ask.Desk, query ask.ReplyQuery) (reply, error) {
	var id int64
	var offset int
	if _, err := fmt.Sscanf(query.Cursor+"\n", restCursorForm+"\n", &id, &offset); err != nil {
		return reply{}, errNoRest
	}
	if id <= 0 || offset < 0 {
		return reply{}, errNoRest
	}
	found, _, err := desk.Replies(ctx, ask.ReplyQuery{ID: id, Session: query.Session})
	if err != nil {
		return reply{}, err
	}
	if len(found) == 0 {
		return reply{}, errNoRest
	}
	body := found[0].Body
	if offset >= len(body) || !utf8.RuneStart(body[offset]) {
		return reply{}, errNoRest
	}
	return showReply(a, found[0], offset, listedBodyBytes), nil
}

func (args repliesArgs) query(ctx context.Context, a *account.Account) (q ask.ReplyQuery, err error) {
	q.Session, q.Cursor = strings.TrimSpace(args.Session), strings.TrimSpace(args.Cursor)
	if q.Limit, err = replyLimit.apply("limit", args.Limit); err != nil {
		return q, err
	}
	if since, err := parseTime("since", args.Since); err != nil {
		return q, err
	} else if !since.IsZero() {
		q.Since = since.UnixMilli()
	}
	if strings.TrimSpace(args.From) != "" {
		from, err := a.Person(ctx, args.From)
		q.From = from.Chat
		return q, err
	}
	return q, nil
}
