package tools

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const versionPatience = 10 * time.Second

type healthResult struct {
	OK               bool        `json:"ok"`
	SendPath         sendPath    `json:"send_path"`
	ReceivePath      receivePath `json:"receive_path"`
	Inbox            inboxState  `json:"inbox"`
	Sender           string      `json:"sender,omitempty"`
	DefaultRecipient string      `json:"default_recipient"`
	NextStep         *string     `json:"next_step" jsonschema:"nullable"`
}

type sendPath struct {
	OK      bool    `json:"daemon_ok"`
	Version *string `json:"daemon_version" jsonschema:"nullable"`
	Error   *string `json:"daemon_error" jsonschema:"nullable"`
}

type receivePath struct {
	receiveState
	Endpoint    *string `json:"tcp_endpoint" jsonschema:"nullable"`
	Error       string  `json:"error,omitempty"`
	PossibleGap *gap    `json:"possible_gap,omitempty"`
}

type inboxState struct {
	Path          string  `json:"path"`
	Exists        bool    `json:"exists"`
	Size          int64   `json:"size_bytes"`
	LastMessageAt *string `json:"last_message_at" jsonschema:"nullable"`
}

func (p *Provider) health() *Tool {
	return declare(spec{
		name: "signal_health", toolset: asksSet, class: Read,
		title:       phrase{"Check the Signal line to the owner", "Signal の送受信を確認"},
		description: "Check that your owner can be reached and heard. Use it when a reply does not come.",
	}, func(ctx context.Context, t *Tool, args onAccount) (result healthResult, _ error) {
		l, err := p.labelFor(t, args.labelName())
		if err = cmp.Or(err, p.Account.Filters.Check()); err != nil {
			return result, err
		}
		p.receive(ctx, l)
		status := statusOf(ctx, l)
		result = healthResult{
			SendPath: checkSending(ctx, l), Inbox: p.inboxOf(ctx, l), Sender: l.DedicatedNumber(), NextStep: status.Hint,
			DefaultRecipient: cmp.Or(p.Account.Owner, l.DedicatedNumber(), account.Me),
			ReceivePath: receivePath{
				receiveState: showReceiveState(receiver.Status{Receiving: status.Receiving, Service: receiver.Service(status.Service)}), PossibleGap: status.PossibleGap,
			},
		}
		if status.Error != nil {
			result.ReceivePath.Error = *status.Error
		}
		if existing, ok := l.ExistingDaemon(); ok {
			result.ReceivePath.Endpoint = &existing.TCPAddress
		} else if link, _ := l.Link(); link.Number == p.Account.Owner {
			result.DefaultRecipient = account.Me
		}
		if !result.SendPath.OK && (!l.Has(label.DaemonControl) || result.NextStep == nil) {
			result.NextStep = new("signal-cli does not answer. The user can run `wigwag doctor` for the next step.")
		}
		result.OK = result.SendPath.OK && status.Receiving
		return result, ctx.Err()
	})
}

func checkSending(ctx context.Context, l label.Label) sendPath {
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	var version string
	client, err := account.Connect(l)
	if err == nil {
		version, err = client.Version(ctx)
	}
	if err != nil {
		return sendPath{Error: new(cut(text.RedactPhones(err.Error()), maxFactValue))}
	}
	return sendPath{OK: true, Version: new(cut(version, maxFactValue))}
}

// inboxOf describes the inbox file or, without one, the mirror.
func (p *Provider) inboxOf(ctx context.Context, l label.Label) inboxState {
	state := inboxState{Path: l.MirrorPath()}
	if p.InboxPath != nil {
		state.Path = cmp.Or(p.InboxPath(l), state.Path)
	}
	if info, err := os.Stat(state.Path); err == nil {
		state.Exists, state.Size = true, info.Size()
	}
	a, err := account.OpenForAsking(ctx, l, p.Account)
	if err != nil {
		return state // the label's status says why
	}
	defer a.Close()
	replies, _ := inbox.RepliesAfter(ctx, a, 0)
	var last int64
	for _, r := range replies {
		last = max(last, r.Received)
	}
	if last != 0 {
		state.LastMessageAt = new(inbox.ShowTime(last))
	}
	return state
}
