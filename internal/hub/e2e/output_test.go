//go:build unix

package e2e

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestOtherPeoplesControlCharactersAreEscaped(t *testing.T) {
	t.Parallel()
	const controls = "\u009b\u009d\x7f\u202e"
	const text = "a" + controls + "z"
	w := newWorkstation(t)
	check(t, w.agent.tool("reply", object{"chat_id": w.chatID, "text": text}, &object{}))

	_, served, err := w.owner.send("GET", "/api/v1/export", nil)
	check(t, err)
	for source, exported := range map[string]string{"command": w.hub.Run("export"), "API": string(served)} {
		lines := strings.Split(strings.TrimSpace(exported), "\n")
		var last struct{ Text string }
		check(t, json.Unmarshal([]byte(lines[len(lines)-1]), &last))
		if last.Text != text || strings.ContainsAny(exported, controls) {
			t.Errorf("the %s exported %q", source, exported)
		}
	}

	permit := w.start("", "permit", "deploy", "--json")
	w.answer(object{"decision": "approve", "note": text})
	permit.exits(0, `{"status":"approved","answer":"a\u009b\u009d\u007f\u202ez"}`, `approved: a\u009b\u009d\u007f\u202ez`)

	w.start("", "notify", "--\x1b[2J").exits(2, "", `unknown flag: --\u001b[2J`)

	// A script compares the answer with its own option.
	const option = "שלום\u200f!"
	asking := w.start("", "ask", "Which?", "--option", option, "--option", "other")
	w.answer(object{"answer": option})
	asking.exits(0, option, "")
}
