package signalcli

import (
	"errors"
	"fmt"

	"github.com/wigwag-mcp/wigwag/internal/text"
)

// Every failed call is an [*RPCError] or one of these two. No error's text holds a phone number.
var (
	// ErrNotSent means that the daemon never got the call, so repeating it is safe.
	ErrNotSent = errors.New("signal-cli was not reached")
	// ErrNoReply means that the daemon may have carried out the call.
	ErrNoReply = errors.New("signal-cli gave no answer")
)

// errRequestCut is in the chain of an [ErrNotSent] if the connection ended before the daemon had the whole call.
var errRequestCut = errors.New("the connection ended while the call was being written")

// Why a [Stream] ends, unless the connection itself failed.
var (
	ErrClosed = errors.New("the connection to signal-cli closed")
	ErrSilent = errors.New("signal-cli's event stream stopped sending keep-alives")
)

// Values of [RPCError.Code].
const (
	CodeUser           = -1 // also a send that reached nobody
	CodeIO             = -3
	CodeUntrustedKey   = -4
	CodeRateLimit      = -5
	CodeCaptcha        = -6
	CodeParse          = -32700
	CodeInvalidRequest = -32600
	CodeNoMethod       = -32601
	CodeAccount        = -32602
	// CodeInternal can follow a group send that some members got.
	CodeInternal = -32603
)

// RPCError is the daemon's own refusal.
type RPCError struct {
	Code    int
	Message string
	// Response is set when a write was tried and reached nobody.
	Response *Sent
}

func (e *RPCError) Error() string { return fmt.Sprintf("signal-cli: %s (code %d)", e.Message, e.Code) }

// HasCode reports whether err is an [RPCError] with this code.
func HasCode(err error, code int) bool {
	refusal, ok := errors.AsType[*RPCError](err)
	return ok && refusal.Code == code
}

// IsCallFailure reports whether err is any of the ways in which a call fails.
func IsCallFailure(err error) bool {
	_, refused := errors.AsType[*RPCError](err)
	return refused || errors.Is(err, ErrNotSent) || errors.Is(err, ErrNoReply)
}

func notSent(cause error) error {
	return text.RedactPhonesInError(fmt.Errorf("%w: %w", ErrNotSent, cause))
}

func noReply(cause error) error {
	return text.RedactPhonesInError(fmt.Errorf("%w: %w", ErrNoReply, cause))
}

func tooLong(limit int) error { return fmt.Errorf("%w: over %d MiB", ErrTooLong, limit>>20) }
