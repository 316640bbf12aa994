package account

import (
	"context"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/label"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Outcome is a write that reached somebody. It is stored in the journal, so it holds no message text.
type Outcome struct {
	Action Action `json:"action"`
	Chat   string `json:"chat"`
	Group  bool   `json:"group,omitempty"`
	// Message is the id of the message sent or acted on.
	Message string `json:"message"`
	// Sent is the write's own timestamp.
	Sent int64 `json:"sent"`
	// Reached counts the people who got it.
	Reached   int        `json:"reached"`
	Missed    []Miss     `json:"missed,omitempty"`
	EditsLeft int        `json:"edits_left,omitempty"`
	Emoji     string     `json:"emoji,omitempty"`
	Files     []SentFile `json:"files,omitempty"`

	// Repeated marks the outcome of an earlier write with the same key.
	Repeated bool `json:"-"`
	// NotRecorded is set if the mirror could not store the write.
	NotRecorded *fault.Error `json:"-"`
}

// Miss is somebody whom a write did not reach.
type Miss struct {
	// ID is empty if their UUID is unknown.
	ID string `json:"id,omitempty"`
	// Name is not journalled, so that a repeat of the write shows only what the filters then allow.
	Name   string `json:"-"`
	Reason string `json:"reason"`
}

func (a *Account) deliveryJudge() delivery.Judge {
	return delivery.Judge{Label: a.Label.Name, ExistingDaemon: !a.Label.Has(label.DaemonControl)}
}

// failureOf returns nil if a write reached anybody, and otherwise what its caller is told.
func (a *Account) failureOf(plan *Plan, sent signalcli.Sent, sendErr error) *fault.Error {
	aloneInGroup := len(plan.Members) == 1 && plan.Members[0].Self
	onlyToSelf := plan.Chat.ID == a.self || aloneInGroup
	return a.deliveryJudge().Failure(sent, sendErr, onlyToSelf)
}

// outcomeOf describes a write that reached somebody.
func (a *Account) outcomeOf(plan *Plan, sent signalcli.Sent) Outcome {
	outcome := Outcome{Action: plan.Action, Chat: plan.Chat.ID, Group: plan.Chat.Group, Sent: sent.Timestamp, Emoji: plan.Emoji}
	if plan.Action == Send {
		outcome.Message = mirror.MessageID{Author: a.self, Sent: sent.Timestamp}.String()
	} else {
		outcome.Message = plan.Subject.ID.String()
	}
	for _, file := range plan.Files {
		outcome.Files = append(outcome.Files, SentFile{Path: file.Path, Name: file.Name, Size: file.Size, SHA256: file.SHA256})
	}
	if plan.Action == Edit {
		editsMade := len(plan.Subject.Earlier) + 1
		outcome.EditsLeft = maxEdits - editsMade
	}
	for _, result := range sent.Results {
		if delivery.Reached(result) {
			outcome.Reached++
			continue
		}
		miss := Miss{ID: strings.ToLower(result.RecipientAddress.UUID), Reason: a.deliveryJudge().Reason(result)}
		outcome.Missed = append(outcome.Missed, miss)
	}
	return outcome
}

// fillInNames names those whom a write missed, as far as the filters let agents see them.
func (a *Account) fillInNames(ctx context.Context, missed []Miss) {
	for i, miss := range missed {
		person, err := a.Reader().Person(ctx, miss.ID)
		if err != nil {
			continue // The id alone will do.
		}
		if person.Name != miss.ID {
			missed[i].Name = person.Name
		}
	}
}
