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
	// Message is the id of the message acted on, or of the first that was sent.
	Message string `json:"message"`
	// Sent is the write's own timestamp.
	Sent int64 `json:"sent"`
	// Reached counts the people who got all that was sent.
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
	// Messages are the ids of those that they missed, if the write was several.
	Messages []string `json:"messages,omitempty"`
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

// outcomeOf describes a write of which at least one part reached somebody.
func (a *Account) outcomeOf(plan *Plan, sent []sentPart) Outcome {
	outcome := Outcome{Action: plan.Action, Chat: plan.Chat.ID, Group: plan.Chat.Group, Sent: sent[0].Timestamp, Emoji: plan.Emoji}
	if plan.Action == Send {
		outcome.Message = a.idOf(sent[0])
	} else {
		outcome.Message = plan.Subject.ID.String()
	}
	if plan.Action == Edit {
		editsMade := len(plan.Subject.Earlier) + 1
		outcome.EditsLeft = maxEdits - editsMade
	}
	for _, file := range plan.Files {
		outcome.Files = append(outcome.Files, SentFile{Path: file.Path, Name: file.Name, Size: file.Size, SHA256: file.SHA256})
	}
	for _, each := range sent {
		for _, i := range each.files {
			outcome.Files[i].Message = a.idOf(each)
		}
	}
	outcome.Reached, outcome.Missed = a.tally(sent)
	return outcome
}

func (a *Account) idOf(sent sentPart) string {
	return mirror.MessageID{Author: a.self, Sent: sent.Timestamp}.String()
}

// tally counts the people who got every part, and lists the others.
func (a *Account) tally(sent []sentPart) (reached int, missed []Miss) {
	placeInMissed := map[signalcli.Address]int{}
	for _, each := range sent {
		for _, result := range each.Results {
			if delivery.Reached(result) {
				continue
			}
			place, isListed := placeInMissed[result.RecipientAddress]
			if !isListed {
				place = len(missed)
				placeInMissed[result.RecipientAddress] = place
				missed = append(missed, Miss{ID: strings.ToLower(result.RecipientAddress.UUID), Reason: a.deliveryJudge().Reason(result)})
			}
			if len(sent) > 1 {
				missed[place].Messages = append(missed[place].Messages, a.idOf(each))
			}
		}
	}
	for _, result := range sent[0].Results {
		if _, isListed := placeInMissed[result.RecipientAddress]; !isListed {
			reached++
		}
	}
	return reached, missed
}

// addFailure marks the files of a part that failed after an earlier one had left.
func (o *Outcome) addFailure(failed part, failure *fault.Error) {
	for _, i := range failed.files {
		file := &o.Files[i]
		file.Failure, file.FailureCode, file.MayHaveArrived = failure, failure.Code, fault.MayHaveArrived(failure)
	}
}

// fillInFailures words the failures of a journal entry.
func (o *Outcome) fillInFailures() {
	for i, file := range o.Files {
		switch {
		case file.MayHaveArrived:
			o.Files[i].Failure = fault.New(file.FailureCode, "It may or may not have been delivered. Ask the user before you send it again.")
		case file.FailureCode != "":
			o.Files[i].Failure = fault.New(file.FailureCode, "It was not sent. Send it in a new call, with a new key.")
		}
	}
}

// fillInMessages completes a journal entry of version 0.1.0, which sent all files in one message and did not say so for each.
func (o *Outcome) fillInMessages() {
	if o.Files[0].Message != "" {
		return
	}
	for i := range o.Files {
		o.Files[i].Message = o.Message
	}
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
