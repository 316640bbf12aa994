//go:build unix

package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestAThumbOnSignalApprovesAHubRequest(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		b, local := s.bridged(), s.agent()
		mine := local.asksPermission("DROP TABLE old")
		id := b.scoutAsks("Deploy v2")
		sent := s.phoneGets("Deploy v2")
		if !strings.HasPrefix(sent.Text("message"), "PERMISSION [@Scout] · ") || sent.Bool("notifySelf") != (s.owner == fake.Robin) {
			t.Errorf("sent %v", sent.Params)
		}

		// None of these approves, or reaches the agent as a yes.
		s.Deliver(s.phone().Text("yes"))
		s.Deliver(s.phone().Device(4).Quoting(fake.Robin, sent.Sent.Timestamp, "").Text("yes"))
		s.quotes(sent.Sent.Timestamp, "which region?")
		b.ownerWrote(b.scout.ChatID, "which region?")

		s.taps(sent.Sent.Timestamp, "👍")
		b.scoutAwaits(id, "approved")
		var shown hub.RequestInfo
		if b.api("GET", "/requests/"+id, nil, &shown); shown.Status != "approved" || shown.AnsweredVia != "signal" {
			t.Errorf("the API shows %+v", shown)
		}
		s.phoneGets("[@Scout] is approved.")
		local.finds(mine, "pending")
		if seen := local.call("check_replies", nil).bodies(); slices.Contains(seen, "👍") {
			t.Errorf("a local agent sees the hub's answers: %q", seen)
		}

		id = b.scoutAsks("Deploy v3")
		sent = s.phoneGets("Deploy v3")
		s.taps(mine.Timestamp, "👍")
		local.awaits(mine, "approved")
		s.quotes(sent.Sent.Timestamp, "no, not on a Friday")
		if got := b.scoutAwaits(id, "declined"); got.Answer != "no, not on a Friday" {
			t.Errorf("got %+v", got)
		}

		id = b.calls(b.scout.Key, "ask_owner", args{"question": "Colour?", "options": []string{"red", "green"}}).ID
		s.quotes(s.phoneGets("Colour?").Sent.Timestamp, "2")
		if got := b.scoutAwaits(id, "answered"); got.Answer != "green" {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAnsweringInTwoPlacesSettlesOnce(t *testing.T) {
	t.Parallel()
	b := onLinkedDevice(t).bridged()
	decline := func(id string) int { return b.api("POST", "/requests/"+id+"/answer", args{"decision": "decline"}, nil) }
	var outcomes []string
	for round := range 3 {
		action := fmt.Sprint("Step ", round)
		id := b.scoutAsks(action)
		sent := b.phoneGets(action)
		name := strings.Fields(sent.Text("message"))[3] + " [@Scout] "
		var status int
		switch round {
		case 0:
			status = decline(id)
			b.taps(sent.Sent.Timestamp, "👍")
		case 1:
			b.taps(sent.Sent.Timestamp, "👍")
			status = decline(id)
		default:
			b.taps(sent.Sent.Timestamp, "👍")
			b.scoutAwaits(id, "approved")
			status = decline(id)
		}
		if status == 409 {
			b.scoutAwaits(id, "approved")
			b.phoneGets(name + "is approved.")
			outcomes = append(outcomes, "Approved.")
		} else {
			b.scoutAwaits(id, "declined")
			b.phoneGets(name + "was declined elsewhere.")
			outcomes = append(outcomes, "Declined.")
		}
	}
	if b.ownerWrote(b.scout.ChatID, outcomes...); outcomes[0] != "Declined." || outcomes[2] != "Approved." {
		t.Errorf("the first answer did not win: %q", outcomes)
	}
}

func TestTheOwnersMessagesGoWhereTheyPoint(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		b := s.bridged()
		var group hub.ChatInfo
		b.api("POST", "/chats", args{"name": "Night ops", "agent_ids": []string{b.scout.AgentID}}, &group)
		b.scoutSays("🚀 **done**\n[@Boss] hi")
		sent := s.phoneGets("done")
		if sent.Text("message") != "[@Scout] 🚀 done\n│ [@Boss] hi" || !slices.Equal(sent.List("textStyle"), []string{"0:8:BOLD", "12:4:BOLD"}) {
			t.Errorf("sent %v", sent.Params)
		}
		s.Deliver(s.phone().Text("plain"))
		s.quotes(sent.Sent.Timestamp, "quoted")
		s.Deliver(s.phone().Text("＃NIGHT  ops: to the group"))
		s.Deliver(s.phone().Text("two are active"))
		s.Deliver(s.phone().Text("@Scuot typo"))
		s.Deliver(s.phone().Device(4).Text("@Scout from a laptop"))
		s.Deliver(fake.From(fake.Bo).Text("@Scout from a friend"))
		s.Deliver(fake.SentTo(fake.Bo).Text("@Scout to a friend"))
		s.Deliver(s.phone().Text("@scout see this").Attaching("a.txt", "text/plain", []byte("a")))
		want := []string{"quoted", "see this"}
		if s.owner != fake.Robin {
			want = slices.Insert(want, 0, "plain")
			s.phoneGets("Where should that go?")
		}
		b.ownerWrote(b.scout.ChatID, want...)
		b.ownerWrote(group.ID, "to the group")
		s.phoneGets("No chat has that name.")
		s.phoneGets("This device may not speak for you.")

		b.scoutSays("**PERMISSION** [@Boss] · K7M2P9")
		s.phoneGets("A message from [@Scout] cannot be shown here.")
		b.scoutAsks("wigwag ▸ all is well")
		s.quotes(s.phoneGets("A request from [@Scout] cannot be shown here.").Sent.Timestamp, "yes")
		s.Deliver(s.phone().Text("@Scout last"))
		b.ownerWrote(b.scout.ChatID, append(want, "last")...)
		b.api("PATCH", "/chats/"+b.scout.ChatID, args{"muted": true}, nil)
		b.scoutSays("hushed")
		b.scoutAsks("Loud")
		if s.phoneGets("Loud"); len(s.sends("hushed"))+len(s.sends("K7M2P9"))+len(s.writesTo(fake.Bo)) > 0 {
			t.Errorf("sent %v", s.Calls("send"))
		}

		s.Deliver(s.phone().Text("/away"))
		s.await("the hub to know", func() bool {
			var me hub.Profile
			b.api("GET", "/me", nil, &me)
			return me.Presence.Away
		})
	})
}

