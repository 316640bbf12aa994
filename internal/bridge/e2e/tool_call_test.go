//go:build unix

package e2e

import (
	"reflect"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestAToolCallReachesThePhoneAsData(t *testing.T) {
	call := request.Action{
		Host: "Claude Code", Tool: request.ShellTool, Folder: "/shop", Command: "rm -rf build",
		Arguments: []request.Argument{{Name: "timeout", Value: "5000"}},
	}
	onEachPhone(t, func(t *testing.T, h *testHub, phone handset) {
		phone.serve(h.location)
		asked := testenv.Must(h.scout.RequestApproval(t.Context(), "", "", hub.Asking{ToolCall: &call}))
		awaitOn(t, phone, "Claude Code wants to run a command in /shop, with timeout=5000:")
		message := awaitOn(t, phone, call.Command)

		// Signal has only text. The fake phone stands for a channel that draws the call in its own way.
		if fake, isFake := phone.(*fakeHandset); isFake {
			if got := fake.file.read().Requests[0].Call; !reflect.DeepEqual(got, call) {
				t.Errorf("the phone was given the call %+v", got)
			}
		}
		// A later send shows that the phone has recorded the request as sent.
		h.scoutSays("waiting")
		awaitOn(t, phone, "waiting")
		phone.approve(message)
		h.awaitApproval(asked.ID, phone)
	})
}
