package account

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

// Approver decides whether a checked write may leave. Nothing is journalled or sent if it returns an error.
type Approver interface {
	Approve(context.Context, *Plan) (Spend, error)
}

// Spend, unless nil, uses up an approval in the commit that journals its write.
type Spend = func(mirror.Tx) error

// Write carries out a write at most once. After an error it reached nobody, unless [fault.MayHaveArrived].
//
// The write is entered in the mirror's journal before it leaves, and its outcome is added
// afterwards. So a repeat with the same key finds the first outcome, or finds that it is unknown.
func (a *Account) Write(ctx context.Context, asked Write, approver Approver) (Outcome, error) {
	write, err := a.clean(ctx, asked)
	if err != nil {
		return Outcome{}, err
	}
	plan, planErr := a.planWithFiles(ctx, write)
	if planErr == nil {
		defer plan.discardCopies()
	}

	// A repeat may well fail the checks, as its message is now deleted or edited, so planErr waits for the
	// journal. The journal is read after the checks, so that it has any write whose effect they saw.
	intent := mirror.Intent{Key: write.Key}
	if write.Key != "" {
		intent.Digest = digest(write.Key, write.Action, write.Chat, write.subject, write.Text, write.Emoji, write.attachedPaths())
		entry, err := a.mirror.Journalled(ctx, intent)
		if err != nil {
			return Outcome{}, err
		}
		if entry.Repeat {
			return a.earlierOutcome(ctx, entry, write, plan)
		}
	}
	if planErr != nil {
		return Outcome{}, planErr
	}

	client, err := a.client()
	if err != nil {
		return Outcome{}, err
	}
	intent.Spend, err = approver.Approve(ctx, plan)
	if err != nil {
		return Outcome{}, err
	}
	entry, err := a.mirror.Begin(ctx, intent)
	if err != nil {
		return Outcome{}, explainUnjournalled(err)
	}
	if entry.Repeat { // Another call with this key came first, while this one waited for approval.
		return a.earlierOutcome(ctx, entry, write, plan)
	}
	if err := a.checkUnchanged(ctx, write, plan); err != nil {
		_ = a.mirror.Abandon(ctx, entry.ID) // If the entry stays, a repeat is uncertain, which is safe.
		return Outcome{}, err
	}
	return a.sendAndRecord(ctx, client, plan, entry.ID)
}

func explainUnjournalled(err error) error {
	if _, isFault := fault.As(err); isFault {
		return err
	}
	return fault.New(fault.Internal, "Nothing was sent, because the write could not be journalled: %v. The user can run `wigwag doctor`.", err)
}

var errChanged = fault.New(fault.Stale, "The chat or message changed before the write could leave, so nothing was done. Look at it again first.")

// checkUnchanged plans a write again, since an approval can take minutes and holds only for what was shown.
func (a *Account) checkUnchanged(ctx context.Context, write cleanWrite, approved *Plan) error {
	current, err := a.planFromMirror(ctx, write)
	if err != nil {
		return err
	}
	current.Files = approved.Files // The copies cannot have changed.
	if current.Pin() != approved.Pin() {
		return errChanged
	}
	return nil
}

var errKeyInDoubt = fault.New(fault.Uncertain, "A write with this idempotency_key is under way, or ended without a clear answer; this call sent nothing. "+
	"That write may or may not have been delivered. Ask the user before you send it again, with a new key.")

// earlierOutcome answers a repeat from the journal entry of the first write. The repeat's plan is nil if it failed a check.
func (a *Account) earlierOutcome(ctx context.Context, entry mirror.Entry, repeat cleanWrite, plan *Plan) (Outcome, error) {
	if entry.Outcome == nil {
		return Outcome{}, errKeyInDoubt
	}
	outcome := Outcome{Repeated: true}
	if err := json.Unmarshal(entry.Outcome, &outcome); err != nil {
		return Outcome{}, fmt.Errorf("read the journal's entry %d: %w", entry.ID, err)
	}
	if repeat.Attach != nil {
		if err := checkSameFiles(outcome.Files, *repeat.Attach, plan); err != nil {
			return Outcome{}, err
		}
		a.fillInPaths(outcome.Files, *repeat.Attach)
		outcome.fillInMessages()
		outcome.fillInFailures()
	}
	a.fillInNames(ctx, outcome.Missed)
	return outcome, nil
}