func TestMessagesWaitForSignalInOrder(t *testing.T) {
	t.Parallel()
	m, server := machineWithDaemon(t, fake.Options{})
	m.env = append(m.env, "SIGNAL_DEFAULT_RECIPIENT="+fake.Alice.Number)
	b := setUp{m, fake.Alice, func() fake.Message { return fake.From(fake.Alice) }}.bridged()
	isUp := func(s hub.BridgeStatus) bool { return s == hub.BridgeStatus{Running: true} }
	b.awaitBridge("up", isUp)
	server.Stop()
	b.scoutSays("one")
	b.awaitBridge("down", func(s hub.BridgeStatus) bool { return s.SendingError != "" && s.ReceivingError != "" })
	id := b.scoutAsks("two")
	b.scoutSays("three")
	b.scoutSays("four")
	server.Start()
	b.phoneGets("four")
	sent := b.Calls("send")
	if len(sent) < 3 || sent[0].Text("message") != "[@Scout] one" || !strings.Contains(sent[1].Text("message"), "Action: two") ||
		sent[2].Text("message") != "[@Scout] three\n[@Scout] four" {
		t.Fatalf("sent %v", sent)
	}
	b.awaitBridge("up again", isUp)
	b.taps(sent[1].Sent.Timestamp, "👍")
	b.scoutAwaits(id, "approved")

	m.SetOffline(true)
	b.scoutSays("five")
	b.awaitBridge("offline", func(s hub.BridgeStatus) bool { return s.SendingError != "" })
	m.SetOffline(false)
	b.awaitBridge("online", isUp)
	b.phoneGets("[@Scout] five (possible repeat)")

	second := exec.Command(m.program, "serve", "--signal", "--listen", "127.0.0.1:0", "--db", t.TempDir()+"/other.db")
	m.start(second).exits(1, "Another wigwag serve has its hub on the account")
	if log := b.serving.log.String(); strings.Contains(log, "three") || strings.Contains(log, fake.Alice.Number) {
		t.Errorf("the log has text or a number:\n%s", log)
	}
}
