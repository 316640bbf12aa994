package tools

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

type accountsResult struct {
	Accounts []accountStatus `json:"accounts"`
	Hint     string          `json:"hint,omitempty"`
	Next     string          `json:"next,omitempty"`
}

type accountsArgs struct {
	Cursor string `json:"cursor,omitempty" jsonschema:"next from the page before"`
	onAccount
}

type accountStatus struct {
	Label          string  `json:"label"`
	Linked         string  `json:"linked"`
	Service        string  `json:"service"`
	Receiving      bool    `json:"receiving"`
	LastReceivedAt *string `json:"last_received_at" jsonschema:"nullable"`
	SubscribedAt   *string `json:"subscribed_at" jsonschema:"nullable"`
	RefreshedAt    *string `json:"refreshed_at" jsonschema:"nullable"`
	Error          *string `json:"error" jsonschema:"nullable"`
	Action         *string `json:"action" jsonschema:"nullable"`
	Hint           *string `json:"hint" jsonschema:"nullable"`
	// UnreachableSince is set while nothing can be sent or received.
	UnreachableSince *string `json:"unreachable_since,omitempty"`
	// LimitedSince is set while a rate limit stands. The hint says until when.
	LimitedSince *string `json:"sends_limited_since,omitempty"`
	PossibleGap  *gap    `json:"possible_gap,omitempty"`
	// SetAside counts the incoming envelopes that wigwag could not read.
	SetAside int `json:"set_aside,omitempty"`

	sendProblem string
}

// gap is a stretch of time whose messages may be missing.
type gap struct {
	From *string `json:"from" jsonschema:"nullable"`
	To   *string `json:"to" jsonschema:"nullable"`
}

func (p *Provider) accountRead() *Tool {
	return declare(spec{
		name: "signal_account_read", toolset: accountSet, class: Read,
		title: phrase{"Check Signal accounts", "Signal アカウントを確認"},
		description: "List the user's Signal accounts: whether each is linked and receiving, and what to do if not. " +
			"Use it when another Signal tool fails or messages seem to be missing.",
	}, p.listAccounts)
}

func (p *Provider) listAccounts(ctx context.Context, t *Tool, args accountsArgs) (accountsResult, error) {
	if err := p.Account.Filters.Check(); err != nil {
		return accountsResult{}, err
	}
	pager, err := pagingArgs{Cursor: args.Cursor}.pager(listLimit, "accounts", args.labelName())
	if err != nil {
		return accountsResult{}, err
	}
	labels, err := p.labelsFor(t, args.labelName())
	if err != nil {
		return accountsResult{}, err
	}
	if len(labels) == 0 {
		return accountsResult{Hint: "No Signal account is linked. The user can link one with `wigwag link`."}, nil
	}
	if pager.after != nil {
		labels = slices.DeleteFunc(labels, func(l label.Label) bool { return l.Name <= pager.after.ID })
	}
	statuses := each(labels, func(l label.Label) accountStatus { return currentStatusOf(ctx, l) })
	return pageOf(statuses, func(shown []accountStatus) accountsResult {
		result := accountsResult{Accounts: shown}
		if n := len(shown); n < len(statuses) {
			result.Next = pager.cursor(position{ID: shown[n-1].Label})
		}
		return result
	}), ctx.Err()
}

// labelsFor returns the named account or, if name is empty, every account that t is on for.
func (p *Provider) labelsFor(t *Tool, name string) ([]label.Label, error) {
	if name != "" {
		l, err := p.labelFor(t, name)
		return []label.Label{l}, err
	}
	labels, err := p.Home.List()
	return slices.DeleteFunc(labels, func(l label.Label) bool { return !p.Selection.allows(t, l) }), err
}

// currentStatusOf is [statusOf], but first checks whether an outage is over if there is no receiver to do that.
func currentStatusOf(ctx context.Context, l label.Label) accountStatus {
	status := statusOf(ctx, l)
	if status.UnreachableSince == nil || status.Service == string(receiver.Running) {
		return status
	}
	account.Probe(ctx, l)
	return statusOf(ctx, l)
}

// statusOf reports on one account. One that cannot be read is shown as failed,
// so that its error does not hide the other accounts.
func statusOf(ctx context.Context, l label.Label) accountStatus {
	status, err := receiver.Inspect(ctx, l)
	if err != nil {
		status = receiver.Status{
			Linked: cmp.Or(status.Linked, label.NotLinked), Service: receiver.Failed, Error: text.RedactPhones(err.Error()),
			Action: receiver.CheckService, Hint: "The user can run `wigwag doctor` for the next step.",
		}
	}
	shown := accountStatus{
		Label: l.Name, Linked: string(status.Linked), Service: string(status.Service), Receiving: status.Receiving, SetAside: status.SetAside,
		LastReceivedAt: timeOrNull(status.LastReceivedAt), SubscribedAt: timeOrNull(status.SubscribedAt), RefreshedAt: timeOrNull(status.RefreshedAt),
		Error: orNull(text.Cut(status.Error, maxReason)), Action: orNull(string(status.Action)), Hint: orNull(status.Hint),
		UnreachableSince: timeOrNull(status.UnreachableSince), sendProblem: status.SendProblem(),
	}
	if status.SendLimit != nil {
		shown.LimitedSince = timeOrNull(status.SendLimit.Since)
	}
	if status.Gap != nil {
		shown.PossibleGap = &gap{timeOrNull(status.Gap.From), timeOrNull(status.Gap.To)}
	}
	return shown
}

func timeOrNull(t time.Time) *string {
	if t.IsZero() {
		return nil
	}
	return orNull(showTime(t.UnixMilli()))
}
