// Package delivery reads signal-cli's answer to a write, such as a message or a
// reaction, and says whether it arrived, surely did not, or may have.
//
// A failure is a fault that names the next step. [fault.MayHaveArrived] is true of it
// unless it is sure that nothing was delivered, so that no caller sends twice by mistake.
package delivery

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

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
	return fault.New(fault.Uncertain, "%s. It may or may not have been delivered. %s", cause, lookBeforeRepeating)
}

var lookBeforeRepeating = fault.Wording{
	ForAgent: "Do not send it again: ask the user to look on their phone.",
	ForOwner: "Look on your phone before you send it again.",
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
	if upload, ok := errors.AsType[*signalcli.UploadError](err); ok {
		return j.uploadFailure(upload)
	}
	if refusal := j.Refusal(err); refusal != nil {
		return refusal
	}
	rpcErr, ok := errors.AsType[*signalcli.RPCError](err)
	switch {
	case !ok:
		return Uncertain("signal-cli took the write and gave no answer")
	case rpcErr.HitRateLimit():
		return fault.New(fault.Uncertain, "Signal limits how fast this account sends, and stopped this write when some members may have got it already. "+
			"Do not send it again unless the user says so. Before any other write: %s", j.adviceIfRateLimited())
	}
	return Uncertain(fmt.Sprintf("signal-cli failed while sending (%.300s)", rpcErr.Message))
}

// knownFailures are the results that say why a person was not reached, the one to act on first at the top.
var knownFailures = []knownFailure{
	{signalcli.IdentityFailure, fault.Forbidden},
	{signalcli.ProofRequiredFailure, fault.RateLimited},
	{signalcli.RateLimitFailure, fault.RateLimited},
	{signalcli.UnregisteredFailure, fault.NotFound},
}

type knownFailure struct {
	resultType string
	code       fault.Code
}

// rank is a result's index in [knownFailures], or -1 if it leaves open what happened.
func rank(result signalcli.Result) int {
	return slices.IndexFunc(knownFailures, func(failure knownFailure) bool { return failure.resultType == result.Type })
}

// reachedNobody explains the most pressing of the results. One that is unsure makes the whole write unsure.
func (j Judge) reachedNobody(results []signalcli.Result) *fault.Error {
	first := slices.MinFunc(results, func(a, b signalcli.Result) int { return rank(a) - rank(b) })
	if rank(first) < 0 {
		return Uncertain("Signal did not confirm the write, as when the network fails")
	}
	code := knownFailures[rank(first)].code
	if code != fault.RateLimited {
		return fault.New(code, "Nothing was sent: %s.", j.reason(first))
	}

	wait := time.Duration(first.RetryAfterSeconds) * time.Second
	// After a message to one person, signal-cli sends a copy to the account's own devices, and reports a
	// limit on that copy as the person's. A group's results are truly its members'.
	if first.GroupID != "" {
		return fault.New(code, "Nothing was sent: %s.", j.reason(first)).WithRetryAfter(wait)
	}
	unconfirmed := fault.New(code, "It was not confirmed: %s. It may have arrived even so, and sending it again risks a second copy.", j.reason(first))
	return unconfirmed.WithRetryAfter(wait).WithMayHaveArrived()
}

func (j Judge) uploadFailure(upload *signalcli.UploadError) *fault.Error {
	switch {
	case upload.TooLarge:
		return fault.TooLarge(signalcli.MaxUploadBytes, "Nothing was sent: an existing signal-cli daemon cannot read a file of over %d MiB. Compress it, or split it.",
			signalcli.MaxUploadBytes>>20)
	case upload.RateLimited:
		return fault.New(fault.RateLimited, "Nothing was sent, as Signal limits how fast this account uploads. %s", j.adviceIfRateLimited())
	}
	return fault.New(fault.Upstream, "Nothing was sent: signal-cli could not upload the file or the long text (%.60s), as when the network is down. "+
		"Try again later; %s says whether Signal can be reached.", upload.Exception, accountCheck)
}

// Refusal is the error of a call that surely did nothing, or nil if that is not sure.
func (j Judge) Refusal(err error) *fault.Error {
	if errors.Is(err, signalcli.ErrRestAPI) {
		return fault.New(fault.Upstream, "Nothing was sent: %v. %s can %s.", signalcli.ErrRestAPI, fault.TheUser, signalcli.RestAPINextStep)
	}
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
