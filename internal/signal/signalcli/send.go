package signalcli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
)

// To says where a write goes.
type To struct {
	// Recipients are numbers, uuids, "PNI:uuid" or "u:username".
	Recipients []string
	GroupID    string
	NoteToSelf bool
}

// Message is a message to send. Fields left zero are not sent.
type Message struct {
	Text string
	// Attachments are paths on the daemon's host, or "data:MIME;filename=NAME;base64,…".
	Attachments []string
	// Uploads take the place of Attachments.
	Uploads []Upload
	// Mentions name each person by UUID, or else Number.
	Mentions   []Mention
	TextStyles []TextStyle
	// Quote needs ID, Text, and AuthorUUID, AuthorNumber or Author: signal-cli looks nothing up.
	Quote *Quote
	// EditTimestamp makes this an edit of our message with that timestamp.
	EditTimestamp int64
	// NotifySelf makes a message to our own account ring the phone.
	NotifySelf bool
}

// React is a reaction to send.
type React struct {
	Emoji string
	// TargetAuthor is a uuid or number.
	TargetAuthor    string
	TargetTimestamp int64
	Remove          bool
}

// Values of [Result.Type]. Others may appear.
const (
	Success              = "SUCCESS"
	NetworkFailure       = "NETWORK_FAILURE"
	UnregisteredFailure  = "UNREGISTERED_FAILURE"
	IdentityFailure      = "IDENTITY_FAILURE"
	RateLimitFailure     = "RATE_LIMIT_FAILURE"
	ProofRequiredFailure = "PROOF_REQUIRED_FAILURE"
)

// Sent is what became of a write. One success makes the call succeed, so always read Results.
type Sent struct {
	// Timestamp is the identity that signal-cli gave the message. An edit has a new one.
	Timestamp int64 `json:"timestamp"`
	// Results has an entry for each recipient or other member, and may be empty.
	Results []Result `json:"results"`
}

// Result is what became of a write for one person.
type Result struct {
	RecipientAddress Address `json:"recipientAddress"`
	GroupID          string  `json:"groupId,omitempty"`
	Type             string  `json:"type"`
	// Token, if set, is the challenge of a captcha that must be solved.
	Token             string `json:"token,omitempty"`
	RetryAfterSeconds int64  `json:"retryAfterSeconds,omitempty"`
}

// Send sends or edits a message. Like every write, it returns the results beside an
// [*RPCError] when the daemon gave them. A failed upload is an [*UploadError].
func (c *Client) Send(ctx context.Context, to To, message Message) (Sent, error) {
	if message.hasFiles() {
		var cancel context.CancelFunc
		ctx, cancel = withDefaultTimeout(ctx, fileTimeout)
		defer cancel()
	}
	sent, err := c.write(ctx, "send", to, message.params())
	return sent, explainUpload(ctx, err, to, message)
}

func (m Message) params() Params {
	params := Params{
		"message":       m.Text,
		"attachment":    m.Attachments,
		"mention":       mentionArgs(m.Mentions),
		"textStyle":     styleArgs(m.TextStyles),
		"editTimestamp": m.EditTimestamp,
		"notifySelf":    m.NotifySelf,
	}
	if len(m.Uploads) > 0 {
		params["attachment"] = uploads(m.Uploads)
	}
	if m.Quote != nil {
		params.addQuote(*m.Quote)
	}
	return params
}

// SendReaction sets or removes our reaction to a message.
func (c *Client) SendReaction(ctx context.Context, to To, reaction React) (Sent, error) {
	return c.write(ctx, "sendReaction", to, Params{
		"emoji":           reaction.Emoji,
		"targetAuthor":    reaction.TargetAuthor,
		"targetTimestamp": reaction.TargetTimestamp,
		"remove":          reaction.Remove,
	})
}

// RemoteDelete deletes a message of ours for everyone.
func (c *Client) RemoteDelete(ctx context.Context, to To, targetTimestamp int64) (Sent, error) {
	return c.write(ctx, "remoteDelete", to, Params{"targetTimestamp": targetTimestamp})
}

// SendTyping shows the typing sign for 15 s, or takes it away. It does not take [To.NoteToSelf].
func (c *Client) SendTyping(ctx context.Context, to To, typing bool) error {
	_, err := c.write(ctx, "sendTyping", to, Params{"stop": !typing})
	return err
}

// write makes a call that sends something to people.
func (c *Client) write(ctx context.Context, method string, to To, params Params) (Sent, error) {
	params["recipient"] = to.Recipients
	params["groupId"] = to.GroupID
	params["noteToSelf"] = to.NoteToSelf
	var sent Sent
	err := c.Call(ctx, method, params.withoutZeros(), &sent)
	if refusal, ok := errors.AsType[*RPCError](err); ok && refusal.Response != nil {
		return *refusal.Response, err
	}
	if err != nil {
		return sent, err
	}
	if sent.Timestamp == 0 {
		return sent, noReply(errUnreadable) // Every write gets a timestamp, so this is not the reply to one.
	}
	return sent, nil
}

// withoutZeros deletes the parameters that are zero or empty, so that signal-cli takes them as not given. It returns p.
func (p Params) withoutZeros() Params {
	maps.DeleteFunc(p, func(_ string, param any) bool {
		value := reflect.ValueOf(param)
		if value.Kind() == reflect.Slice {
			return value.Len() == 0
		}
		return value.IsZero()
	})
	return p
}

func mentionArgs(mentions []Mention) (args []string) {
	for _, m := range mentions {
		args = append(args, fmt.Sprintf("%d:%d:%s", m.Start, m.Length, cmp.Or(m.UUID, m.Number, m.Name)))
	}
	return args
}

func styleArgs(styles []TextStyle) (args []string) {
	for _, s := range styles {
		args = append(args, fmt.Sprintf("%d:%d:%s", s.Start, s.Length, s.Style))
	}
	return args
}
