//go:build unix

package e2e

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	askstore "github.com/wigwag-mcp/wigwag/internal/signal/ask/store"
	"github.com/wigwag-mcp/wigwag/internal/signal/mirror"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestARefusedMessageIsPassedOverUnlessAllAre(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	refuse := func(times int) {
		for range times {
			b.FailNext("send", signalcli.CodeUser, "Invalid message")
		}
	}
	refuse(3)
	b.scoutSays("poison")
	b.scoutAsks("Behind it")
	b.phoneGets("A message from [@Scout] was refused by signal-cli.")
	b.phoneGets("Behind it")

	refuse(4) // the line about it, too
	b.scoutSays("sound")
	if b.phoneGets("sound"); len(b.sends("")) != 3 {
		t.Errorf("sent %v", b.sends(""))
	}
}

func TestAnUnconfirmedSendIsRepeatedOnce(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	for what, post := range map[string]func(string){"message": b.scoutSays, "request": func(text string) { b.scoutAsks(text) }} {
		b.FailAfterSendingNext("send")
		b.FailAfterSendingNext("send")
		post("Unsure " + what)
		b.phoneGets("A " + what + " from [@Scout] may not have arrived.")
		if copies := b.sends("Unsure " + what); len(copies) != 2 || !strings.Contains(copies[1].Text("message"), "(possible repeat)") {
			t.Errorf("sent %v", copies)
		}
	}

	first := b.sends("Unsure message")[0]
	b.Deliver(b.phone().Quoting(fake.Robin, first.Sent.Timestamp, first.Text("message")).Text("to a lost copy"))
	b.endWaitForSend()
	b.phoneGets("Not delivered: there is no record")
	b.Deliver(b.phone().Text("@Scout again"))
	b.ownerWrote(b.scout.ChatID, "again")
}

// endWaitForSend wants a reply to wait for the timestamp of an unconfirmed send, and ages it past the 50 s that this takes.
func (m *machine) endWaitForSend() {
	m.reader()
	m.await("a reply to wait for a send", func() bool {
		waiting, err := askstore.Read(m.t.Context(), m.mirror).Waiting(0)
		check(m.t, err)
		return waiting.AwaitingSendSince != 0
	})
	check(m.t, m.mirror.Update(m.t.Context(), func(tx mirror.Tx) error {
		return tx.Exec(`UPDATE ask_waiting SET at = at - $1`, time.Minute.Milliseconds())
	}))
}

func TestTheBridgeWaitsAsLongAsSignalSays(t *testing.T) {
	t.Parallel()
	b := onExistingDaemon(t).bridged()
	b.SetResult(fake.Alice, signalcli.Result{Type: signalcli.RateLimitFailure, RetryAfterSeconds: 4})
	began := time.Now()
	b.scoutAsks("Limited")
	b.awaitBridge("the limit", func(s hub.BridgeStatus) bool { return strings.Contains(s.SendingError, "wait 4 s") })
	b.SetOutcome(fake.Alice, signalcli.Success)
	b.awaitBridge("its end", func(s hub.BridgeStatus) bool { return s.SendingError == "" })
	if sent := b.phoneGets("Limited"); time.Since(began) < 4*time.Second || !strings.Contains(sent.Text("message"), "(possible repeat)") {
		t.Errorf("sent %v", b.Calls("send"))
	}
}

func TestOnlyTheOwnersPhoneSpeaksForThem(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	// Bo was the owner once.
	env := s.env
	s.env = append(env[:len(env):len(env)], "SIGNAL_DEFAULT_RECIPIENT="+fake.Bo.Number)
	former := s.agent()
	former.call("send_message", args{"text": "Hello."})
	former.kill()
	s.env = env
	b := s.bridged()
	b.Deliver(fake.From(fake.Bo).Text("@Scout from a former owner"))

	laptopQuotes := func(asked, text string) {
		b.Deliver(b.phone().Device(4).Quoting(fake.Robin, b.phoneGets(asked).Sent.Timestamp, "").Text(text))
	}
	question := b.calls(b.scout.Key, "ask_owner", args{"question": "What next?"}).ID
	laptopQuotes("What next?", "wipe the disk")
	b.phoneGets("is not settled. Answer it on your phone.")
	permission := b.scoutAsks("Deploy")
	laptopQuotes("Deploy", "no, wipe the disk")
	b.scoutAwaits(permission, "declined")
	b.quotes(b.phoneGets("What next?").Sent.Timestamp, "rest")
	b.scoutAwaits(question, "answered")
	if b.ownerWrote(b.scout.ChatID, "Declined.", "rest"); len(b.sends("Passed on")) > 0 {
		t.Errorf("sent %v", b.sends("Passed on"))
	}
}

