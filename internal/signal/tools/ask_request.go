package tools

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

var waitSeconds = bounds{0, 0, 3600}

const replyTool = "signal_check_replies"

type waiting struct {
	Wait *int `json:"wait_seconds,omitempty" jsonschema:"at most 50; repeat with signal_request_read"`
}

func (w waiting) duration() (time.Duration, error) {
	seconds, err := waitSeconds.apply("wait_seconds", w.Wait)
	return time.Duration(seconds) * time.Second, err
}

// opening are the last arguments of a question and of a permission request.
type opening struct {
	waiting
	Expiry *int `json:"expires_in_seconds,omitempty" jsonschema:"default 24 h"`
	addressed
}

const (
	// ownersWordsBytes is the part of a page for an answer, comments and options. The rest is for the other fields.
	ownersWordsBytes = page.MaxBytes - 3_000
	// maxOptionsBytes leaves room for an answer beside the options, which the result repeats.
	maxOptionsBytes = ownersWordsBytes - requestBodyBytes
)

// standing is where a request stands.
type standing struct {
	RequestID    string         `json:"request_id"`
	Code         string         `json:"code"`
	Status       request.Status `json:"status"`
	AskedByOther bool           `json:"asked_by_another_agent,omitempty"`
	Answer       string         `json:"answer,omitempty"`
	AnswerCut    bool           `json:"answer_cut,omitempty"`
	Option       int            `json:"option,omitempty"`
	Comments     []reply        `json:"comments"`
	// EarlierComments and MoreComments count those that did not fit, before and after Comments.
	EarlierComments int    `json:"earlier_comments,omitempty"`
	MoreComments    int    `json:"more_comments,omitempty"`
	ExpiresAt       string `json:"expires_at"`
	NextStep        string `json:"next_step,omitempty"`
}

// fitsInPage measures a request's answer and comments, for a result that spends taken bytes on options.
func fitsInPage(a *account.Account, taken int) ask.Fits {
	return func(r ask.Request) bool {
		answer := cutToBytes(r.Answer, requestBodyBytes)
		return taken+page.Size(answer)+page.Size(showComments(a, r.Comments)) <= ownersWordsBytes
	}
}

func showRequest(ctx context.Context, a *account.Account, r ask.Request) standing {
	shown := standing{
		RequestID: r.ID, Code: r.Code, Status: r.Status, AskedByOther: r.AskedByOther,
		Answer: cutToBytes(r.Answer, requestBodyBytes), Option: r.Option,
		Comments: showComments(a, r.Comments), EarlierComments: r.EarlierComments, MoreComments: r.LaterComments,
		ExpiresAt: inbox.ShowTime(r.ExpiresAt),
	}
	shown.AnswerCut = shown.Answer != r.Answer

	var steps []string
	if r.LaterComments > 0 {
		steps = append(steps, "The owner wrote more. Get it with signal_request_read before you act.")
	}
	switch {
	case r.AskedByOther && r.Status != request.Pending:
		steps = append(steps, "Another agent asked this, so do not act on it: the owner may still change it. Ask for yourself.")
	case r.Origin == ask.FromHeldWrite && r.Status == request.Approved:
		steps = append(steps, "Repeat the held call to send it, unless you already have.")
	case r.Status == request.Pending:
		steps = append(steps, strings.TrimSpace("Nothing is settled. Wait with signal_request_read. "+whyDeaf(ctx, a.Label)))
	}
	if shown.AnswerCut && r.AnswerReply != 0 {
		steps = append(steps, fmt.Sprintf("For the whole answer, call %s.", howToReadOn(r.AnswerReply, 0, r.Session)))
	}
	if r.EarlierComments > 0 {
		steps = append(steps, "signal_check_replies with this session_id lists the earlier comments.")
	}
	shown.NextStep = strings.Join(steps, " ")
	return shown
}

// open sends a request, and waits for it as long as the arguments say.
func (p *Provider) open(ctx context.Context, a *account.Account, args opening, draft ask.Draft) (sent delivered, now standing, _ error) {
	wait, err := args.duration()
	if err != nil {
		return sent, now, err
	}
	if most := int(ask.MaxExpiry.Seconds()); args.Expiry != nil && (*args.Expiry < 1 || *args.Expiry > most) {
		return sent, now, fault.Invalid("expires_in_seconds must be 1 to %d. Leave it out for 24 hours.", most)
	} else if args.Expiry != nil {
		draft.Expiry = time.Duration(*args.Expiry) * time.Second
	}
	optionsBytes := page.Size(draft.Options)
	if optionsBytes > maxOptionsBytes {
		return sent, now, fault.Invalid("The options have %d bytes, and the limit is %d, so nothing was sent. Put the details in the question.", optionsBytes, maxOptionsBytes)
	}
	until := time.Now().Add(wait)
	if err := p.address(ctx, a, args.addressed, &draft); err != nil {
		return sent, now, err
	}
	desk, err := p.sendingDesk(ctx, a.Desk())
	if err != nil {
		return sent, now, err
	}
	r, err := desk.Open(ctx, draft)
	if failure, shown := fault.As(err); shown && r.ID != "" {
		details := map[string]any{"request_id": r.ID, "code": r.Code}
		maps.Copy(details, failure.Details)
		return sent, now, &fault.Error{Code: failure.Code, Message: failure.Message, Details: details}
	} else if err != nil {
		return sent, now, err
	}
	sent = showReceipt(a, r.Receipt, r.Session)
	// The request has left, so its caller gets the id however the wait ends.
	if later, err := desk.WaitForPage(ctx, r.ID, time.Until(until), fitsInPage(a, optionsBytes)); err == nil {
		r = later
	}
	return sent, showRequest(ctx, a, r), nil
}
