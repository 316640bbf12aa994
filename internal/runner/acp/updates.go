package acp

import (
	"encoding/json"

	"github.com/wigwag-mcp/wigwag/internal/work"
)

// handleUpdate takes a session/update. It ignores the kinds that it does not know, and fields that it cannot read.
func (h *Host) handleUpdate(sessionID string, raw []byte) {
	var update struct {
		Kind              string         `json:"sessionUpdate"`
		MessageID         string         `json:"messageId"`
		Content           chunk          `json:"content"`
		CurrentModeID     string         `json:"currentModeId"`
		ConfigOptions     []configOption `json:"configOptions"`
		Meta              codexMeta      `json:"_meta"`
		AvailableCommands []work.Command `json:"availableCommands"`
	}
	_ = json.Unmarshal(raw, &update)

	h.mu.Lock()
	// The first updates may overtake the reply that names the session.
	isOurs := h.state.SessionID == "" || h.state.SessionID == sessionID
	prompted := h.prompted
	h.mu.Unlock()
	if !isOurs {
		return
	}

	switch update.Kind {
	case "current_mode_update":
		h.change(func(s *State) { s.Mode.tell(update.CurrentModeID) })
	case "config_option_update":
		h.change(func(s *State) { s.applyConfig(update.ConfigOptions) })
	case "available_commands_update":
		h.change(func(s *State) { s.Commands = update.AvailableCommands })
	}
	if !prompted {
		return // Text and calls are then a replay of the session's history.
	}
	switch update.Kind {
	case "agent_message_chunk":
		if !h.takePicture(update.MessageID, update.Content) {
			h.handleChunk(update.MessageID, update.Content.asText())
		}
	case "agent_thought_chunk":
		h.client.Thought()
	case "tool_call", "tool_call_update":
		var call ToolCall
		_ = json.Unmarshal(raw, &call)
		call.Starts = update.Kind == "tool_call"
		h.client.ToolCall(h.named(call))
	case "session_info_update":
		h.noteCodexStatus(update.Meta)
	}
}

// A chunk is a part of a message. Data is decoded only for an answer, since hosts also echo the pictures of prompts.
type chunk struct {
	contentBlock
	Data borrowedJSON `json:"data"`
}

// takePicture reports whether the chunk is a picture that the client has taken.
func (h *Host) takePicture(messageID string, content chunk) bool {
	if content.Type != "image" {
		return false
	}
	var data []byte
	if err := json.Unmarshal(content.Data, &data); err != nil {
		return false
	}
	return len(data) > 0 && h.client.Picture(messageID, data)
}

type contentBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
	URI  string `json:"uri"`
}

// asText names what a chat cannot show, so that nothing is dropped in silence.
func (c contentBlock) asText() string {
	switch c.Type {
	case "text", "":
		return c.Text
	case "resource_link":
		return c.URI
	}
	return "[" + c.Type + ", not shown]"
}
