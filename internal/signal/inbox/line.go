package inbox

import (
	"bytes"
	"encoding/json"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/signal/account"
	"github.com/wigwag-mcp/wigwag/internal/signal/ask"
	"github.com/wigwag-mcp/wigwag/internal/text"
)

const byteOrderMark = "\ufeff"

// Line is a reply in the four fields of signal-mcp.
type Line struct {
	ReceivedAt string `json:"received_at"`
	From       string `json:"from"`
	Body       string `json:"body"`
	Timestamp  int64  `json:"signal_timestamp"`
	// BodyCut is ours, and is left out unless it is set.
	BodyCut bool `json:"body_cut,omitempty"`
}

// LineOf returns a reply as the file and the tools show it.
func LineOf(a *account.Account, reply ask.Reply) Line {
	return Line{ReceivedAt: ShowTime(reply.Received), From: a.Show(reply.From), Body: reply.Body, Timestamp: reply.Sent, BodyCut: reply.IsCut}
}

// ShowTime writes Unix milliseconds as a time in UTC, so that times also compare as text.
func ShowTime(ms int64) string {
	return time.UnixMilli(ms).UTC().Format("2006-01-02T15:04:05.000-07:00")
}

// parseFile separates a file's replies from its other lines. Each of the others ends in a line feed.
func parseFile(contents []byte) (replies []ask.Reply, otherLines []byte) {
	for raw := range bytes.Lines(bytes.TrimPrefix(contents, []byte(byteOrderMark))) {
		if reply, ok := parseLine(raw); ok {
			replies = append(replies, reply)
			continue
		}
		otherLines = append(otherLines, bytes.TrimSuffix(raw, []byte("\n"))...)
		otherLines = append(otherLines, '\n')
	}
	return replies, otherLines
}

// parseLine is the reverse of [LineOf]. It reports false for a line that is no reply.
func parseLine(raw []byte) (ask.Reply, bool) {
	var line Line
	if err := json.Unmarshal(raw, &line); err != nil {
		return ask.Reply{}, false
	}
	received, err := time.Parse(time.RFC3339, line.ReceivedAt)
	if err != nil {
		return ask.Reply{}, false
	}
	from, ok := parseSender(line.From)
	if !ok {
		return ask.Reply{}, false
	}
	return ask.Reply{From: from, Received: received.UnixMilli(), Sent: line.Timestamp, Body: line.Body, IsCut: line.BodyCut}, true
}

// parseSender reads a line's from, which is "me", a number or a chat's id.
func parseSender(from string) (ask.Recipient, bool) {
	if from == account.Me {
		return ask.Recipient{Self: true}, true
	}
	if number, err := text.ParsePhone(from); err == nil {
		return ask.Recipient{Number: number}, true
	}
	chat, err := account.ParseChat(from)
	return ask.Recipient{Chat: chat}, err == nil
}
