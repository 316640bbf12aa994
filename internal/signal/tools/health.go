package tools

import (
	"cmp"
	"context"
	"errors"
	"os"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/inbox"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	versionTimeout = 10 * time.Second
	// maxDaemonText is the most characters shown of signal-cli's version or error.
	maxDaemonText = 200
)

// healthResult keeps the field names of signal-mcp, which wigwag replaces.
type healthResult struct {
	OK               bool        `json:"ok"`
	UnreachableSince *string     `json:"unreachable_since,omitempty"`
	LimitedSince     *string     `json:"sends_limited_since,omitempty"`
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
	// isRestAPI says that the daemon's URL is that of the signal-cli-rest-api container.
	isRestAPI bool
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
	}, p.checkHealth)
}

// checkHealth reports whether a message can go to the owner, and a reply come back.
func (p *Provider) checkHealth(ctx context.Context, t *Tool, args onAccount) (healthResult, error) {
	l, err := p.labelFor(t, args.labelName())
	if err != nil {
		return healthResult{}, err
	}
	if err := p.Account.Filters.Check(); err != nil {
		return healthResult{}, err
	}
	p.receive(ctx, l)
	sending := checkSending(ctx, l)
	var probed signalcli.Observation
	if sending.OK {
		probed = account.Probe(ctx, l)
	}
	status := statusOf(ctx, l)
	if problem := serverProblem(status, probed); sending.OK && problem != "" {
		sending.OK = false
		sending.Error = &problem
	}
	return healthResult{
		OK:               sending.OK && status.Receiving,
		UnreachableSince: status.UnreachableSince,
		LimitedSince:     status.LimitedSince,
		SendPath:         sending,
		ReceivePath:      showReceivePath(l, status),
		Inbox:            p.inboxOf(ctx, l),
		Sender:           l.DedicatedNumber(),
		DefaultRecipient: p.defaultRecipient(l),
		NextStep:         nextStep(l, sending, status),
	}, ctx.Err()
}

// serverProblem is why Signal's server takes no sends, or "". The status lacks what the probe found if there is no mirror to keep it in.
func serverProblem(status accountStatus, probed signalcli.Observation) string {
	switch {
	case status.sendProblem != "":
		return "signal-cli runs, but " + status.sendProblem
	case probed.Lockout != "":
		return "signal-cli runs, but " + probed.Lockout.Cause()
	case probed.Reach == signalcli.Unreachable:
		return "signal-cli runs, but cannot reach Signal's server"
	}
	return ""
}

// checkSending asks signal-cli for its version, which shows that it answers and sends nothing.
func checkSending(ctx context.Context, l label.Label) sendPath {
	ctx, cancel := context.WithTimeout(ctx, versionTimeout)
	defer cancel()
	client, err := account.Connect(l)
	if err != nil {
		return failedSendPath(err)
	}
	version, err := client.Version(ctx)
	if err != nil {
		return failedSendPath(err)
	}
	return sendPath{OK: true, Version: new(text.Cut(version, maxDaemonText))}
}

func failedSendPath(err error) sendPath {
	return sendPath{Error: new(text.Cut(text.RedactPhones(err.Error()), maxDaemonText)), isRestAPI: errors.Is(err, signalcli.ErrRestAPI)}
}

func showReceivePath(l label.Label, status accountStatus) receivePath {
	path := receivePath{
		receiveState: showReceiveState(receiver.Status{Receiving: status.Receiving, Service: receiver.Service(status.Service)}),
		PossibleGap:  status.PossibleGap,
	}
	if status.Error != nil {
		path.Error = *status.Error
	}
	if daemon, ok := l.ExistingDaemon(); ok {
		path.Endpoint = &daemon.TCPAddress
	}
	return path
}

// defaultRecipient is where a message to the owner goes.
func (p *Provider) defaultRecipient(l label.Label) string {
	if _, existing := l.ExistingDaemon(); !existing {
		link, _ := l.Link() // The account's status reports a link that cannot be read.
		if link.Address == p.Account.Owner {
			return account.Me
		}
	}
	return cmp.Or(p.Account.Owner, l.DedicatedNumber(), account.Me)
}

// nextStep says what the user should do, or is nil if all is well.
func nextStep(l label.Label, sending sendPath, status accountStatus) *string {
	if sending.isRestAPI {
		return new("The user can " + signalcli.RestAPINextStep + ".")
	}
	// Where wigwag runs signal-cli itself, the receiver's hint also explains a failure to send.
	hintExplainsIt := l.Has(label.DaemonControl) && status.Hint != nil
	answers := sending.Version != nil
	if answers || hintExplainsIt {
		return status.Hint
	}
	return new("signal-cli does not answer. The user can run `wigwag doctor` for the next step.")
}

// inboxOf describes the file that replies are copied to or, without one, the mirror.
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
		return state // The account's status says why.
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
