// Package fault is the one shape of an error that a caller can act on.
//
// The tools, the API and the command line show an [Error] as it is. Any other
// error is internal: they log it, and show what [Hide] gives in its place.
package fault

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"time"
)

// Code says what kind of failure it was. Programs rely on these names.
type Code string

const (
	InvalidArgument Code = "invalid_argument"
	NotFound        Code = "not_found"
	Unauthenticated Code = "unauthenticated"
	Forbidden       Code = "forbidden"
	Conflict        Code = "conflict"
	RateLimited     Code = "rate_limited"
	Internal        Code = "internal_error"
	// Upstream is a failure of signal-cli or Signal, after which nothing was sent.
	Upstream Code = "upstream_error"
	// Uncertain is a write that may or may not have been delivered.
	Uncertain Code = "uncertain"
	// Stale is a write whose subject changed after it was approved.
	Stale Code = "stale"
	// Declined is a write that a person said no to.
	Declined Code = "declined"
	// Pending is a write that waits for the owner's approval. Nothing was sent.
	Pending Code = "pending"
)

// Error says what happened and what to do next.
type Error struct {
	Code    Code           `json:"code"`
	Message string         `json:"message"`
	Details map[string]any `json:"details,omitempty"`

	// ownerMessage is set where a [Wording] makes it differ from Message.
	ownerMessage string
}

func (e *Error) Error() string { return e.Message }

// Hidden is shown in place of an internal error, whose text may not be fit to show.
var Hidden = New(Internal, "wigwag failed on its side. Try again; if it keeps failing, its log says why.")

// New returns an error with a formatted message. An argument may be a [Wording].
func New(code Code, format string, args ...any) *Error {
	message := Wordf(format, args...)
	err := &Error{Code: code, Message: message.ForAgent}
	if message.ForOwner != message.ForAgent {
		err.ownerMessage = message.ForOwner
	}
	return err
}

// Invalid returns an [InvalidArgument] error.
func Invalid(format string, args ...any) *Error { return New(InvalidArgument, format, args...) }

// Reworded returns an error with the same code and details, and another message.
func (e *Error) Reworded(format string, args ...any) *Error {
	reworded := New(e.Code, format, args...)
	reworded.Details = e.Details
	return reworded
}

const retryAfterKey = "retry_after_seconds"

// TryLater returns a [RateLimited] error that says how long to wait.
func TryLater(wait time.Duration, format string, args ...any) *Error {
	seconds := max(1, int(math.Ceil(wait.Seconds())))
	return New(RateLimited, "%s Try again in %d s.", fmt.Sprintf(format, args...), seconds).withDetail(retryAfterKey, seconds)
}

// WithRetryAfter returns a copy that asks for a wait, unless that is under a second.
func (e *Error) WithRetryAfter(wait time.Duration) *Error {
	if wait < time.Second {
		return e
	}
	return e.withDetail(retryAfterKey, int(wait.Seconds()))
}

func (e *Error) withDetail(key string, value any) *Error {
	detailed := *e
	detailed.Details = map[string]any{key: value}
	maps.Copy(detailed.Details, e.Details)
	return &detailed
}

// RetryAfter is the wait that [TryLater] set, or zero.
func (e *Error) RetryAfter() time.Duration {
	switch seconds := e.Details[retryAfterKey].(type) {
	case int:
		return time.Duration(seconds) * time.Second
	case float64: // The error was read from JSON.
		return time.Duration(seconds) * time.Second
	}
	return 0
}

const limitKey = "limit_bytes"

// TooLarge returns an [InvalidArgument] error that says which size was exceeded.
func TooLarge(limitBytes int64, format string, args ...any) *Error {
	return Invalid(format, args...).withDetail(limitKey, limitBytes)
}

// IsTooLarge reports whether [TooLarge] made it.
func (e *Error) IsTooLarge() bool { return e.Details[limitKey] != nil }

const mayHaveArrivedKey = "may_have_arrived"

// WithMayHaveArrived returns a copy for a write that may have been delivered, although its code names a cause.
func (e *Error) WithMayHaveArrived() *Error { return e.withDetail(mayHaveArrivedKey, true) }

// MayHaveArrived reports whether err is the fault of a write that may have been delivered.
func MayHaveArrived(err error) bool {
	failure, isFault := As(err)
	if !isFault {
		return false
	}
	return failure.Code == Uncertain || failure.Details[mayHaveArrivedKey] == true
}

// As returns the [Error] in err's chain, if there is one.
func As(err error) (*Error, bool) { return errors.AsType[*Error](err) }

// Is reports whether err's chain holds an [Error] with this code.
func Is(err error, code Code) bool {
	e, ok := As(err)
	return ok && e.Code == code
}

// RetryAfter is the pause that the fault in err asks for, or zero.
func RetryAfter(err error) time.Duration {
	refusal, refused := As(err)
	if !refused {
		return 0
	}
	return refusal.RetryAfter()
}
