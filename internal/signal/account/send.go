package account

// This file sends a write that has been journalled, and stores what became of it.

import (
	"context"
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// sentPart is a part that reached somebody.
type sentPart struct {
	part
	signalcli.Sent
}

// sendAndRecord fails only if the first part does. A later failure is in the outcome, beside what was sent.
func (a *Account) sendAndRecord(ctx context.Context, client *signalcli.Client, plan *Plan, entryID int64) (Outcome, error) {
	parts := plan.parts()
	sent, failure := a.sendParts(ctx, client, plan, parts)
	ctx = context.WithoutCancel(ctx) // What happened is recorded even if the caller has gone.

	if len(sent) == 0 {
		// An entry that stays without an outcome makes a repeat uncertain. So it is removed only if nothing left.
		if !fault.MayHaveArrived(failure) {
			_ = a.mirror.Abandon(ctx, entryID)
		}
		return Outcome{}, aboutFirstPart(failure, plan, parts)
	}

	outcome := a.outcomeOf(plan, sent)
	if failure != nil {
		outcome.addFailure(parts[len(sent)], failure)
	}
	if err := a.record(ctx, plan, sent, entryID, outcome); err != nil {
		outcome.NotRecorded = fault.New(fault.Internal, "It was sent, but will not show in the chat's history: %v. Do not send it again.", err)
	}
	a.fillInNames(ctx, outcome.Missed)
	return outcome, nil
}

// sendParts stops at the first part that fails, since whatever stopped it is likely to stop the next.
func (a *Account) sendParts(ctx context.Context, client *signalcli.Client, plan *Plan, parts []part) ([]sentPart, *fault.Error) {
	var sent []sentPart
	for _, next := range parts {
		result, err := a.transmit(ctx, client, plan, next)
		if failure := a.failureOf(plan, result, err); failure != nil {
			return sent, failure
		}
		sent = append(sent, sentPart{part: next, Sent: result})
	}
	return sent, nil
}

// aboutFirstPart says which files a doubt concerns, if the write had several parts.
func aboutFirstPart(failure *fault.Error, plan *Plan, parts []part) *fault.Error {
	if len(parts) == 1 || !fault.MayHaveArrived(failure) {
		return failure
	}
	var names []string
	for _, i := range parts[0].files {
		names = append(names, plan.Files[i].Name)
	}
	return failure.Reworded("%s That is the first message, with %q. The other files were not sent.", failure.Wording(), names)
}

// record adds a write's outcome to its journal entry, and what was sent to its chat's history.
func (a *Account) record(ctx context.Context, plan *Plan, sent []sentPart, entryID int64, outcome Outcome) error {
	encoded, err := json.Marshal(outcome)
	if err != nil {
		return err
	}
	var events []mirror.Event
	for _, each := range sent {
		event := eventOf(plan, each)
		event.Content.Files = plan.keepCopies(each.files)
		events = append(events, event)
	}
	err = a.mirror.Finish(ctx, entryID, encoded, events...)
	if err != nil && plan.copies != nil {
		plan.copies.Forget() // No message refers to them, so nothing would ever delete them.
	}
	return err
}
