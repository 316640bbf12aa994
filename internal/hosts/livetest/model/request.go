package model

import (
	"encoding/json"
	"slices"
	"strings"
)

// Request is what a host sent to the model, without its system prompt.
type Request struct {
	// Entries are the conversation, oldest first.
	Entries []Entry
	// Tools has the name of each tool on offer. One in a namespace is "NAMESPACE/NAME".
	Tools []string
}

// Entry is one part of a conversation.
type Entry struct {
	Kind Kind
	// Text is the entry's text or, if it is more than text, its JSON.
	Text string
}

// Kind says where an [Entry] came from.
type Kind string

const (
	// Heard is whatever the model did not write: a user's turn, a tool's result, a host's reminder.
	Heard Kind = "heard"
	// Said and Called are the model's own text and tool calls.
	Said   Kind = "said"
	Called Kind = "called"
)

// Has reports whether an entry of that kind contains text.
func (r Request) Has(kind Kind, text string) bool {
	return slices.ContainsFunc(r.Entries, func(entry Entry) bool {
		return entry.Kind == kind && strings.Contains(entry.Text, text)
	})
}

// tool returns the tool of that name, with whatever prefix the host gave it, or "".
func (r Request) tool(name string) string {
	for _, offered := range r.Tools {
		if offered == name || strings.HasSuffix(offered, "_"+name) || strings.HasSuffix(offered, "/"+name) {
			return offered
		}
	}
	return ""
}

// shellTool returns the host's tool for commands, or "".
func (r Request) shellTool() string {
	for _, name := range []string{"Bash", codexShell, geminiShell, "bash"} {
		if tool := r.tool(name); tool != "" {
			return tool
		}
	}
	return ""
}

func (r *Request) add(kind Kind, text string) {
	r.Entries = append(r.Entries, Entry{kind, text})
}

// addContent adds a message's content, which in most formats is a string or a list of parts.
func (r *Request) addContent(kind Kind, content any) {
	parts, isList := content.([]any)
	if !isList {
		parts = []any{content}
	}
	for _, part := range parts {
		fields, _ := part.(Object)
		switch {
		case fields["type"] == "tool_use", fields["functionCall"] != nil:
			r.add(Called, textOf(part))
		case fields["text"] != nil:
			r.add(kind, textOf(fields["text"]))
		case part != nil:
			r.add(kind, textOf(part))
		}
	}
}

func kindOf(role string) Kind {
	if role == "assistant" || role == "model" {
		return Said
	}
	return Heard
}

// textOf returns a string as it is, and any other value as JSON.
func textOf(value any) string {
	if text, isString := value.(string); isString {
		return text
	}
	encoded, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a script can hold such a value.
	}
	return string(encoded)
}
