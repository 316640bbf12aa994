package hub_test

import (
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
)

func TestAToolCallReachesTheOwnerAsDataAndAsText(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		ctx := t.Context()
		ada := h.Connect("Ada")
		call := request.Action{
			Host: "Claude Code", Tool: "Edit", Folder: "/a\x00b",
			Arguments: []request.Argument{{Name: "id", Value: "12345678901234567890"}},
			Diff:      []request.FileDiff{{Path: "cart.py", Lines: "-a\n+b \n"}},
		}
		id := must(ada.RequestApproval(ctx, "", "why", hub.Asking{ToolCall: &call})).ID
		shown := must(h.Owner.Request(ctx, id))
		equal(t, []any{*shown.ToolCall, shown.Action, shown.Spec().Text()}, []any{call, call.Text(), call.Text()})
		equal(t, must(h.Owner.Messages(ctx, ada.ChatID, hub.Window{}, 1)).Messages[0].Text, "Approval needed: "+call.Text()+"\n\nwhy")

		inWords := must(ada.RequestApproval(ctx, "deploy", "", hub.Asking{})).ID
		equal(t, must(h.Owner.Request(ctx, inWords)).ToolCall == nil, true)

		refused(t, errOf(ada.RequestApproval(ctx, "only reads", "", hub.Asking{ToolCall: &call})), fault.InvalidArgument, "action must be empty")
		call.Folder = "/" + ada.Key
		refused(t, errOf(ada.RequestApproval(ctx, "", "", hub.Asking{ToolCall: &call})), fault.InvalidArgument, "key")
	})
}
