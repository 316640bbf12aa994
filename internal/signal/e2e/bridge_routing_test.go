//go:build unix

package e2e

import (
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
)

func (b *bridged) addAgent(name string) (agent hub.Setup) {
	b.t.Helper()
	b.api("POST", "/agents", args{"name": name}, &agent)
	if agent.ChatID == "" {
		b.t.Fatalf("%s was not added", name)
	}
	return agent
}

// refuses wants the owner's text to be answered with one more line that holds saying.
func (b *bridged) refuses(text, saying string) {
	b.t.Helper()
	before := len(b.sends("Not delivered."))
	b.Deliver(b.phone().Text(text))
	b.await("a refusal of "+text, func() bool { return len(b.sends("Not delivered.")) > before })
	if line := b.phoneGets("Not delivered.").Text("message"); !strings.Contains(line, saying) {
		b.t.Errorf("%q got %q, want %q", text, line, saying)
	}
}

// deliverLate delivers a text that waited on an offline phone, and has only now reached Signal's server.
func (s setUp) deliverLate(text string, waited time.Duration) {
	now := time.Now().UnixMilli()
	late := s.phone().At(now - waited.Milliseconds()).Text(text).Notification()
	late.Envelope.ServerReceivedTimestamp, late.Envelope.ServerDeliveredTimestamp = now, now
	line, err := json.Marshal(late)
	check(s.t, err)
	s.DeliverLines(line)
}

func TestANameThatIsGoneReachesNobodyElse(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	claude, code := b.addAgent("Claude"), b.addAgent("Claude Code")
	var ops, night hub.ChatInfo
	b.api("POST", "/chats", args{"name": "Ops", "agent_ids": []string{claude.AgentID, b.scout.AgentID}}, &ops)
	b.api("POST", "/chats", args{"name": "Ops night", "agent_ids": []string{claude.AgentID}}, &night)

	b.refuses("@Claude Cod do it", `It is not clear who "Claude Cod" is.`)
	b.refuses("#ops @Scuot deploy it", "Nobody in this group is called @Scuot")

	b.api("PATCH", "/agents/"+code.AgentID, args{"name": "Claude Opus"}, nil)
	b.refuses("@Claude Code do it", `No chat is called "Claude Code" any more.`)
	b.api("DELETE", "/agents/"+code.AgentID, nil, nil)
	b.refuses("@Claude Opus do it", `No chat is called "Claude Opus" any more.`)
	b.api("DELETE", "/chats/"+code.ChatID, nil, nil)
	b.refuses("@Claude Opus do it", "or start with one of:")
	b.api("DELETE", "/chats/"+night.ID, nil, nil)
	b.refuses("#Ops night do it", `No chat is called "Ops night" any more.`)

	b.Deliver(b.phone().Text("@Claude, code it"))
	b.ownerWrote(claude.ChatID, "code it")
	// Claude is now the one active chat. Right-to-left keyboards put this mark before an @.
	b.refuses("\u200e@Claude Code do it", "No chat is called")
	b.Deliver(b.phone().Text("last"))
	b.ownerWrote(claude.ChatID, "code it", "last")
	b.Deliver(b.phone().Text("#ops @everyone deploy it"))
	b.ownerWrote(ops.ID, "@everyone deploy it")
}

func TestLateMessagesAreNotRoutedByWhatCameAfterThem(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	ada := b.addAgent("Ada")
	b.scoutSays("Shall I go on?")
	b.phoneGets("Shall I go on?")
	b.reader()
	// Scout's question becomes an hour old.
	check(t, b.mirror.Update(t.Context(), func(tx mirror.Tx) error {
		age := (61 * time.Minute).Milliseconds()
		return errors.Join(tx.Exec(`UPDATE ask_crossings SET at = at - $1`, age), tx.Exec(`UPDATE ask_posts SET began = began - $1`, age))
	}))

	// Nobody has spoken since, so it is still an answer to Scout.
	b.deliverLate("go on", time.Hour)
	b.ownerWrote(b.scout.ChatID, "go on")

	b.calls(ada.Key, "reply", args{"chat_id": ada.ChatID, "text": "Which database shall I wipe?"})
	b.phoneGets("Which database")
	b.deliverLate("2", 59*time.Minute)
	b.phoneGets("written before the latest messages. Where should that go?")

	b.deliverLate("@Scout named", 58*time.Minute)
	b.ownerWrote(b.scout.ChatID, "go on", "named")
	b.Deliver(b.phone().Text("none of them"))
	b.ownerWrote(ada.ChatID, "none of them")
}

func TestMessagesAfterALocalAgentAndTheHubBothWroteAreNotGuessedAt(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	local := b.agent()
	local.call("send_message", args{"text": "Shall I delete the branch?"})
	b.scoutSays("The old database is still there.")
	b.phoneGets("still there")
	b.refuses("delete it", "Not delivered. Where should that go?")
	local.call("check_replies", nil, `"count":0`)

	local.call("send_message", args{"text": "Shall I?"})
	b.refuses("go on", "A local agent can read it")
	local.call("check_replies", nil, `"count":1`, "go on")
	b.Deliver(b.phone().Text("@Scout keep it"))
	b.ownerWrote(b.scout.ChatID, "keep it")
}
