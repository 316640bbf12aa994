package tools

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// usualHoldWait ends before the 60 s at which many hosts cut a call.
const usualHoldWait = 45 * time.Second

// hold returns once the owner has approved text, which shows the write with this pin.
// The approval is the caller's own, whatever session_id its arguments name.
func (p *Provider) hold(ctx context.Context, a *account.Account, pin, text string) (account.Spend, error) {
	session, err := p.ownSession(ctx)
	if err != nil {
		return nil, err
	}
	desk, err := p.sendingDesk(ctx, a.Desk())
	if err != nil {
		return nil, err
	}
	held, err := desk.Hold(ctx, session, pin, text)
	if failure, shown := fault.As(err); shown && held.ID == "" {
		return nil, fault.New(failure.Code, "This write needs the owner's approval, and they could not be asked, so nothing was sent. %s", failure.Message)
	} else if held.ID == "" { // with an id, only the request's own delivery is in doubt
		return nil, err
	}
	now, err := desk.WaitForPage(ctx, held.ID, cmp.Or(p.HoldWait, usualHoldWait), fitsInPage(a, 0))
	if err == nil {
		held = now
	} else if ctx.Err() == nil {
		return nil, err
	}
	// A write's result has no place for comments, so the agent gets them before the write leaves.
	if held.Status == request.Approved && held.NewComments+held.LaterComments == 0 {
		return desk.Spend(held.ID, session, pin), nil
	}
	return nil, p.unapproved(ctx, a, held)
}

func (p *Provider) unapproved(ctx context.Context, a *account.Account, held ask.Request) *fault.Error {
	var failure *fault.Error
	switch held.Status {
	case request.Pending:
		failure = fault.New(fault.Pending, "%s", strings.TrimSpace("The owner's approval is pending, and nothing was sent. "+
			"Repeat this exact call to go on waiting; it picks up the same request. "+whyDeaf(ctx, a.Label)))
	case request.Approved:
		failure = fault.New(fault.Pending, "The owner approved this with a comment, and nothing was sent yet. If it is still what they want, repeat this exact call to send it.")
	case request.Declined:
		failure = fault.New(fault.Declined, "The owner declined this, so nothing was sent. Do not repeat it unless they ask.")
	default:
		failure = fault.New(fault.Declined, "The request for the owner's approval is %s, so nothing was sent. Repeating the call asks anew.", held.Status)
	}
	failure.Details = map[string]any{"request_id": held.ID, "code": held.Code, "status": held.Status}
	if comments := showComments(a, held.Comments); len(comments) > 0 {
		failure.Message += " They wrote something: see comments."
		failure.Details["comments"] = comments
	}
	if held.LaterComments > 0 {
		failure.Message += " They wrote more: get it with signal_request_read."
	}
	return failure
}

// describeWhole is the description that the owner approves. Nothing that would leave is cut
// from it, and the text comes last, where it cannot pose as a fact.
func describeWhole(plan *account.Plan) string {
	bare := *plan
	bare.Files, bare.Text = nil, ""
	d := describe(&bare, English)
	for _, f := range plan.Files {
		d.Headline = sendFilesHeadline.en
		d.Facts = append(d.Facts, Fact{Label: "File", Value: text.RevealLine(fmt.Sprintf("%s, %d bytes, SHA-256 %s, from %s", f.Name, f.Size, f.SHA256, f.Path))})
	}
	if plan.Text != "" {
		d.Text = &Text{Label: wordings[plan.Action].text.en, Body: text.Reveal(plan.Text)}
	}
	return d.String()
}

// describeDraft is [describeWhole] for a note or a request to somebody other than the owner.
func describeDraft(a *account.Account, draft ask.Draft) string {
	d := Description{Headline: "Send a Signal message", Text: &Text{Label: "Message", Body: text.Reveal(draft.Text)}}
	if draft.Kind != "" {
		d.Headline, d.Text.Label = "Ask somebody else on Signal", "Request"
	}
	d.add("Account", a.Label.Name)
	d.add("Number or id", a.Show(draft.To))
	d.add("Signed as", draft.Session)
	for _, option := range draft.Options {
		d.Facts = append(d.Facts, Fact{Label: "Option", Value: text.RevealLine(option)})
	}
	if draft.Context != "" {
		d.Facts = append(d.Facts, Fact{Label: "Context", Value: text.RevealLine(draft.Context)})
	}
	return d.String()
}
