package hub

import (
	"time"

	"github.com/wigwag-mcp/wigwag/internal/files/attachment"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

// This file holds what an agent sees. The JSON names are public interface.

// The values of from_role.
const (
	RoleOwner = "owner"
	RoleYou   = "you"
	RoleAgent = "agent"
)

// Message is a message as one agent sees it.
type Message struct {
	ChatID   string `json:"chat_id"`
	Chat     string `json:"chat"`
	ChatType string `json:"chat_type"`
	ID       string `json:"message_id"`
	From     string `json:"from"`
	FromRole string `json:"from_role"`
	// ExpectsYourReply turns false once the agent has dealt with the message.
	ExpectsYourReply bool              `json:"expects_your_reply"`
	Text             string            `json:"text"`
	SentAt           time.Time         `json:"sent_at"`
	ReplyingTo       string            `json:"replying_to,omitempty"`
	Files            []attachment.File `json:"files,omitempty"`
	// Request is set on the outcome of this agent's own request, and nowhere else.
	Request *RequestRef `json:"request,omitempty"`
}

// RequestRef says which request a message settles, and how.
type RequestRef struct {
	ID     string         `json:"request_id"`
	Status request.Status `json:"status"`
}

// RequestState is a request as its asker sees it.
type RequestState struct {
	RequestRef
	// Answer is a question's answer, or the note beside a decision.
	Answer      string `json:"answer,omitempty"`
	AnsweredVia string `json:"answered_via,omitempty"`
}

// Member is someone in a chat.
type Member struct {
	Name        string `json:"name"`
	Role        string `json:"role"`
	Description string `json:"description,omitempty"`
}

// Chat is a chat that the agent is in.
type Chat struct {
	ID      string   `json:"chat_id"`
	Name    string   `json:"chat"`
	Type    string   `json:"chat_type"`
	Members []Member `json:"members"`
	// MoreMembers says that the group has more than fit here. list_chats goes through them all.
	MoreMembers bool `json:"more_members,omitempty"`
	Waiting     int  `json:"waiting"`
}

// ChatList is a page of the chats that the agent is in.
type ChatList struct {
	Chats []Chat `json:"chats"`
	More  bool   `json:"more"`
	// Cursor leads to the next page.
	Cursor string `json:"cursor,omitempty"`
}

// Briefing is what an agent reads first.
type Briefing struct {
	You          string           `json:"you"`
	Owner        string           `json:"owner"`
	Presence     request.Presence `json:"owner_presence"`
	Guide        string           `json:"guide"`
	Instructions string           `json:"standing_instructions"`
	Chats        []Chat           `json:"chats"`
	// MoreChats says that list_chats has more than fit here.
	MoreChats bool `json:"more_chats,omitempty"`
	// More says that the instructions go on, in the part that Cursor leads to.
	More   bool   `json:"more,omitempty"`
	Cursor string `json:"cursor,omitempty"`
}

// Page is a run of messages.
type Page struct {
	Messages []Message `json:"messages"`
	More     bool      `json:"more"`
}

// History is a page of one chat.
type History struct {
	Chat
	Page
	// Before leads to the page before this one.
	Before string `json:"before,omitempty"`
}

// Hits is a page of a search.
type Hits struct {
	Page
	// Before leads to the next page, of older hits.
	Before string `json:"before,omitempty"`
}

// Arrivals is the result of a wait.
type Arrivals struct {
	Page
	Cursor string `json:"cursor"`
	// Unshown is set by a peek. It has the ids of the page's messages that the agent was never shown.
	Unshown []string `json:"unshown,omitempty"`
}

// Count is the result of a check.
type Count struct {
	Count  int    `json:"count"`
	Cursor string `json:"cursor"`
}

// Posted is the result of a post.
type Posted struct {
	MessageID string `json:"message_id"`
	Duplicate bool   `json:"duplicate"`
	// Notice is set when the post did less than was asked.
	Notice string `json:"notice,omitempty"`
}
