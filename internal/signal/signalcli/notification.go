// Package signalcli speaks to signal-cli: its wire types, a client for its
// daemon, and the way to start the program.
//
// Nothing here repeats a call, because signal-cli has no way to recognise a repeat.
package signalcli

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
)

// MaxNotification is the longest notification that is read, in bytes.
// Signal's longest text, 64 KiB, takes under half of it when fully escaped.
const MaxNotification = 4 << 20

// Errors of [ParseNotification]. Their text holds nothing of the line.
var (
	// ErrNotNotification is a line that holds no message, such as a reply or the JVM's own output.
	ErrNotNotification = errors.New("not a notification")
	// ErrMalformed is a line that may have held a message.
	ErrMalformed = errors.New("malformed notification")
	// ErrTooLong is a line past its limit.
	ErrTooLong = errors.New("line too long")
)

// Values of [Exception.Type].
const (
	UntrustedIdentity = "UntrustedIdentityException"
	DuplicateMessage  = "ProtocolDuplicateMessageException"
)

// Notification is one received envelope.
type Notification struct {
	// Account is our own number.
	Account  string   `json:"account"`
	Envelope Envelope `json:"envelope"`
	// Exception is set when the envelope could not be opened. The real message may follow, with the same timestamp.
	Exception *Exception `json:"exception,omitempty"`
}

// Exception says why an envelope has no content.
type Exception struct {
	Message string `json:"message"`
	Type    string `json:"type"`
}

// notificationFields are the fields of a [Notification], any of which a line may lack.
type notificationFields struct {
	Account   string     `json:"account"`
	Envelope  *Envelope  `json:"envelope"`
	Exception *Exception `json:"exception"`
}

// notificationLine has the three places where signal-cli puts a notification: at the top on
// stdout and the event stream, in "params" on a socket, and in "params.result" for a subscription.
type notificationLine struct {
	notificationFields
	Method string `json:"method"`
	Params struct {
		notificationFields
		Result notificationFields `json:"result"`
	} `json:"params"`
}

// ParseNotification reads one line: bare as on stdout and the event stream,
// or wrapped as on a socket, with or without a subscription.
func ParseNotification(line []byte) (Notification, error) {
	if len(line) > MaxNotification {
		return Notification{}, tooLong(MaxNotification)
	}
	var parsed notificationLine
	if err := json.Unmarshal(line, &parsed); err != nil {
		return Notification{}, explainUndecodable(line, err)
	}
	for _, place := range []notificationFields{parsed.notificationFields, parsed.Params.notificationFields, parsed.Params.Result} {
		if place.Envelope != nil {
			return Notification{Account: place.Account, Envelope: *place.Envelope, Exception: place.Exception}, nil
		}
	}
	if parsed.Method == "receive" || parsed.Account != "" || parsed.Exception != nil {
		return Notification{}, fmt.Errorf("%w: no envelope", ErrMalformed)
	}
	return Notification{}, ErrNotNotification
}

// explainUndecodable does not pass on the decoder's error, whose text could quote a message.
func explainUndecodable(line []byte, err error) error {
	mayHoldMessage := bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) || bytes.Contains(line, []byte(`"envelope"`))
	if !mayHoldMessage {
		return ErrNotNotification
	}
	if wrongType, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%w: %s has the wrong type", ErrMalformed, cmp.Or(wrongType.Field, "a field"))
	}
	return fmt.Errorf("%w: broken JSON", ErrMalformed)
}
