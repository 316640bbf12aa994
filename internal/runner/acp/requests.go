package acp

import (
	"bytes"
	"cmp"
	"encoding/json"
	"strings"
)

// This file holds what a host tells of its tool calls, and what it asks of its client.

// ToolCall is a tool call, or an update in which only the fields that changed are set.
type ToolCall struct {
	// Starts says that it is a new call, even if an earlier one had the same id.
	Starts bool `json:"-"`

	ID    string `json:"toolCallId"`
	Name  string `json:"name"`
	Title string `json:"title"`
	// Kind is "execute", "edit", "read" or the like.
	Kind string `json:"kind"`
	// Status is "pending", "in_progress", "completed" or "failed".
	Status    string          `json:"status"`
	RawInput  json.RawMessage `json:"rawInput"`
	Content   []ToolContent   `json:"content"`
	Locations []struct {
		Path string `json:"path"`
	} `json:"locations"`
}

// ToolContent is a text or a [Diff], as Type says.
type ToolContent struct {
	Type    string       `json:"type"`
	Content contentBlock `json:"content"`
	Diff
}

// Diff is a change to a file, or to a passage of it. OldText is nil if NewText is all that the file will hold.
type Diff struct {
	Path    string  `json:"path"`
	OldText *string `json:"oldText"`
	NewText string  `json:"newText"`
}

// With returns the call as it is after an update.
func (c ToolCall) With(update ToolCall) ToolCall {
	c.ID = cmp.Or(update.ID, c.ID)
	c.Name = cmp.Or(update.Name, c.Name)
	c.Title = cmp.Or(update.Title, c.Title)
	c.Kind = cmp.Or(update.Kind, c.Kind)
	c.Status = cmp.Or(update.Status, c.Status)
	if update.HasInput() {
		c.RawInput = update.RawInput
	}
	if update.Content != nil {
		c.Content = update.Content
	}
	if update.Locations != nil {
		c.Locations = update.Locations
	}
	return c
}

// WithInputOf returns the call with those fields of another's input that its own lacks.
func (c ToolCall) WithInputOf(other ToolCall) ToolCall {
	var fields map[string]json.RawMessage
	// Its own fields are read last, and so win.
	for _, input := range []json.RawMessage{other.RawInput, c.RawInput} {
		if len(input) == 0 {
			continue
		}
		if err := json.Unmarshal(input, &fields); err != nil {
			return c
		}
	}
	var joined bytes.Buffer
	encoder := json.NewEncoder(&joined)
	encoder.SetEscapeHTML(false) // The owner reads it.
	_ = encoder.Encode(fields)   // They were decoded from valid JSON.
	c.RawInput = joined.Bytes()
	return c
}

// HasInput reports whether the host has given the call's arguments.
func (c ToolCall) HasInput() bool { return len(c.RawInput) > 0 && string(c.RawInput) != "null" }

// Size is about how many bytes the call holds.
func (c ToolCall) Size() int {
	size := len(c.Title) + len(c.RawInput)
	for _, content := range c.Content {
		size += len(content.Content.Text) + len(content.Path) + len(content.NewText)
		if content.OldText != nil {
			size += len(*content.OldText)
		}
	}
	for _, location := range c.Locations {
		size += len(location.Path)
	}
	return size
}

// Diffs lists the changes that the call makes.
func (c ToolCall) Diffs() []Diff {
	var diffs []Diff
	for _, content := range c.Content {
		if content.Type == "diff" {
			diffs = append(diffs, content.Diff)
		}
	}
	return diffs
}

// Text joins what the host says of the call in words.
func (c ToolCall) Text() string {
	var texts []string
	for _, content := range c.Content {
		if content.Type == "content" {
			texts = append(texts, content.Content.asText())
		}
	}
	return strings.Join(texts, "\n")
}

// Permission is a host's prompt for a tool call.
type Permission struct {
	ToolCall ToolCall `json:"toolCall"`
	Options  []Option `json:"options"`
}

// Option is one answer to a [Permission]. Only its Kind says what it means.
type Option struct {
	ID   string `json:"optionId"`
	Name string `json:"name"`
	Kind string `json:"kind"`
}

// The kinds of [Option] that are ever chosen.
const (
	AllowOnce   = "allow_once"
	AllowAlways = "allow_always"
	RejectOnce  = "reject_once"
)

// Form is a host's questions for the user.
type Form struct {
	// Mode is "form", or empty for the same. A "url" would have to be opened at the desk.
	Mode    string `json:"mode"`
	Message string `json:"message"`
	Schema  struct {
		// Properties is a JSON object, whose order is that of the questions.
		Properties json.RawMessage `json:"properties"`
		Required   []string        `json:"required"`
	} `json:"requestedSchema"`
}

// FormReply answers a [Form].
type FormReply struct {
	Action  string         `json:"action"`
	Content map[string]any `json:"content,omitzero"`
}

// The values of [FormReply.Action].
const (
	Accept  = "accept"
	Decline = "decline"
	Cancel  = "cancel"
)
