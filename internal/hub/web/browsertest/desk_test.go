package browsertest

import (
	"encoding/json"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestADeskSessionIsNamedAndCanBeAnsweredElsewhere(t *testing.T) {
	b, h := start(t)
	var agent struct{ Key string }
	testenv.Check(t, json.Unmarshal([]byte(h.install.Run("agent", "add", "shop", "--json")), &agent))
	line := testenv.Must(client.New(h.direct, agent.Key)).ForDesk().Session("claude-code-shop-3fa9c1")
	call := request.Action{Host: "Claude Code", Tool: "Bash", Folder: shopFolder, Command: "npm test"}
	id := testenv.Must(line.Open(t.Context(), request.Spec{Kind: request.Approval, Action: &call, Choices: []string{"Always allow Bash(npm test *) in this project"}}))
	b.signIn(h)
	b.openChat("shop")
	b.see(".request.pending", "[claude-code-shop-3fa9c1]")
	b.look("desk-request")

	testenv.Check(t, line.Cancel(t.Context(), id, request.AnsweredAtDesk))
	b.see(".verdict", "Answered at the desk")
	b.wantNone(".approve")

	testenv.Check(t, line.Notify(t.Context(), "Claude Code finished in /shop.\n\nAll **green**."))
	b.see(".timeline", "[claude-code-shop-3fa9c1] Claude Code finished")
	b.write("Now deploy it.")
	b.see(".timeline", "Nothing is listening for claude-code-shop-3fa9c1")
	b.look("desk-reply")
}
