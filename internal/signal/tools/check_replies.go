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

var replyLimit = bounds{least: 1, usual: ask.DefaultReplies, most: ask.MaxReplies}

type repliesArgs struct {
	Since   string `json:"since,omitempty" jsonschema:"ISO time"`
	From    string `json:"from_recipient,omitempty"`
	Session string `json:"session_id,omitempty"`
	Limit   *int   `json:"limit,omitempty" empty:"omitted"`
	Cursor  string `json:"cursor,omitempty" jsonschema:"next from the page before"`
	onAccount
}

type repliesResult struct {
	OK       bool    `json:"ok"`
	Count    int     `json:"count"`
	Messages []reply `json:"messages"`
	receiveState
	Next     string `json:"next,omitempty"`
	NextStep string `json:"next_step,omitempty"`
}

// receiveState says whether replies can arrive.
type receiveState struct {
	ChannelOK bool `json:"receive_channel_ok"`
	Running   bool `json:"subscriber_running"`
}

func showReceiveState(status receiver.Status) receiveState {
	return receiveState{ChannelOK: status.Receiving, Running: status.Service == receiver.Running || status.Service == receiver.Starting}
}

const moreReplies = "There are older replies. Repeat the call with next as cursor."

// longestCursor takes the place of a page's cursor while the page is measured, before its last reply is known.
var longestCursor = fmt.Sprintf("r%d.%d", int64(math.MaxInt64), int64(math.MaxInt64))

func (p *Provider) checkReplies() *Tool {
	return declareAsk(p, spec{
		name: "signal_check_replies", class: Read,
		title:       phrase{"Check replies on Signal", "Signal の返信を確認"},
		description: "List replies to you, or to a session_id, newest first; it clears nothing.",
	}, listReplies)
}

func listReplies(ctx context.Context, asker account.Asker, args repliesArgs) (repliesResult, error) {
	a := asker.Account
	query, err := args.query(ctx, a)
	if err != nil {
		return repliesResult{}, err
	}
	status, err := receiver.Inspect(ctx, a.Label)
	if err != nil {
		return repliesResult{}, err
	}
	if strings.HasPrefix(query.Cursor, restCursorPrefix) {
		rest, err := readRestOfReply(ctx, asker, query)
		if err != nil {
			return repliesResult{}, err
		}
		return showReplies([]reply{rest}, "", status), nil
	}

	show := func(r ask.Reply) reply { return showReply(a, r, 0, listedBodyBytes) }
	query.Fit = func(replies []ask.Reply) int {
		return page.Fit(each(replies, show), func(shown []reply) repliesResult { return showReplies(shown, longestCursor, status) })
	}
	replies, next, err := asker.Replies(ctx, query)
	if err != nil {
		return repliesResult{}, err
	}
	return showReplies(each(replies, show), next, status), nil
}

func showReplies(messages []reply, next string, status receiver.Status) repliesResult {
	result := repliesResult{OK: true, Count: len(messages), Messages: messages, receiveState: showReceiveState(status), Next: next}
	if next != "" {
		result.NextStep = moreReplies
	}
	return result
}

var errNoRest = fault.Invalid("cursor leads to no reply of this session. The owner may have deleted it. Leave cursor out to start at the newest reply.")

// readRestOfReply returns the next part of a reply whose body was cut.
func readRestOfReply(ctx context.Context, asker account.Asker, query ask.ReplyQuery) (reply, error) {
	var id int64
	var offset int
	// The line ends make the scan refuse anything that follows the numbers.
	if _, err := fmt.Sscanf(query.Cursor+"\n", restCursorForm+"\n", &id, &offset); err != nil {
		return reply{}, errNoRest
	}
	if id <= 0 || offset < 0 {
		return reply{}, errNoRest
	}
	found, _, err := asker.Replies(ctx, ask.ReplyQuery{ID: id, Session: query.Session})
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
	return showReply(asker.Account, found[0], offset, listedBodyBytes), nil
}

func (args repliesArgs) query(ctx context.Context, a *account.Account) (ask.ReplyQuery, error) {
	limit, err := replyLimit.apply("limit", args.Limit)
	if err != nil {
		return ask.ReplyQuery{}, err
	}
	query := ask.ReplyQuery{Session: strings.TrimSpace(args.Session), Cursor: strings.TrimSpace(args.Cursor), Limit: limit}
	since, err := parseTime("since", args.Since)
	if err != nil {
		return ask.ReplyQuery{}, err
	}
	if !since.IsZero() {
		query.Since = since.UnixMilli()
	}
	if strings.TrimSpace(args.From) != "" {
		from, err := a.Person(ctx, args.From)
		if err != nil {
			return ask.ReplyQuery{}, err
		}
		query.From = from.Chat
	}
	return query, nil
}
