package tools

// This file words a held write: what the owner is asked to approve, and what the agent is told until they have.

import (
	"context"
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

// hold returns once the owner has approved description, which shows the write with this pin.
func (p *Provider) hold(ctx context.Context, a *account.Account, pin, description string) (account.Spend, error) {
	asker, err := p.asker(ctx, a)
	if err != nil {
		return nil, err
	}
	spend, err := asker.Hold(ctx, pin, description)
	if err != nil {
		return nil, showHeld(ctx, a, err)
	}
	return spend, nil
}

// showHeld turns an [account.NotApprovedError] into a fault that tells the agent what to do. It returns any other error as it is.
func showHeld(ctx context.Context, a *account.Account, err error) error {
	var notApproved *account.NotApprovedError
	if !errors.As(err, &notApproved) {
		return err
	}
	held := notApproved.Request
	failure := heldFault(ctx, a, held)
	failure.Details = map[string]any{"request_id": held.ID, "code": held.Code, "status": held.Status}
	if held.Unconfirmed {
		failure.Details["unconfirmed"] = true
	}
	if comments := showComments(a, held.Comments); len(comments) > 0 {
		failure.Message += " They wrote something: see comments."
		failure.Details["comments"] = comments
	}
	if held.LaterComments > 0 {
		failure.Message += " They wrote more: get it with signal_request_read."
	}
	return failure
}

func heldFault(ctx context.Context, a *account.Account, held ask.Request) *fault.Error {
	switch held.Status {
	case request.Pending:
		const advice = "The owner's approval is pending, and nothing was sent. Repeat this exact call to go on waiting; it picks up the same request."
		return fault.New(fault.Pending, "%s", adviceWhilePending(ctx, a, held, advice))
	case request.Approved:
		return fault.New(fault.Pending, "The owner approved this with a comment, and nothing was sent yet. "+
			"If it is still what they want, repeat this exact call to send it.")
	case request.Declined:
		return fault.New(fault.Declined, "The owner declined this, so nothing was sent. Do not repeat it unless they ask.")
	}
	return fault.New(fault.Declined, "The request for the owner's approval is %s, so nothing was sent. Repeating the call asks anew.", held.Status)
}

// describeWhole is the description that the owner approves. Nothing that would leave is cut
// from it, and the text comes last, where it cannot pose as a fact.
func describeWhole(plan *account.Plan) string {
	// The usual description shortens the list of files and the text, so those two are added here.
	bare := *plan
	bare.Files, bare.Text = nil, ""
	d := describe(&bare, English)
	for _, file := range plan.Files {
		d.Headline = sendFilesHeadline.en
		details := fmt.Sprintf("%s, %d bytes, SHA-256 %s, from %s", file.Name, file.Size, file.SHA256, file.Path)
		d.Facts = append(d.Facts, Fact{Label: "File", Value: text.RevealLine(details)})
	}
	if plan.Text != "" {
		d.Text = &Text{Label: actionLabels[plan.Action].text.en, Body: text.Reveal(plan.Text)}
	}
	return d.String()
}

// describeDraft is [describeWhole] for a notification or a request to somebody other than the owner.
func describeDraft(a *account.Account, draft ask.Draft) string {
	d := Description{Headline: "Send a Signal message", Text: &Text{Label: "Message", Body: text.Reveal(draft.Text())}}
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
