package ask

// This file says what a failed send means for a message to one person.

import (
	"errors"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/delivery"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
)

// Both are what an asker is told if nothing will send the message again.
var (
	errUnconfirmed = fault.New(fault.Uncertain, "signal-cli did not confirm the message, so it may or may not have arrived. "+
		"Send it again only if a further copy does no harm.")
	errOffline = fault.New(fault.Uncertain, "Signal could not be reached, so the message probably did not arrive. "+
		"Nothing will try again: send it once more when the network is back.")
)

// sendFailure turns signal-cli's answer to a send into a fault, or nil if the recipient was reached.
func (s *Service) sendFailure(to Recipient, sent signalcli.Sent, err error) error {
	judge := delivery.Judge{Label: s.options.Label, ExistingDaemon: s.options.Dedicated}
	failure := judge.Failure(sent, err, to.Self)
	switch {
	case failure == nil:
		return nil
	case failure.Code != fault.Uncertain:
		return failure
	case len(sent.Results) > 0 && sent.Results[0].Type == signalcli.NetworkFailure:
		return errOffline
	}
	return errUnconfirmed
}

// isFailedUpload reports whether a send failed at an upload that may well work later.
func isFailedUpload(err error) bool {
	upload, ok := errors.AsType[*signalcli.UploadError](err)
	return ok && !upload.RateLimited && !upload.TooLarge
}

// surelyNotSent reports whether a send's error leaves no doubt that the message reached nobody.
func surelyNotSent(err error) bool {
	if err == nil {
		return false
	}
	return !fault.MayHaveArrived(err)
}
