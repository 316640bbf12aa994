package hub

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/markdown"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

// This file holds what an owner sees. The JSON names are public interface.

// Profile is the owner themselves.
type Profile struct {
	ID   string `json:"owner_id"`
	Name string `json:"name"`
	// Instructions go into the briefing of every agent.
	Instructions string           `json:"instructions"`
	Presence     request.Presence `json:"presence"`
	// Bridge is nil for an owner who never had one.
	Bridge *BridgeStatus `json:"bridge,omitempty"`
	// Bridges has each one's own status, and is nil where Bridge is. As a pointer it lets profiles be compared.
	Bridges *[]ChannelStatus `json:"bridges,omitempty" jsonschema:"Each bridge that you ever had, by channel. bridge sums them up."`
}

// AgentState says whether an agent's key works and has been used.
type AgentState string

const (
	AgentWaiting   AgentState = "waiting"
	AgentConnected AgentState = "connected"
	AgentDisabled  AgentState = "disabled"
)

// AgentInfo is one of the owner's agents.
type AgentInfo struct {
	ID           string     `json:"agent_id"`
	Name         string     `json:"name"`
	ChatID       string     `json:"chat_id"`
	Platform     string     `json:"platform"`
	Description  string     `json:"description"`
	Instructions string     `json:"instructions"`
	State        AgentState `json:"state"`
	// StateLabel is State in words, such as "Connected directly".
	StateLabel string    `json:"state_label"`
	LastSeenAt time.Time `json:"last_seen_at,omitzero"`
	// Method is how the agent reported that it notices messages.
	Method            string          `json:"method,omitempty"`
	CheckEverySeconds int             `json:"check_every_seconds,omitempty"`
	Status            AgentStatus     `json:"status"`
	Listening         bool            `json:"listening" jsonschema:"A new message would be noticed: it waits, can be called, or has looked lately."`
	Workplace         *work.Workplace `json:"workplace,omitempty" jsonschema:"Set for an agent that wigwag up runs."`
	ByOAuth           bool            `json:"by_oauth,omitempty" jsonschema:"It has connectors, or was made for one and has had no setup message."`
	// Extras are what the channels show of the agent.
	Extras Extras `json:"-"`
}

// Setup is an agent's new key with all that connects it. It is shown once.
type Setup struct {
	AgentID string      `json:"agent_id"`
	Name    string      `json:"name"`
	ChatID  string      `json:"chat_id"`
	Key     string      `json:"key"`
	Message string      `json:"setup_message"`
	Hosts   []HostSetup `json:"hosts"`
	Warning string      `json:"warning,omitempty" jsonschema:"Set when an agent in the cloud cannot reach the hub."`
	// Extras are what the channels add, such as an address to join through.
	Extras Extras `json:"-"`
}

// HostSetup connects one kind of agent host.
type HostSetup struct {
	Host string `json:"host"`
	// Kind is "command" (run it), "config" (save it) or "link" (open it).
	Kind string `json:"kind"`
	Text string `json:"text"`
}

// The values of chat_type.
const (
	OneOnOne = "one-on-one"
	Group    = "group"
)

// ChatInfo is one of the owner's chats.
type ChatInfo struct {
	ID      string     `json:"chat_id"`
	Name    string     `json:"chat"`
	Type    string     `json:"chat_type"`
	Members []AgentRef `json:"members"`
	Closed  bool       `json:"closed,omitempty" jsonschema:"The one-on-one of a removed agent."`
	Muted   bool       `json:"muted,omitempty" jsonschema:"Only requests notify."`
	ChatActivity
}

// ChatActivity is the part of a chat that messages, requests and reading change.
type ChatActivity struct {
	Recency         int64        `json:"recency" jsonschema:"Higher in a chat that was active later."`
	Unread          int          `json:"unread" jsonschema:"Stops counting at 100."`
	FirstUnread     string       `json:"first_unread,omitempty" jsonschema:"The id of the oldest unread message."`
	PendingRequests int          `json:"pending_requests"`
	LastMessage     *ChatMessage `json:"last_message,omitempty" jsonschema:"Without markdown, quote, recipients and record, or a request whose action is over 20,000 characters."`
}

// AgentRef names an agent.
type AgentRef struct {
	ID   string `json:"agent_id"`
	Name string `json:"name"`
}

// ChatMessage is a message as its owner sees it.
type ChatMessage struct {
	ID     string `json:"message_id"`
	ChatID string `json:"chat_id"`
	From   string `json:"from"`
	// FromRole is "owner", "agent" or, for wigwag's own notices, "hub".
	FromRole   string            `json:"from_role"`
	AgentID    string            `json:"agent_id,omitempty"`
	Text       string            `json:"text"`
	SentAt     time.Time         `json:"sent_at"`
	ReplyingTo string            `json:"replying_to,omitempty"`
	Files      []attachment.File `json:"files,omitempty" jsonschema:"Beside files, text may be empty."`
	Request    *RequestInfo      `json:"request,omitempty" jsonschema:"Set on the message that asks."`
	Quiet      bool              `json:"quiet,omitempty" jsonschema:"A notice that does not count as unread."`
	Record     *work.Record      `json:"record,omitempty" jsonschema:"What the turn did that this message answers with."`
	Session    string            `json:"session,omitempty" jsonschema:"The desk session that it is from or for. A reply to it goes to that session."`

	// The rest is for showing it. An export has none of it, and a chat's last message only Preview.
	Preview    string          `json:"preview,omitempty" jsonschema:"The first 140 characters, on one line and without marks."`
	Markdown   []markdown.Node `json:"markdown,omitempty" jsonschema:"The text's blocks. Left out of a message that asks."`
	Quote      *Quote          `json:"quote,omitempty"`
	Recipients []Recipient     `json:"recipients,omitempty" jsonschema:"On your own messages."`

	IdempotencyKey string `json:"idempotency_key,omitempty" jsonschema:"The key that you posted it with. By it you know the message if the answer to your post was lost."`
}

