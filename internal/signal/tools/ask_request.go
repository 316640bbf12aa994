package tools

// This file has the arguments and the result that a question and a permission request share.

import (
	"context"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/page"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
)

const (
	// replyTool is the expected_reply_via of a result.
	replyTool = "signal_check_replies"
	// requestTextBytes is the part of a page for an answer, comments and options. The rest is for the other fields.
	requestTextBytes = page.MaxBytes - 3_000
)

var waitSeconds = bounds{least: 0, usual: 0, most: 3600}

type waitArgs struct {
	Wait *int `json:"wait_seconds,omitempty" empty:"omitted" jsonschema:"at most 50; repeat with signal_request_read"`
}

func (args waitArgs) duration() (time.Duration, error) {
	seconds, err := waitSeconds.apply("wait_seconds", args.Wait)
	return time.Duration(seconds) * time.Second, err
}

// openArgs are the last arguments of a question and of a permission request.
type openArgs struct {
	waitArgs
	Expiry *int `json:"expires_in_seconds,omitempty" empty:"omitted" jsonschema:"default 24 h"`
	addressArgs
}

// complete adds the expiry to a request, and cleans it.
func (args openArgs) complete(asked request.Spec) (request.Spec, error) {
	if args.Expiry != nil {
		expiry, err := request.ParseExpiry(*args.Expiry)
		if err != nil {
			return request.Spec{}, err
		}
		asked.Expiry = expiry
	}
	asked, err := asked.Clean()
	if err != nil {
		return request.Spec{}, err
	}
	if size := page.Size(asked.Options); size > request.MaxSignalOptionBytes {
		return request.Spec{}, fault.Invalid("The options have %d bytes, and the limit is %d, so nothing was sent. Put the details in the question.",
			size, request.MaxSignalOptionBytes)
	}
	return asked, nil
}

// openRequest sends a request, and waits for it as long as the arguments say.
func (p *Provider) openRequest(ctx context.Context, asker account.Asker, args openArgs, asked request.Spec) (ask.Request, error) {
	wait, err := args.duration()
	if err != nil {
		return ask.Request{}, err
	}
	asked, err = args.complete(asked)
	if err != nil {
		return ask.Request{}, err
	}
	policy, err := p.askPolicy(asker.Account)
	if err != nil {
		return ask.Request{}, err
	}
	waiting := account.Waiting{For: wait, Fits: fitsInPage(asker.Account, page.Size(asked.Options))}
	opened, err := asker.Ask(ctx, policy, args.addressing(), asked, waiting)
	if err != nil {
		return ask.Request{}, withRequestID(err, opened)
	}
	return opened, nil
}

// withRequestID adds a request's id to the fault of a send that is in doubt, so that the agent can still wait for the answer.
func withRequestID(err error, pending ask.Request) error {
	failure, isFault := fault.As(err)
	if !isFault || pending.ID == "" {
		return err
	}
	detailed := *failure
	detailed.Details = map[string]any{"request_id": pending.ID, "code": pending.Code}
	maps.Copy(detailed.Details, failure.Details)
	return &detailed
}

// requestState is where a request stands.
type requestState struct {
	RequestID string         `json:"request_id"`
	Code      string         `json:"code"`
	Status    request.Status `json:"status"`
	// Unconfirmed says that no copy is known to have reached the phone.
	Unconfirmed  bool    `json:"unconfirmed,omitempty"`
	AskedByOther bool    `json:"asked_by_another_agent,omitempty"`
	Answer       string  `json:"answer,omitempty"`
	AnswerCut    bool    `json:"answer_cut,omitempty"`
	Option       int     `json:"option,omitempty"`
	Comments     []reply `json:"comments"`
	// EarlierComments and MoreComments count those that did not fit, before and after Comments.
	EarlierComments int    `json:"earlier_comments,omitempty"`
	MoreComments    int    `json:"more_comments,omitempty"`
	ExpiresAt       string `json:"expires_at"`
	NextStep        string `json:"next_step,omitempty"`
}

// fitsInPage measures a request's answer and comments, for a result that spends optionsBytes on repeating the options.
func fitsInPage(a *account.Account, optionsBytes int) ask.Fits {
	return func(r ask.Request) bool {
		answer := page.CutString(r.Answer, requestBodyBytes)
		return optionsBytes+page.Size(answer)+page.Size(showComments(a, r.Comments)) <= requestTextBytes
	}
}

// adviceWhilePending adds to advice on waiting why the request may not be on the phone, and why no reply can arrive.
func adviceWhilePending(ctx context.Context, a *account.Account, r ask.Request, advice string) string {
	switch {
	case r.ResendCause.ForAgent != "":
		advice = r.ResendCause.ForAgent + " wigwag goes on trying to send it, so do not ask again. " + advice
	case r.Unconfirmed:
		advice += " It may not be on the phone, and is not being sent again: see signal_health, or cancel it and ask anew."
	}
	return withReceiveProblem(ctx, a.Label, advice)
}

func showRequest(ctx context.Context, a *account.Account, r ask.Request) requestState {
	shown := requestState{
		RequestID: r.ID, Code: r.Code, Status: r.Status, Unconfirmed: r.Unconfirmed, AskedByOther: r.AskedByOther,
		Answer: page.CutString(r.Answer, requestBodyBytes), Option: r.Option,
		Comments: showComments(a, r.Comments), EarlierComments: r.EarlierComments, MoreComments: r.LaterComments,
		ExpiresAt: inbox.ShowTime(r.ExpiresAt),
	}
	answerFits := shown.Answer == r.Answer
	shown.AnswerCut = r.AnswerCut || !answerFits

	var steps []string
	if r.LaterComments > 0 {
		steps = append(steps, "The owner wrote more. Get it with signal_request_read before you act.")
	}
	switch {
	case r.AskedByOther && r.Status != request.Pending:
		steps = append(steps, "Another agent asked this, so do not act on it: the owner may still change it. Ask for yourself.")
	case r.Origin == ask.FromHeldWrite && r.Status == request.Approved:
		steps = append(steps, "Repeat the held call to send it, unless you already have.")
	case r.Status == request.Expired && r.Unconfirmed:
		steps = append(steps, "The owner may never have seen it, since its sending failed. See signal_health before you ask again.")
	case r.Status == request.Pending:
		steps = append(steps, adviceWhilePending(ctx, a, r, "Nothing is settled. Wait with signal_request_read."))
	}
	if r.AnswerCut {
		steps = append(steps, restIsLost)
	}
	if !answerFits && r.AnswerReply != 0 {
		steps = append(steps, fmt.Sprintf("For the whole answer, call %s.", howToReadOn(r.AnswerReply, 0, r.Session)))
	}
	if r.EarlierComments > 0 {
		steps = append(steps, "signal_check_replies with this session_id lists the earlier comments.")
	}
	shown.NextStep = strings.Join(steps, " ")
	return shown
}