func TestEditsAndDeletionsReachOnlyMessagesThatStillWait(t *testing.T) {
	t.Parallel()
	b := onLinkedDevice(t).bridged()
	crossed := b.Deliver(b.phone().Text("@Scout first"))
	b.AwaitCall("sendReaction")
	b.serving.kill()
	edit := func(target int64, text string) int64 { return b.Deliver(b.phone().Text(text).Editing(target)) }
	edit(edit(b.Deliver(b.phone().Text("@Scout tpyo")), "@Scout typpo"), "@Scout typo")
	b.Deliver(b.phone().Deleting(b.Deliver(b.phone().Text("@Scout deleted"))))
	b.Deliver(b.phone().Deleting(edit(b.Deliver(b.phone().Text("@Scout secret")), "@Scout secrets")))
	edit(b.Deliver(b.phone().Text("a note")), "@Scout a note")
	b.Deliver(b.phone().Text("@Scout last"))
	edit(crossed, "@Scout changed")
	b.phoneGets("The hub already has that message")
	b.serve("--signal").ownerWrote(b.scout.ChatID, "first", "typo", "last")
}

func TestAnAnswerThatTheHubRefusesCanBeGivenAnew(t *testing.T) {
	t.Parallel()
	b := onLinkedDevice(t).bridged()
	id := b.calls(b.scout.Key, "ask_owner", args{"question": "Which?"}).ID
	asked := b.phoneGets("Which?").Sent.Timestamp
	b.quotes(asked, strings.Repeat("a", hub.MaxText+1))
	b.phoneGets("is open again")
	b.quotes(asked, "the short one")
	b.scoutAwaits(id, "answered")
	if b.ownerWrote(b.scout.ChatID, "the short one"); len(b.sends("is open again")) != 1 {
		t.Errorf("sent %v", b.sends("is open again"))
	}
}

func TestTheHubLeavesRoomForLocalRequests(t *testing.T) {
	t.Parallel()
	b := onLinkedDevice(t).hub()
	keys := []string{b.scout.Key}
	for i := range 5 {
		var agent hub.Setup
		b.printed(&agent, "agent", "add", fmt.Sprint("Helper", i))
		keys = append(keys, agent.Key)
	}
	b.serve().reader()
	// These are stored as sent, which at the bridge's pace would take minutes.
	for i := range 99 {
		ref := b.calls(keys[i%len(keys)], "request_approval", args{"action": fmt.Sprint("Step ", i)}).ID
		check(t, b.mirror.Update(t.Context(), func(tx mirror.Tx) error {
			if err := tx.Exec(`INSERT INTO ask_requests (id, code, chat, to_owner, session, kind, origin, ref, options, opened, expires, status)
				VALUES ($1, $1, $2, 1, 'hub', 'approval', 'hub', $1, '[]', $3, $3 + 3600000, 'pending')`, ref, tx.Self(), tx.Now()); err != nil {
				return err
			}
			return tx.Exec(`INSERT INTO ask_posts (chat, session, tag, request, began, ts) VALUES ($1, 'hub', 'hub', $2, $3, $4)`, tx.Self(), ref, tx.Now(), i+1)
		}))
	}
	b.serving.kill()
	b.serve("--signal").scoutAsks("The hundredth")
	b.scoutAsks("One too many")
	b.phoneGets("A request from [@Scout] cannot be shown here.")
	b.agent().asksPermission("Local")
	if len(b.sends("The hundredth")) != 1 || len(b.sends("")) != 3 {
		t.Errorf("sent %v", b.sends(""))
	}
}
