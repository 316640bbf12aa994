package account

import (
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

func (a *Account) delivery() delivery.Judge {
	return delivery.Judge{Label: a.Label.Name, ExistingDaemon: !a.Label.Has(label.DaemonControl)}
}

// judge returns nil if a write reached anybody, and otherwise what its caller is told.
func (a *Account) judge(p *Plan, sent signalcli.Sent, err error) *fault.Error {
	return a.delivery().Failure(sent, err, p.Chat.ID == a.self || len(p.Members) == 1 && p.Members[0].Self)
}

func (a *Account) outcome(p *Plan, sent signalcli.Sent) Outcome {
	o := Outcome{Action: p.Action, Chat: p.Chat.ID, Group: p.Chat.Group, Sent: sent.Timestamp, Emoji: p.Emoji}
	if p.Action == Send {
		o.Message = mirror.MessageID{Author: a.self, Sent: sent.Timestamp}.String()
	} else {
		o.Message = p.Subject.ID.String()
	}
	for _, f := range p.Files {
		o.Files = append(o.Files, SentFile{f.Path, f.Name, f.Size, f.SHA256})
	}
	if p.Action == Edit {
		o.EditsLeft = maxEdits - len(p.Subject.Earlier) - 1
	}
	for _, r := range sent.Results {
		if delivery.Reached(r) {
			o.Reached++
		} else {
			o.Missed = append(o.Missed, Miss{ID: strings.ToLower(r.RecipientAddress.UUID), Reason: a.delivery().Reason(r)})
		}
	}
	return o
}
