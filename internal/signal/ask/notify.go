package ask

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Notification is an agent's message that needs no answer.
type Notification struct {
	To            Recipient
	Session, Text string
	// Files and Paths are as in [HubMessage]. The caller has checked their content.
	Files []signalcli.Upload
	Paths []string
	// Spend, unless nil, runs in the commit that stores the message.
	Spend Spend
	// NoReceiver says that nothing is receiving for the account, so that nothing would send it again.
	NoReceiver bool
}

// Notify sends "[session] text". If that is not confirmed it fails, and says whether the receiver goes on trying.
func (s *Service) Notify(ctx context.Context, n Notification) (Receipt, error) {
	if strings.TrimSpace(n.Text) == "" {
		return Receipt{}, fault.Invalid("The text is blank, so nothing was sent. Say what the owner should read.")
	}
	session, err := cleanSession(n.Session)
	if err != nil {
		return Receipt{}, err
	}
	message := "[" + session + "] " + n.Text
	if err := checkLength(message); err != nil {
		return Receipt{}, err
	}
	shown := []string{session, n.Text}
	for _, file := range n.Files {
		shown = append(shown, file.Name)
	}
	to, err := s.admit(ctx, n.To, shown...)
	if err != nil {
		return Receipt{}, err
	}

	outgoing := post{to: to, session: session, text: message, files: n.Files, paths: n.Paths, caller: s.caller}
	err = s.update(ctx, func(tx store.Tx) error {
		if err := n.Spend.run(tx); err != nil {
			return err
		}
		if err := outgoing.insert(tx); err != nil {
			return err
		}
		if len(n.Files) > 0 || n.NoReceiver {
			return nil
		}
		return outgoing.queueNotification(tx)
	})
	if err != nil {
		return Receipt{}, err
	}
	return s.deliver(ctx, outgoing)
}
