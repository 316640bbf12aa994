package mail_test

import (
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/testenv"
)

// newJoined serves a hub whose agent has joined, beside a relay that takes mails of up to sizeLimit bytes.
func newJoined(t *testing.T, location string, sizeLimit int) *served {
	s := newServed(t, location)
	s.limitSize(sizeLimit)
	s.startRelay()
	s.startMailbox()
	s.serve(s.url("smtp"))
	s.addAgent(t)
	s.send(written(botAddress, s.joinAddress, "join", ""))
	s.receive("Welcome, Bot")
	return s
}

func TestAPictureGoesOutAndAChartAndACSVComeBack(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		s := newJoined(t, location, 1<<20)
		screenshot := file{"Bildschirmfoto „groß“.png", string(testenv.PNG(300, 200))}
		s.postFiles("What is wrong here?", screenshot)
		question := s.receive("What is wrong here?")
		question.wantFiles(t, screenshot)

		// The CSV makes the mail longer than what is fetched at first.
		chart, csv := file{"chart.png", string(testenv.PNG(64, 48))}, file{"Größen.csv", strings.Repeat("caf\xe9,1\n", 60_000)}
		s.send(withFiles(question.reply("answer", "The numbers."), chart, csv))
		s.await("The numbers.")
		s.wantLastFiles(chart, csv)
		if got := s.messages(s.setup.ChatID)[2].Files; got[0].Width != 64 || got[1].Type != "text/csv" {
			t.Errorf("the files are %+v", got)
		}

		s.postFiles("Over the relay's limit", file{"dump.bin", noise(1 << 20)})
		refused := s.receive("Over the relay's limit")
		refused.wantFiles(t)
		if !strings.Contains(refused.text, `Not attached: "dump.bin" (1.0 MiB). A mail server did not take`) {
			t.Errorf("the mail says %q", refused.text)
		}
		eventually(t, "the agent's page to say so", func() bool { return strings.Contains(s.mail().LastSent.Detail, "only names 1 of") })
	})
}

func TestTheFullestMailPassesPostfixsDefaultLimit(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newJoined(t, hubtest.SQLite(t), postfixLimit)
	first, over, last := file{"first", noise(mail.MaxAttachedBytes - 1)}, file{"over", "xx"}, file{"last", "x"}
	ids := s.postFiles("Full", first, over, last)
	full := s.receive("Full")
	full.wantFiles(t, first, last)
	if want := `Not attached: "over" (2 B). An email takes 7.0 MiB of files. With your key, call read_file or GET the hub's /files/` + ids[1]; !strings.Contains(full.text, want) {
		t.Errorf("the mail says %q", full.text)
	}
}

func TestAMailTooLargeToReadIsPostedAsFarAsItWas(t *testing.T) {
	testenv.Slow(t)
	t.Parallel()
	s := newJoined(t, hubtest.SQLite(t), 2*reader.MaxBytes)
	small := file{"small.csv", "a,b\n"}
	s.send(withFiles(written(botAddress, s.joinAddress, "a", "Both"), small, file{"huge.bin", noise(reader.MaxBytes * 3 / 4)}))
	const line = "(wigwag did not keep `huge.bin`. The email is over 35 MiB, and was read only that far. Send the rest in smaller ones.)"
	s.await("Both\n\n" + line)
	s.wantLastFiles(small)
	s.receive(line)
}
