package hook

import (
	"encoding/json"
	"io"
)

// A decision is a hook's answer to a permission prompt. Codex takes a field that changes the call
// for a denial, so those are set only for Claude Code, whose prompts alone call for them.
type decision struct {
	Behavior string `json:"behavior"`
	// Message is what the model is told of a denial.
	Message            string          `json:"message,omitempty"`
	UpdatedInput       json.RawMessage `json:"updatedInput,omitempty"`
	UpdatedPermissions json.RawMessage `json:"updatedPermissions,omitempty"`
}

func allow() *decision { return &decision{Behavior: "allow"} }

func deny(message, ownersWords string) *decision {
	if ownersWords != "" {
		message += " They wrote:\n" + ownersWords
	}
	return &decision{Behavior: "deny", Message: message}
}

func (d *decision) write(out io.Writer) error {
	return json.NewEncoder(out).Encode(map[string]any{
		"hookSpecificOutput": map[string]any{"hookEventName": permissionEvent, "decision": d},
	})
}
