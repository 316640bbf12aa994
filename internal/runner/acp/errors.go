package acp

import (
	"encoding/json"
	"errors"
	"strings"

	sdk "github.com/coder/acp-go-sdk"
)

// EndedError says that the host's process is gone.
type EndedError struct {
	// Reason is a clause about the host, such as "it exited".
	Reason string
	// LastWords are its last error, or else the end of its standard error. They may hold anything, so they belong in no log.
	LastWords string
}

func (e *EndedError) Error() string { return e.Reason }

// Refusal is an error that a running host answered a call with.
type Refusal struct {
	// Message is in the host's words, with any details.
	Message string
	// NeedsSignIn says that the user must sign in to the host.
	NeedsSignIn bool
	// SessionInUse says that another program has the session open.
	SessionInUse bool
}

func (r *Refusal) Error() string { return r.Message }

// AsRefusal returns the [Refusal] in err's chain, if there is one.
func AsRefusal(err error) (*Refusal, bool) { return errors.AsType[*Refusal](err) }

const (
	codeAuthRequired = -32000
	codeInternal     = -32603
)

func refusalOf(failure *sdk.RequestError) *Refusal {
	// Hosts often say "Internal error", and put the reason in the data.
	var data struct{ Reason, Details, Message, Error string }
	if err := json.Unmarshal(failure.Data, &data); err != nil {
		data.Details = string(failure.Data) // It has another shape, so it is shown as it is.
	}
	message := failure.Message
	for _, detail := range []string{data.Details, data.Message, data.Error} {
		if !strings.Contains(message, detail) {
			message += ": " + detail
		}
	}
	return &Refusal{Message: message, NeedsSignIn: failure.Code == codeAuthRequired, SessionInUse: data.Reason == "thread_active_writer"}
}