// Quote is the start of the message that another answers.
type Quote struct {
	From     string `json:"from"`
	FromRole string `json:"from_role"`
	AgentID  string `json:"agent_id,omitempty"`
	Preview  string `json:"preview"`
}

// Recipient is an agent that got a message of the owner's.
type Recipient struct {
	AgentRef
	Expected bool `json:"expected" jsonschema:"It must answer."`
	Fetched  bool `json:"fetched"`
	Done     bool `json:"done" jsonschema:"It has replied or marked the chat read since."`
	// Extras are what the channels say of this message, such as why it did not arrive.
	Extras Extras `json:"-"`
}

// Receipt is how far a message of the owner's has got.
type Receipt struct {
	ChatID     string      `json:"chat_id"`
	Recipients []Recipient `json:"recipients" jsonschema:"In a stream of changes, only those who have got further."`
}

// ChatPage is a run of a chat's messages, oldest first. Where More is set,
// the first message's id leads to the page before, and where MoreAfter is, the
// last one's to the page after.
type ChatPage struct {
	Messages  []ChatMessage `json:"messages"`
	More      bool          `json:"more" jsonschema:"There are older ones."`
	MoreAfter bool          `json:"more_after,omitempty" jsonschema:"There are newer ones."`
	PrunedAt  time.Time     `json:"pruned_at,omitzero" jsonschema:"On a chat's page: when retention last removed any of your messages, if it has lately."`
}

// RequestInfo is an approval or a question as its owner sees it.
type RequestInfo struct {
	ID        string       `json:"request_id"`
	Kind      request.Kind `json:"kind"`
	ChatID    string       `json:"chat_id"`
	MessageID string       `json:"message_id"`
	AgentID   string       `json:"agent_id"`
	Agent     string       `json:"agent"`
	// Action, ToolCall and Context belong to an approval; Question and Options to a question.
	Action      string          `json:"action,omitempty"`
	ToolCall    *request.Action `json:"tool_call,omitempty" jsonschema:"The action as data, if its asker gave it so. action holds the same call as plain text."`
	Context     string          `json:"context,omitempty"`
	Question    string          `json:"question,omitempty"`
	Options     []string        `json:"options,omitempty"`
	Choices     []string        `json:"choices,omitempty" jsonschema:"Further ways to approve, in the host's words. A plain approval means this once."`
	MustChoose  bool            `json:"must_choose,omitempty" jsonschema:"An approval has to pick one of choices."`
	Choice      int             `json:"choice,omitempty" jsonschema:"The number of the choice that it was approved with, from 1."`
	Status      request.Status  `json:"status"`
	CreatedAt   time.Time       `json:"created_at"`
	ExpiresAt   time.Time       `json:"expires_at"`
	SettledAt   time.Time       `json:"settled_at,omitzero"`
	Answer      string          `json:"answer,omitempty" jsonschema:"A question's answer, or the note beside a decision."`
	AnsweredBy  string          `json:"answered_by,omitempty"`
	AnsweredVia string          `json:"answered_via,omitempty" jsonschema:"The channel. It is desk on a request that was withdrawn because you answered the host's own dialog."`

	Withdrawal      request.Withdrawal `json:"withdrawal,omitempty" jsonschema:"Why it was cancelled, such as timed_out or key_replaced."`
	WithdrawalLabel string             `json:"withdrawal_label,omitempty" jsonschema:"The same in words."`

	// PlanMarkdown is for showing it. An export and a chat's last message leave it out.
	PlanMarkdown []markdown.Node `json:"plan_markdown,omitempty" jsonschema:"The blocks of tool_call.plan, unless that is longer than a message can be."`
}

// RequestPage is a run of requests, newest first. Where More is set, the last
// request's id leads to the next page.
type RequestPage struct {
	Requests []RequestInfo `json:"requests"`
	More     bool          `json:"more"`
}

// Event says that something changed, and carries that thing as it is now.
// The field that Type names is set, unless the thing has been removed since.
type Event struct {
	// Cursor resumes the stream after this event.
	Cursor string `json:"-"`
	// Type is "message", "receipt", "request", "agent", "chat", "profile" or, in a stream of changes, "read".
	Type    string       `json:"type"`
	ID      string       `json:"id"`
	Removed bool         `json:"removed,omitempty" jsonschema:"The thing is gone, so only its id is given."`
	Message *ChatMessage `json:"message,omitempty"`
	Request *RequestInfo `json:"request,omitempty"`
	Agent   *AgentInfo   `json:"agent,omitempty"`
	Chat    *ChatInfo    `json:"chat,omitempty"`
	Receipt *Receipt     `json:"receipt,omitempty"`
	Profile *Profile     `json:"profile,omitempty"`

	Activity *ChatActivity `json:"activity,omitempty" jsonschema:"In a stream of changes: that of the chat of a message, a request or a read mark."`

	PrunedAt time.Time `json:"pruned_at,omitzero" jsonschema:"On a chat event. Where it differs from that of a page that you hold, retention may have removed messages of that page."`
}

// Credential is a signed-in browser or an API token, without its secret.
type Credential struct {
	ID string `json:"credential_id"`
	// Kind is "session" or "token".
	Kind       string    `json:"kind"`
	Label      string    `json:"label"`
	CreatedAt  time.Time `json:"created_at"`
	ExpiresAt  time.Time `json:"expires_at,omitzero"`
	LastUsedAt time.Time `json:"last_used_at,omitzero"`
	// Current marks the one that the caller signed in with.
	Current bool `json:"current,omitempty"`
}
