package mail_test

import (
	"strings"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
	"github.com/wigwag-mcp/wigwag/internal/secret"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

func TestTheHubKnowsWhatItMailed(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.post(f.setup.ChatID, "Is it out?")
		first := f.next("Is it out?")
		f.take(written(botAddress, first.address("Reply-To"), "a", "Not yet\n\nwigwag đã viết:\n"+first.text))
		f.post(f.setup.ChatID, "And now?")
		second := f.next("And now?")
		f.take(written(botAddress, second.address("Reply-To"), "b", second.text+"\nYes\n\n"+first.text))
		f.await("Not yet", "Yes")

		f.take("Subject: " + second.Get("Subject") + "\r\n" + written(botAddress, second.address("Reply-To"), "c", second.text))
		f.wantRefused("empty")
		notice := f.next("was not posted")
		f.take(written(botAddress, notice.address("Reply-To"), "d", "Sorry\n"+notice.text))
		f.await("Not yet", "Yes", "Sorry")
	})
}

func TestAMailsTextGoesWithItsMessage(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		f.post(f.setup.ChatID, "a private matter")
		f.take(f.next("a private matter").reply("a", "Done"))
		isKept := func() bool {
			return strings.Contains(strings.Join(hubtest.Dump(t, f.h.Location)["sent_mails"], ""), "a private matter")
		}
		if !isKept() {
			t.Fatal("the mail was not remembered")
		}
		f.advance(48 * time.Hour)
		hubtest.Check(t, f.h.Tidy(t.Context()))
		if isKept() {
			t.Error("the mail outlived its message")
		}
	}, func(c *hubtest.Config) { c.Retention = time.Hour })
}

func TestNoMailedTextOutlivesItsTime(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		isKept := func(text string) bool {
			return strings.Contains(strings.Join(hubtest.Dump(t, f.h.Location)["sent_mails"], ""), text)
		}
		f.take(written(botAddress, f.joinAddress, "a", ""))
		notice := f.next("was not posted")
		token := testenv.Must(f.h.Store.MailToken(t.Context(), secret.Digest(secret.MailTokenIn(notice.address("Reply-To")))))
		hubtest.Check(t, f.h.Store.Update(t.Context(), token.OwnerID, func(tx *store.Tx) error {
			return tx.SaveSentMail(t.Context(), store.SentMail{AgentID: token.AgentID, MailID: "x", ChatID: token.ChatID, MessageID: "gone", Body: "deleted meanwhile"})
		}))
		if isKept("deleted meanwhile") {
			t.Error("the text of a deleted message was saved")
		}
		for _, want := range []bool{true, false} {
			f.advance(16 * 24 * time.Hour)
			hubtest.Check(t, f.h.Tidy(t.Context()))
			if got := isKept("was not posted"); got != want {
				t.Errorf("the notice is kept: %v, want %v", got, want)
			}
		}
	})
}

func TestNamesSubjectsAndCharsetsAsAgentsWriteThem(t *testing.T) {
	eachJoined(t, func(t *testing.T, f *fixture) {
		take := func(from, rest string) { f.take("From: " + from + "\r\nTo: " + f.joinAddress + "\r\n" + rest) }
		take("Scout [bot] <"+botAddress+">", "Subject: Backup done\r\n\r\n")
		take(botAddress, "Subject: For "+f.joinAddress+"\r\n\r\n")
		take("Scout [bot] <other@wigwag.test>", "\r\nforged")
		f.wantRefused("other@wigwag.test")
		f.await("Backup done", "For hub+…@wigwag.test")

		take(botAddress, "Content-Disposition: attachment; filename*=utf-7''caf+AOk-.xlsx\r\n\r\nx")
		f.next("wigwag chose the name of `file-1.xlsx`")
		const aac = "\xff\xf1\x50\x80\x02\x1f\xfc"
		take(botAddress, "Content-Type: audio/mp3\r\n\r\n"+aac)
		f.wantLastFiles(file{"file-1.aac", aac})
		take(botAddress, "Content-Type: text/plain; charset=unknown-8bit\r\n\r\ncaf\xe9")
		f.wantRefused("does not name its charset")
	})
}
