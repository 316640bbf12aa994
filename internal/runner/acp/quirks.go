package acp

// This file holds what single hosts do that the protocol does not lead one to expect. All of it was seen in the real programs.

import (
	"encoding/json"
	"strings"
)

// The words by which a host is known in the name that it gives itself.
const (
	codex    = "codex"
	gemini   = "gemini"
	openCode = "opencode"
)

func (h *Host) is(program string) bool {
	return strings.Contains(strings.ToLower(h.description().AgentInfo.Name), program)
}

// askWhilePlanning is for Claude Code, whose model can enter the plan mode unasked.
// By default a classifier, and not the user, then decides which commands run. Other hosts ignore it.
var askWhilePlanning = json.RawMessage(`{"claudeCode": {"options": {"settings": {"useAutoModeDuringPlan": false}}}}`)

// handleChunk sorts out what two hosts send as if their model had said it.
func (h *Host) handleChunk(messageID, chunk string) {
	isCodexItself := messageID == "" && h.is(codex)
	if isCodexItself && isWarning(chunk) {
		h.client.Remark(strings.TrimSpace(chunk))
		return
	}
	if isCodexItself {
		h.mu.Lock()
		h.codexFailure.lastWords = strings.TrimSpace(chunk)
		h.mu.Unlock()
	}
	mode, tellsMode := strings.CutPrefix(chunk, "[MODE_UPDATE] ")
	if tellsMode && h.is(gemini) && h.State().Mode.Offers(mode) {
		h.change(func(s *State) { s.Mode.tell(mode) })
		return
	}
	h.client.Text(messageID, chunk)
}

func isWarning(chunk string) bool {
	return strings.HasPrefix(chunk, "Warning:") || strings.HasPrefix(chunk, "Config warning:")
}

// codexFailure gathers how Codex tells of a turn that failed. It gives the reason as
// text, reports the status "systemError", and then ends the turn as if all were well.
type codexFailure struct {
	happened  bool
	lastWords string
}

// codexMeta is what Codex adds to an update.
type codexMeta struct {
	Codex struct{ ThreadStatus struct{ Type string } }
}

func (h *Host) noteCodexStatus(meta codexMeta) {
	if meta.Codex.ThreadStatus.Type != "systemError" {
		return
	}
	h.mu.Lock()
	defer h.mu.Unlock()
	h.codexFailure.happened = true
}

// hiddenFailure returns a [Refusal] if the turn that has just ended had failed, and otherwise nil.
func (h *Host) hiddenFailure() error {
	h.mu.Lock()
	defer h.mu.Unlock()
	if !h.codexFailure.happened {
		return nil
	}
	return &Refusal{Message: h.codexFailure.lastWords}
}

// named gives a call of Gemini CLI's the name of its tool, which only its id holds. Its title may be the model's own words.
func (h *Host) named(call ToolCall) ToolCall {
	if call.Name != "" || !h.is(gemini) {
		return call
	}
	if name, _, found := strings.Cut(call.ID, "__"); found {
		call.Name = name
	}
	return call
}

// PromptLacksFolder reports whether the host has left a command's folder out of its prompt.
// OpenCode gives that only in the update that says that the call is in progress, which may come a moment later.
func (h *Host) PromptLacksFolder(permission Permission) bool {
	return permission.ToolCall.Kind == "execute" && h.is(openCode)
}
