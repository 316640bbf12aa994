package mail_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
	"github.com/wigwag-mcp/wigwag/internal/work"
)

func TestARunnersRequestIsNeitherMailedNorQuoted(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		ctx, shop := t.Context(), f.h.StartRunner("shop")
		group := testenv.Must(f.owner.AddGroup(ctx, "Team", []string{"Bot", "shop"}))
		asked := shop.Ask(work.Ask{Key: "1", ChatID: group, ToolCall: hubtest.LongestAction("ẞ")})
		answered := testenv.Must(f.owner.Answer(ctx, asked, hub.Answer{Decision: "decline", Note: "ẞ"}))
		testenv.Must(f.owner.Post(ctx, group, hub.Post{Text: "@Bot is this safe?", ReplyingTo: answered.MessageID}))
		if got := f.next("is this safe?"); strings.Contains(fmt.Sprintf("%+v", got), "ẞ") {
			t.Errorf("the mail shows the request: %+v", got)
		}
	})
}

func TestAnAgentThatHasJoinedByMailIsListening(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.advance(2 * hub.RecentLook)
		if agent := testenv.Must(f.owner.Agent(t.Context(), "Bot")); agent.Status != hub.StatusIdle || !agent.Listening {
			t.Errorf("got %+v", agent)
		}
	})
}
