package signalcli

// signal-cli uploads a message's files, and its text if that is long, before it makes the message.
// This file tells a failure of that step from a later one, since after it nobody has got anything.

import (
	"context"
	"encoding/base64"
	"errors"
	"slices"
	"strings"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

const (
	// maxTextWithoutUpload is the most bytes of text that signal-cli sends in the message itself. It uploads a longer one as a file.
	maxTextWithoutUpload = 2000
	// maxStringLength is the longest string that signal-cli's JSON parser reads. An [Upload] travels as one.
	// Not every version has this limit: see https://github.com/AsamK/signal-cli/issues/2127.
	maxStringLength = 20_000_000
	// MaxUploadBytes is about the largest [Upload] that fits in such a string.
	MaxUploadBytes = maxStringLength / 4 * 3
	// unreadableRequest is all that a daemon says over HTTP when its parser gives up.
	unreadableRequest = "An internal server error has occurred."
)

// UploadError is a send that failed before its message was made, and so reached nobody.
type UploadError struct {
	// TooLarge says that a file was over [MaxUploadBytes], and the daemon could not read the call.
	TooLarge bool
	// RateLimited says that Signal wants a wait.
	RateLimited bool
	// Exception is the name of the Java exception, if any. The daemon's whole message may quote a file.
	Exception string

	cause error
}

func (e *UploadError) Error() string { return "signal-cli could not upload the message's files" }
func (e *UploadError) Unwrap() error { return e.cause }

var sendException = text.LazyRegexp(`(?s)^Failed to send message: .* \((\w+)\) \(UnexpectedErrorException\)$`)

// exception returns the name of the Java exception that ended a send, or "".
func (e *RPCError) exception() string {
	match := sendException().FindStringSubmatch(e.Message)
	if e.Code != CodeInternal || match == nil {
		return ""
	}
	return match[1]
}

// HitRateLimit reports whether a send was cut short by a rate limit that signal-cli has no code for.
func (e *RPCError) HitRateLimit() bool {
	switch e.exception() {
	case "RateLimitException", "ProofRequiredException":
		return true
	case "AttachmentInvalidException": // Newer versions wrap what went wrong with a file.
		return strings.Contains(e.Message, ": [429] ")
	}
	return false
}

// explainUpload returns an [UploadError] if err shows that a message was never made, and otherwise err.
func explainUpload(ctx context.Context, err error, to To, message Message) error {
	if errors.Is(err, errRequestCut) && message.hasOversizedUpload() && ctx.Err() == nil {
		return &UploadError{TooLarge: true, cause: err} // The daemon hung up where its parser gave up.
	}
	refusal, isRefusal := errors.AsType[*RPCError](err)
	if !isRefusal || refusal.Response != nil {
		return err
	}
	if refusal.Message == unreadableRequest && message.hasOversizedUpload() {
		return &UploadError{TooLarge: true, cause: err}
	}

	exception := refusal.exception()
	if exception == "" || !message.needsUpload() {
		return err
	}
	// Once a message to one person is made, signal-cli reports any failure as a result.
	// To a group it also throws after some members have got it, and then only this name tells.
	if to.GroupID != "" && exception != "AttachmentInvalidException" {
		return err
	}
	return &UploadError{RateLimited: refusal.HitRateLimit(), Exception: exception, cause: err}
}

func (m Message) hasFiles() bool { return len(m.Attachments) > 0 || len(m.Uploads) > 0 }

func (m Message) needsUpload() bool { return m.hasFiles() || len(m.Text) > maxTextWithoutUpload }

func (m Message) hasOversizedUpload() bool {
	return slices.ContainsFunc(m.Uploads, func(file Upload) bool {
		return len(file.uriHead())+base64.StdEncoding.EncodedLen(int(file.Size)) > maxStringLength
	})
}
