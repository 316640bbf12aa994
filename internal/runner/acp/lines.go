package acp

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	sdk "github.com/coder/acp-go-sdk"
)

const (
	// MaxLine bounds a line of a host's, in bytes.
	MaxLine = 32 << 20
	// maxCallLine bounds a request or a reply. It is just below what the SDK can read.
	maxCallLine = 10<<20 - 2
	// MaxGarbage is how many lines in a row may be something other than the protocol's.
	MaxGarbage = 1000
)

// A line is a JSON-RPC message, with the little of it that is needed to sort it.
type line struct {
	ID     json.RawMessage   `json:"id"`
	Error  *sdk.RequestError `json:"error"`
	Method string            `json:"method"`
	Params struct {
		SessionID string       `json:"sessionId"`
		Update    borrowedJSON `json:"update"`
	} `json:"params"`
}

// borrowedJSON is a part of the line that is being handled. Unlike a [json.RawMessage] it is no copy, since a line may be long.
type borrowedJSON []byte

// UnmarshalJSON implements [json.Unmarshaler].
func (b *borrowedJSON) UnmarshalJSON(part []byte) error {
	*b = part
	return nil
}

// readLines handles the host's updates, and passes its requests and replies on to the SDK.
// The SDK would queue updates too, and hang up on a host that writes faster than they are handled.
//
// It returns nil at the end of the host's output, and says why if the host broke a limit.
func (h *Host) readLines(toSDK io.Writer) *EndedError {
	lines := bufio.NewScanner(h.process.stdout)
	lines.Buffer(make([]byte, 64<<10), MaxLine)
	garbage := 0
	for lines.Scan() {
		raw := bytes.TrimSpace(lines.Bytes())
		message, ok := parseLine(raw)
		if !ok {
			garbage++
			if garbage > MaxGarbage {
				return &EndedError{Reason: fmt.Sprintf("it wrote over %d lines in a row that are not ACP, so it was ended", MaxGarbage)}
			}
			continue
		}
		garbage = 0
		h.touch()
		if message.Error != nil {
			h.lastError.Store(message.Error)
		}

		switch {
		case message.Method == sdk.ClientMethodSessionUpdate:
			h.handleUpdate(message.Params.SessionID, message.Params.Update)
		case message.ID == nil && message.Method != "$/cancel_request":
			// Hosts send many notifications of their own.
		case len(raw) > maxCallLine:
			return lineTooLong(maxCallLine)
		default:
			_, _ = toSDK.Write(raw) // It fails only once the SDK has stopped reading.
			_, _ = toSDK.Write([]byte("\n"))
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return lineTooLong(MaxLine)
	}
	return nil
}

func parseLine(raw []byte) (message line, ok bool) {
	// A field of another type is left empty, and is no reason to drop the message.
	_ = json.Unmarshal(raw, &message)
	return message, message.ID != nil || message.Method != ""
}

func lineTooLong(limit int) *EndedError {
	return &EndedError{Reason: fmt.Sprintf("it wrote a line of over %.0f MiB, so it was ended", float64(limit)/(1<<20))}
}
