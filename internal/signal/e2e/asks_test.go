//go:build unix

package e2e

import (
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/fault"
	"github.com/wigwag-mcp/wigwag/internal/signal/receiver"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

func TestThreeAgentsEachGetTheirOwnAnswer(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		done, choosing, dropping := s.agent(), s.agent(), s.agent("--stdio")
		note, question, permission := done.call("send_message", args{"text": "Done."}), choosing.asks("Which?"), dropping.asksPermission("DROP TABLE old")
		if !strings.HasPrefix(note.Session, "test-host-") || note.Session == question.Session || question.Session == permission.Session {
			t.Errorf("sessions %q, %q, %q", note.Session, question.Session, permission.Session)
		}
		first := s.Calls("send")[0]
		if linked := s.owner == fake.Robin; first.Text("message") != "["+note.Session+"] Done." || first.Bool("notifySelf") != linked ||
			strings.Contains(note.json, fake.Robin.Number) == linked {
			t.Errorf("sent %v, and returned %s", first.Params, note.json)
		}
		s.quotes(question.Timestamp, "2")
		if got := choosing.awaits(question, "answered"); got.Answer != "green" {
			t.Errorf("got %s", got.json)
		}
		s.quotes(permission.Timestamp, "which table?")
		if got := dropping.awaits(permission, "pending"); len(got.Comments) != 1 || got.Comments[0].Body != "which table?" {
			t.Errorf("got %s", got.json)
		}
		s.taps(permission.Timestamp, "👍🏽")
		dropping.awaits(permission, "approved")
		done.call("check_replies", args{"session_id": note.Session}, `"count":0`, `"receive_channel_ok":true`)
		done.call("health", nil, `{"ok":true`, `"daemon_version":"0.14`)
		done.call("request_cancel", args{"request_id": done.asks("Never mind?").RequestID}, `"status":"cancelled"`)
	})
}

func TestAQuoteOfTheOlderQuestionAnswersThatOne(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		a := s.agent()
		older, newer := a.asks("Colour of the header?"), a.asks("Colour of the footer?")
		s.quotes(older.Timestamp, "1")
		if got := a.awaits(older, "answered"); got.Answer != "red" {
			t.Errorf("got %s", got.json)
		}
		a.finds(newer, "pending")
	})
}

func TestAnAnswerOutlivesTheCallAndTheProcess(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		a := s.agent()
		ctx, cancel := context.WithCancel(t.Context())
		waiting := a.begin(ctx, "send_question", args{"question": "Which?", "session_id": "build", "wait_seconds": 3000})
		sent := s.AwaitCall("send").Sent.Timestamp
		cancel()
		<-waiting
		s.quotes(sent, "the blue one")
		s.await("the answer", func() bool {
			return strings.Contains(a.call("check_replies", args{"session_id": "build"}).json, `"request_status":"answered"`)
		})

		permission := a.asksPermission("Deploy")
		a.kill()
		if s.label.Daemon != nil {
			s.AwaitReceiving(false)
		}
		s.taps(permission.Timestamp, "👍")
		s.agent().awaits(permission, "approved")
	})
}

func TestReadingConsumesNothingForAnotherAgent(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		one, other := s.agent(), s.agent()
		question := one.asks("Which?")
		s.quotes(question.Timestamp, "neither")
		one.awaits(question, "answered")
		for _, a := range []*agent{one, other, one, other} {
			if got := a.call("check_replies", args{"since": question.SentAt, "session_id": question.Session}); !slices.Equal(got.bodies(), []string{"neither"}) {
				t.Errorf("got %s", got.json)
			}
			a.finds(question, "answered")
		}
	})
}

func TestAnOKToAnotherAgentsNewsApprovesNothing(t *testing.T) {
	inBothSetUps(t, func(_ *testing.T, s setUp) {
		dropping, other := s.agent(), s.agent()
		permission := dropping.asksPermission("DROP TABLE old")
		news := other.call("send_message", args{"text": "tests pass"})
		s.Deliver(s.phone().Text("ok"))
		s.quotes(news.Timestamp, "ok")
		s.taps(news.Timestamp, "👍")
		s.catchUp(other)
		dropping.finds(permission, "pending")
	})
}

func TestAFriendsYesSettlesNothingAndGetsNoAnswer(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		a, friend := s.agent(), func() fake.Message { return fake.From(fake.Bo) }
		permission := a.asksPermission("DROP TABLE old")
		s.Deliver(friend().Text("yes"))
		s.Deliver(friend().Text("yes " + permission.Code))
		s.Deliver(friend().Quoting(fake.Robin, permission.Timestamp, "").Text("no"))
		s.Deliver(friend().Reacting("👍", fake.Robin, permission.Timestamp))
		s.catchUp(a)
		a.finds(permission, "pending")
		// What is to be told goes out in order, so the answer's acknowledgement is the last of it.
		s.await("the acknowledgement", func() bool { return len(s.Calls("send", "sendReaction")) > 2 })
		if got := a.call("check_replies", nil); len(s.writesTo(fake.Bo)) > 0 || !slices.Equal(got.bodies(), []string{"here"}) {
			t.Errorf("sent %v, and shows %s", s.writesTo(fake.Bo), got.json)
		}
	})
}

