// Package delivery reads signal-cli's answer to a write, such as a message or a
// reaction, and says whether it arrived, surely did not, or may have.
//
// A failure is a fault that names the next step. Its code is [fault.Uncertain]
// unless it is sure that nothing was delivered, so that no caller sends twice by mistake.
package delivery

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Judge reads the answers for one account, whose label its advice names.
type Judge struct {
	Label string
	// ExistingDaemon says that the user runs signal-cli, and wigwag only connects to it.
	ExistingDaemon bool
}

// Uncertain is the error of a write that may have left.
func Uncertain(cause string) *fault.Error {
	return fault.New(fault.Uncertain, "%s. It may or may not have been delivered. Do not send it again: ask the user to look on their phone.", cause)
}

// Reached reports whether a write got to one person.
func Reached(result signalcli.Result) bool { return result.Type == signalcli.Success }

// Failure judges what a write returned, and is nil if it reached anybody. alone
// is for Note to Self and a group of one, which have no recipient to report on.
func (j Judge) Failure(sent signalcli.Sent, err error, alone bool) *fault.Error {
	if len(sent.Results) > 0 {
		if sent.Timestamp != 0 && slices.ContainsFunc(sent.Results, Reached) {
			return nil
		}
		return j.reachedNobody(sent.Results)
	}
	noRecipient := Uncertain("signal-cli took the write, but named no recipient")
	if err == nil {
		if alone {
			return nil
		}
		return noRecipient
	}
	if sent.Timestamp != 0 {
		return noRecipient // It failed, but only after it had begun to send.
	}
	if refusal := j.Refusal(err); refusal != nil {
		return refusal
	}
	if rpcErr, ok := errors.AsType[*signalcli.RPCError](err); ok {
		return Uncertain(fmt.Sprintf("signal-cli failed while sending (%.300s)", rpcErr.Message))
	}
	return Uncertain("signal-cli took the write and gave no answer")
}

// sureFailures are the results after which nothing was delivered, the one to act on first at the top.
var sureFailures = []sureFailure{
	{signalcli.IdentityFailure, fault.Forbidden},
	{signalcli.ProofRequiredFailure, fault.RateLimited},
	{signalcli.RateLimitFailure, fault.RateLimited},
	{signalcli.UnregisteredFailure, fault.NotFound},
}

type sureFailure struct {
	resultType string
	code       fault.Code
}

// rank is a result's index in [sureFailures], or -1 if the write may have arrived.
func rank(result signalcli.Result) int {
	return slices.IndexFunc(sureFailures, func(failure sureFailure) bool { return failure.resultType == result.Type })
}

// reachedNobody explains the most pressing of the results. One that is unsure makes the whole write unsure.
func (j Judge) reachedNobody(results []signalcli.Result) *fault.Error {
	first := slices.MinFunc(results, func(a, b signalcli.Result) int { return rank(a) - rank(b) })
	if rank(first) < 0 {
		return Uncertain("Signal did not confirm the write, as when the network fails")
	}
	failure := fault.New(sureFailures[rank(first)].code, "Nothing was sent: %s.", j.reason(first))
	if failure.Code == fault.RateLimited && first.RetryAfterSeconds > 0 {
		failure.Details = map[string]any{"retry_after_seconds": int(first.RetryAfterSeconds)}
	}
	return failure
}

// Refusal is the error of a call that surely did nothing, or nil if that is not sure.
func (j Judge) Refusal(err error) *fault.Error {
	if errors.Is(err, signalcli.ErrNotSent) {
		return fault.New(fault.Upstream, "signal-cli cannot be reached, so nothing was sent. %s", j.adviceIfUnreachable())
	}
	rpcErr, ok := errors.AsType[*signalcli.RPCError](err)
	if !ok {
		return nil
	}
	code, advice, isRefusal := j.adviceFor(rpcErr)
	if !isRefusal {
		return nil
	}
	return fault.New(code, "Nothing was sent, as signal-cli refused: %.300s. %s", strings.TrimSuffix(rpcErr.Message, "."), advice)
}
