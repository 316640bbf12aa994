//go:build unix

package e2e

import (
	"strings"
	"testing"
)

func TestAHookMasksKeysAndAccountsForANote(t *testing.T) {
	t.Parallel()
	const (
		token   = "ghp_" + "q7ZkL2mV5xTb4RwN8cYh3JdF6gPs9AeU1oKi"
		note    = "but do not deploy afterwards"
		allowed = `{"hookSpecificOutput":{"decision":{"behavior":"allow"},"hookEventName":"PermissionRequest"}}`
	)
	w := newWorkstation(t)
	w.ownerSays("/away")
	command := "GH_TOKEN=" + token + " WIGWAG_KEY=" + w.agent.secret + " make"
	hook := w.start(`{"hook_event_name":"PermissionRequest","tool_name":"Bash","tool_input":{"command":"`+command+`"}}`, "hook", "codex")
	shown := w.answer(object{"decision": "approve", "note": note})
	if !strings.HasSuffix(shown.Action, "\nGH_TOKEN=ghp_[masked] WIGWAG_KEY=wgk_[masked] make") {
		t.Errorf("shown: %q", shown.Action)
	}
	hook.exits(0, allowed, "")
	w.lastMessageIs("[codex-agent-e3b0c4] Approved, but Codex did not get your words: it takes none with an approval. To tell it, decline its next request with them.\n\n" + note)
	if stored := w.hub.Run("export"); strings.Contains(stored, token) {
		t.Errorf("stored: %s", stored)
	}
}
