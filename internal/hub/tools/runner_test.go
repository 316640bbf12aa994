package tools_test

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/client"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestProgressCountsAgainstNoLimit(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		url := serve(t, h).URL
		direct, shared := h.Connect("Direct"), h.Connect("Shared")
		for caller, args := range map[plain]string{
			{t, url + "/mcp", direct.Key}: fmt.Sprintf(`{"chat_id":%q}`, direct.ChatID),
			{t, url + "/mcp/shared", ""}:  fmt.Sprintf(`{"chat_id":%q,"agent_key":%q}`, shared.ChatID, shared.Key),
		} {
			var limited []bool
			for _, name := range []string{"report_progress", "read_chat", "read_chat", "report_progress"} {
				_, failure := caller.call(name, args)
				limited = append(limited, failure != nil)
			}
			if fmt.Sprint(limited) != "[false false true false]" {
				t.Errorf("%s refused %v", caller.url, limited)
			}
		}
	}, hubtest.WithLimits(hub.Limits{CallsPer10m: 1}))
}

func TestARunnerOverHTTP(t *testing.T) {
	hubtest.EachDB(t, func(t *testing.T, h *hubtest.Hub) {
		url, shop := serve(t, h).URL, h.StartRunner("shop")
		direct := testenv.Must(client.New(url, shop.Key))
		runner := direct.ForRunner()
		if err := direct.Call(t.Context(), work.ToolListen, work.Listen{RunID: shop.RunID}, nil); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("a model could listen as a runner: %v", err)
		}

		// JSON spells each "<" in six bytes.
		ask := work.Ask{Key: "1", RunID: shop.RunID, ChatID: shop.ChatID, Kind: request.Approval, ToolCall: hubtest.LongestAction("<")}
		check(t, runner.Call(t.Context(), work.ToolAsk, ask, nil))
		ask.ToolCall.Command += "<"
		if err := runner.Call(t.Context(), work.ToolAsk, ask, nil); !fault.Is(err, fault.InvalidArgument) {
			t.Errorf("one character more gave %v", err)
		}
		if got := (plain{t, url + "/mcp/runner", shop.Key}).post(strings.Repeat(" ", 4<<20+1)); got.status != http.StatusRequestEntityTooLarge {
			t.Errorf("a body over 4 MiB gave %d", got.status)
		}

		awaitListening := func(want bool) {
			testenv.Eventually(t, 30*time.Second, fmt.Sprint("listening to be ", want), func() bool {
				return testenv.Must(h.Owner.Agent(t.Context(), shop.ID())).Listening == want
			})
		}
		h.Advance(10 * time.Second)
		awaitListening(false)
		ctx, hangUp := context.WithCancel(t.Context())
		go func() { _ = runner.Call(ctx, work.ToolListen, work.Listen{RunID: shop.RunID, Since: shop.Cursor}, nil) }()
		awaitListening(true)
		hangUp()
		awaitListening(false)
	})
}