func TestLoneServersTakeTurnsToReceive(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	first := s.agent()
	s.awaitStatus("receiving before any call", isUp)
	second := s.agent()
	question := second.asks("Which?")
	if subscribers := len(s.Calls("subscribeReceive")); subscribers != 1 {
		t.Errorf("%d receivers at once", subscribers)
	}
	first.kill()
	s.awaitStatus("a takeover", func(r receiver.Status) bool { return r.Receiving && len(s.Calls("subscribeReceive")) == 2 })
	s.quotes(question.Timestamp, "1")
	second.awaits(question, "answered")
	second.call("health", nil, `"possible_gap"`)

	// Only sync was told to store chats, so it must not have to wait for an agent to end.
	s.sync("--toolsets", "chats").receiving()
	s.aliceSays("kept")
	s.await("the message", func() bool { return slices.Contains(s.texts(), "kept") })
	s.sync().exits(1, "already receiving")
}

func TestWhoElseCanBeWrittenTo(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		toBo, toChen := args{"text": "hi", "recipient": "+1 555-555-0102"}, args{"text": "hi", "recipient": fake.Chen.Number}
		a := s.agent("--exclude-chats", fake.Bo.UUID)
		a.fails("send_message", toBo, fault.NotFound)
		a.call("send_message", toChen, fake.Chen.Number)
		a = s.agent("--send-chats", fake.Chen.UUID)
		a.fails("send_message", toBo, fault.Forbidden)
		a.call("send_message", args{"text": "The owner can always be told."})
		if s.label.Daemon == nil {
			s.agent("--toolsets", "asks").fails("send_message", toBo, fault.Forbidden)
		}
		if bo, chen := s.writesTo(fake.Bo), s.writesTo(fake.Chen); len(bo) != 0 || len(chen) != 1 {
			t.Errorf("Bo got %v, and Chen %v", bo, chen)
		}
	})
}

func TestTheEnvFileAndInboxOfSignalMCPCarryOver(t *testing.T) {
	t.Parallel()
	s, dir := onExistingDaemon(t), t.TempDir()
	path, envFile := filepath.Join(dir, "inbox.jsonl"), filepath.Join(dir, ".env")
	const old = `{"received_at": "2026-01-02T03:04:05.678901+00:00", "from": "+15555550101", "body": "from before", "signal_timestamp": 1767323045000}`
	check(t, os.WriteFile(path, []byte("not a reply\r\n"+old), 0o600))
	theirs := slices.DeleteFunc(slices.Clone(s.env), func(v string) bool { return !strings.HasPrefix(v, "SIGNAL_") })
	s.env = slices.DeleteFunc(s.env, func(v string) bool { return strings.HasPrefix(v, "SIGNAL_") })
	theirs = append(theirs, "SIGNAL_INBOX_PATH="+path, "SIGNAL_POLL_INTERVAL=2.0", "SIGNAL_INBOX_RETENTION_DAYS=0")
	check(t, os.WriteFile(envFile, []byte(strings.Join(theirs, "\r\n")), 0o600))
	inbox := func() string { content, _ := os.ReadFile(path); return string(content) }

	a := s.agent("--env-file", envFile)
	a.call("send_message", args{"text": "Done."})
	sent := s.Deliver(s.phone().Text("thanks <3"))
	line := fmt.Sprintf(`","from":"+15555550101","body":"thanks <3","signal_timestamp":%d}`+"\n", sent)
	s.await("the reply in the file", func() bool { return strings.HasSuffix(inbox(), line) })
	a.call("health", nil, fmt.Sprintf(`"path":%q,"exists":true,"size_bytes":%d`, path, len(inbox())), `"default_recipient":"+15555550101"`)
	page := a.call("check_replies", args{"limit": 1, "from_recipient": "+1 555 555 0101"}, "thanks <3")
	a.call("check_replies", args{"limit": 1, "from_recipient": "+1 555 555 0101", "cursor": page.Next}, "from before")

	s.Deliver(s.phone().Deleting(sent))
	s.await("the delete", func() bool { return !strings.Contains(a.call("check_replies", nil).json, "thanks") })
	a.kill()
	s.agent("--env-file", envFile).call("check_replies", nil, `"count":1`)
	if got := inbox(); !strings.HasPrefix(got, "not a reply\r\n{") || strings.Count(got, "from before") != 1 || strings.Contains(got, "thanks") {
		t.Errorf("the file holds:\n%s", got)
	}
}

func TestAHostThatHangsUpEndsTheWaitAndTheReceiving(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	cmd := exec.Command(s.program, "mcp")
	stdin, err := cmd.StdinPipe()
	check(t, err)
	server := s.start(cmd)
	_, err = io.WriteString(stdin, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"h","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"signal_send_question","arguments":{"question":"Which?","wait_seconds":3000},"_meta":{"progressToken":1}}}
`)
	check(t, err)
	server.says("notifications/progress")
	check(t, stdin.Close())
	server.exits(0)
	if status := s.status(); status.Service != receiver.Stopped {
		t.Errorf("status: %+v", status)
	}
}
