package work

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file holds the arguments and results of the tools at a hub's /mcp/runner.
// A runner repeats a call whose answer was lost, so each is safe to repeat.

// The names of those tools.
const (
	ToolSetWorkplace = "set_workplace"
	ToolListen       = "listen"
	ToolReportTurn   = "report_turn"
	ToolPost         = "post"
	ToolAsk          = "ask"
	ToolAwait        = "await"
	ToolWithdraw     = "withdraw"
)

const (
	// LongestWait is how long listen and await wait. Many proxies cut a call at a minute.
	LongestWait = 45 * time.Second
	// Heartbeat is how often a runner repeats the report of a turn in which nothing happens.
	Heartbeat = 15 * time.Second
	// StaleAfter is the age past which a message that a runner had not seen may no longer be meant.
	StaleAfter = time.Hour
)

// Identity is the agent that a key belongs to.
type Identity struct {
	AgentID string `json:"agent_id"`
	Name    string `json:"name"`
}

// Listen asks for the messages that the agent has not cleared.
type Listen struct {
	// RunID is new each time that a runner starts the agent. Only one run can listen at a time.
	RunID string `json:"run_id"`
	// RunnerID is the same for all runs that share a record of the turns that have begun.
	RunnerID string `json:"runner_id,omitempty"`
	// TakeOver ends the run before. Without it, the call is refused while another run listens.
	TakeOver bool `json:"take_over,omitempty"`
	// Since is the cursor of the call before. Without it, the call does not wait.
	Since string `json:"since,omitempty"`
}

// Inbox is the result of [Listen].
type Inbox struct {
	Identity
	Messages []Message `json:"messages"`
	More     bool      `json:"more"`
	Cursor   string    `json:"cursor"`
}

// Message is a message in the inbox of a runner's agent.
type Message struct {
	ID      string `json:"message_id"`
	ChatID  string `json:"chat_id"`
	InGroup bool   `json:"in_group,omitempty"`
	From    string `json:"from"`
	// FromOwner is the only mark of the owner's authority. FromAgentID is empty for the owner and for the hub.
	FromOwner    bool              `json:"from_owner,omitempty"`
	FromAgentID  string            `json:"from_agent_id,omitempty"`
	ExpectsReply bool              `json:"expects_reply,omitempty"`
	Text         string            `json:"text"`
	Files        []attachment.File `json:"files,omitempty"`
	// BareCommand is set for a slash command of the owner's that has mentions. It is Text without those that address it.
	BareCommand string `json:"bare_command,omitempty"`
	// Outcome is set where the message settles a request of this agent's. For a
	// request that was made with [Ask], Text is then the owner's note alone.
	Outcome request.Status `json:"outcome,omitempty"`
	// IsOption says that the owner picked Text from a question's options, so an agent wrote it.
	IsOption bool `json:"is_option,omitempty"`
	// Inherited says that it is from the time of a different runner, which may have begun a turn for it.
	Inherited bool `json:"inherited,omitempty"`
	// AgeSeconds is by the hub's clock, so that the runner's need not agree with it.
	AgeSeconds int64 `json:"age_seconds"`
}

// TurnReport is a [Report] with what only a runner knows.
type TurnReport struct {
	Report
	// Queued has the ids of the messages that wait behind the turn.
	Queued []string `json:"queued,omitempty"`
	// RunningSeconds is the turn's age, and SilentSeconds the time since the host last wrote.
	RunningSeconds int64 `json:"running_seconds,omitempty"`
	SilentSeconds  int64 `json:"silent_seconds,omitempty"`
}

// Post writes a message and clears others, in one commit. It may do only one of the two.
type Post struct {
	// Key tells a repeat from a new post.
	Key    string `json:"key"`
	ChatID string `json:"chat_id"`
	Text   string `json:"text,omitempty"`
	// Files has the ids of files that the agent has uploaded.
	Files []string `json:"files,omitempty"`
	// ReplyingTo is left out of the post if that message is no longer kept.
	ReplyingTo string   `json:"replying_to,omitempty"`
	AskAgents  []string `json:"ask_agents,omitempty"`
	Record     *Record  `json:"record,omitempty" empty:"kept"`
	// Aside keeps the message for the owner alone. No agent can read it.
	Aside bool `json:"aside,omitempty"`
	// Clears has the ids of the messages that the agent has now dealt with.
	Clears []string `json:"clears,omitempty"`
}

// Posted is the result of a [Post].
type Posted struct {
	// Notice is set when the post did less than was asked.
	Notice string `json:"notice,omitempty"`
}

// Ask opens a request that belongs to a run. The hub withdraws it when that run has ended.
type Ask struct {
	// Key tells a repeat from a new request, and names the request in later calls.
	Key    string       `json:"key"`
	RunID  string       `json:"run_id"`
	ChatID string       `json:"chat_id"`
	Kind   request.Kind `json:"kind"`
	// The rest are those of [request.Spec].
	Subject    string          `json:"subject,omitempty"`
	ToolCall   *request.Action `json:"tool_call,omitempty" empty:"kept"`
	Context    string          `json:"context,omitempty"`
	Options    []string        `json:"options,omitempty"`
	Choices    []string        `json:"choices,omitempty"`
	MustChoose bool            `json:"must_choose,omitempty"`
}

// Spec is what is asked.
func (a Ask) Spec() request.Spec {
	return request.Spec{
		Kind: a.Kind, Subject: a.Subject, Action: a.ToolCall, Context: a.Context,
		Options: a.Options, Choices: a.Choices, MustChoose: a.MustChoose, LongAction: true,
	}
}

// RequestKey names a request that was made with [Ask].
type RequestKey struct {
	ChatID string `json:"chat_id"`
	Key    string `json:"key"`
}

// Withdraw cancels the request with that key. Without a key, it cancels the
// questions that the agent's model has asked in the chat.
type Withdraw struct {
	ChatID string             `json:"chat_id"`
	Key    string             `json:"key,omitempty"`
	Reason request.Withdrawal `json:"reason,omitempty"`
}

// Outcome is where a request that was made with [Ask] stands.
type Outcome struct {
	Status request.Status `json:"status"`
	// Answer is a question's.
	Answer string `json:"answer,omitempty"`
	// Choice is the number of the choice that the owner approved with, from 1. It is 0 for a plain yes.
	Choice int `json:"choice,omitempty"`
	// Note is the owner's words beside a decision. The same message waits in the inbox.
	Note *Message `json:"note,omitempty"`
}
