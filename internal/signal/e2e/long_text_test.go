//go:build unix

package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/request"
	"github.com/wigwag-mcp/wigwag/internal/signal/signalcli"
	fake "github.com/wigwag-mcp/wigwag/internal/signal/signalcli/signalclitest"
)

var (
	longText      = strings.Repeat("Pack a rope. ", 170) + "But not the lamp."
	longTextStart = longText[:2000]
)

func TestALongAnswerIsWholeOrMarked(t *testing.T) {
	inBothSetUps(t, func(t *testing.T, s setUp) {
		answer := func(question string, downloaded []byte, flags ...string) *process {
			asking := s.wigwag(append([]string{"ask", question}, flags...)...)
			asked := s.phoneShows(question).Sent.Timestamp
			s.Deliver(s.phone().Quoting(fake.Robin, asked, "").LongText(longText, longTextStart, downloaded))
			return asking
		}
		if printed := answer("What to pack?", []byte(longText)).exits(0); printed != longText+"\n" {
			t.Errorf("printed %q", printed)
		}
		answer("What else?", nil).exits(0, "the answer is cut", request.MarkCut(longTextStart, true))
		s.phoneGets("Only the first 2000 characters")
		answer("And then?", []byte{}, "--json").exits(0, `"answer_cut":true`)
	})
}

func TestToolsAndTheInboxFileSayWhatAReplyLacks(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	inboxFile := filepath.Join(t.TempDir(), "inbox.jsonl")
	s.env = append(s.env, "SIGNAL_INBOX_PATH="+inboxFile)
	a := s.agent()
	asked := a.asks("Whom shall I call?")
	reply := func() fake.Message { return s.phone().Quoting(fake.Robin, asked.Timestamp, "") }
	s.Deliver(reply().With(func(data *signalcli.DataMessage) {
		data.Contacts = []json.RawMessage{json.RawMessage(`{"name":{"given":"Pat"},"phone":[{"value":"+15555550199"}]}`)}
	}))
	s.Deliver(reply().LongText(longText, longTextStart, nil))
	s.phoneGets("Only the first 2000 characters")

	a.call("request_read", args{"request_id": asked.RequestID}, `"answer_cut":true`, "did not arrive", `"came_with":"a contact card"`)
	a.call("check_replies", args{}, `"body_cut":true`, "did not arrive", `"name":"Pat"`, "+15555550199")
	s.await("the mark in the inbox file", func() bool {
		lines, _ := os.ReadFile(inboxFile) // It is tried again.
		return strings.Contains(string(lines), `"body_cut":true`)
	})
}

func TestTheHubGetsALongTextWholeOrMarked(t *testing.T) {
	t.Parallel()
	s := onExistingDaemon(t)
	b := s.bridged()
	b.scoutSays("hello")
	hello := s.phoneGets("hello").Sent.Timestamp
	s.Deliver(s.phone().Quoting(fake.Robin, hello, "").LongText(longText, longTextStart, []byte(longText)))
	s.Deliver(s.phone().Quoting(fake.Robin, hello, "").LongText(longText, longTextStart, nil))
	b.ownerWrote(b.scout.ChatID, longText, request.MarkCut(longTextStart, true))
	s.phoneGets("Only the first 2000 characters")

	id := b.calls(b.scout.Key, "ask_owner", args{"question": "What to pack?"}).ID
	s.Deliver(s.phone().Quoting(fake.Robin, s.phoneGets("What to pack?").Sent.Timestamp, "").LongText(longText, longTextStart, nil))
	if answer := b.scoutAwaits(id, "answered").Answer; !request.IsMarkedCut(answer) {
		t.Errorf("the hub has the answer %q", answer)
	}
}
