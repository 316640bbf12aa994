package tools_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/tools"
	"github.com/wigwag-mcp/wigwag/internal/tool/tooltest"
)

func TestEveryToolLeavesOutEmptyArguments(t *testing.T) {
	for _, declared := range slices.Concat(tools.All(), tools.ForRunners(), tools.ForDesks()) {
		tooltest.WantEmptiesLeftOut(t, declared, "timeout_seconds")
	}
}

func TestArgumentsAsModelsAndHostsSendThem(t *testing.T) {
	h := hubtest.Start(t, hubtest.SQLite(t))
	scout := h.Connect("Scout")
	client := plain{t: t, url: serve(t, h).URL + "/mcp", key: scout.Key}
	chat := h.Group("Builds", scout)
	h.Post(chat, "The build is red")
	h.Post(chat, "Is the red build done?")

	for _, query := range []string{`"build is"`, `“build is”`, `‘build is’`, `„build is“`, `« build is »`, `「build is」`} {
		got, failure := client.call("search_messages", fmt.Sprintf(`{"query":%q,"limit":"5","chat_id":"","before":0,"wait_for_previous":true}`, query))
		if !strings.Contains(got, "The build is red") || strings.Contains(got, "done?") {
			t.Errorf("%s gave %s, %v", query, got, failure)
		}
	}

	const n8n = `"toolCallId":"call_1","sessionId":"1b","chatInput":"hi"`
	got, failure := client.call("request_approval", `{"action":"Deploy","expires_in_seconds":0,"tool_call":{"host":"","tool":"","diff":[]},`+n8n+`}`)
	if !strings.Contains(got, `"pending"`) {
		t.Errorf("got %s, %v", got, failure)
	}
	got, failure = client.call("request_approval", `{"action":"sendMessage",`+n8n+`}`)
	if failure == nil || !strings.Contains(failure.Message, "action is required") {
		t.Errorf("n8n's own action gave %s, %v", got, failure)
	}
}
