package mail

// This file holds what an owner sees of mail. The JSON names are public interface.

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// AgentExtra is what mail adds to a [hub.AgentInfo].
type AgentExtra struct {
	Mail *Info `json:"mail,omitempty"`
}

// SetupExtra is what mail adds to a [hub.Setup].
type SetupExtra struct {
	JoinAddress string `json:"join_address,omitempty" jsonschema:"Takes the agent's first email, where mail is set up. It is as secret as the key."`
}

// RecipientExtra is what mail adds to a [hub.Recipient].
type RecipientExtra struct {
	MailFailure string `json:"mail_failure,omitempty" jsonschema:"Why the email with this message has not reached the agent."`
}

// Info is how mail with an agent stands.
type Info struct {
	// Address is empty until the agent has sent its join mail.
	Address      string  `json:"address,omitempty" jsonschema:"Where the agent's join email came from."`
	LastSent     *Result `json:"last_sent,omitempty"`
	LastRefused  *Result `json:"last_refused,omitempty"`
	MailboxFault string  `json:"mailbox_fault,omitempty" jsonschema:"Why the hub's mailbox, or a mail in it, cannot be read."`
}

// Result is how one mail went.
type Result struct {
	OK     bool      `json:"ok"`
	Detail string    `json:"detail"`
	At     time.Time `json:"at"`
}

// InfoOf returns how mail with the agent stands. It is the zero value if there is nothing to say.
func InfoOf(agent hub.AgentInfo) Info {
	if info := hub.ExtraIn[AgentExtra](agent.Extras).Mail; info != nil {
		return *info
	}
	return Info{}
}

// JoinAddressOf returns the address that the agent joins through, which is empty where mail is not set up.
func JoinAddressOf(setup hub.Setup) string { return hub.ExtraIn[SetupExtra](setup.Extras).JoinAddress }

// DescribeAgent adds an [AgentExtra], and counts an agent that has joined by mail as connected.
func (*Channel) DescribeAgent(agent store.Agent, view *hub.AgentInfo) {
	link := agent.Mail
	hasJoined := link.Address != ""
	mayYetJoin := agent.KeyDigest != "" && !agent.KeyUsed
	if hasJoined && view.State == hub.AgentWaiting {
		view.State, view.StateLabel = hub.AgentConnected, "Connected by email"
	}

	info := Info{Address: link.Address}
	if link.LastAt != 0 {
		info.LastSent = &Result{OK: link.LastOK, Detail: link.LastDetail, At: store.TimeOf(link.LastAt)}
	}
	if link.RefusedAt != 0 {
		info.LastRefused = &Result{Detail: link.Refusal, At: store.TimeOf(link.RefusedAt)}
	}
	if hasJoined || mayYetJoin {
		info.MailboxFault = link.MailboxFault
	}
	if info != (Info{}) {
		view.Extras = append(view.Extras, AgentExtra{Mail: &info})
	}
}

// DescribeRecipient adds a [RecipientExtra] if the mail with a message failed.
func (*Channel) DescribeRecipient(recipient store.Recipient, view *hub.Recipient) {
	if recipient.MailFailure != "" {
		view.Extras = append(view.Extras, RecipientExtra{MailFailure: recipient.MailFailure})
	}
}
