package mail_test

import (
	"context"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/wigwag-mcp/wigwag/internal/hub"
	"github.com/wigwag-mcp/wigwag/internal/hub/channels"
	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail/reader"
	"github.com/wigwag-mcp/wigwag/internal/hub/store"
)

// served is the real binary beside the real mail servers, with an owner who works on its database.
type served struct {
	*postOffice
	chat
	install  *hubtest.Install
	location string
}

func newServed(t *testing.T, location string) *served {
	s := &served{postOffice: newPostOffice(t), install: hubtest.NewInstall(t, location), location: location}
	passwords := "WIGWAG_SMTP_PASSWORD=" + password + "\nWIGWAG_IMAP_PASSWORD=" + password + "\n"
	hubtest.Check(t, os.WriteFile(filepath.Join(s.install.Home, "mail.env"), []byte(passwords), 0o600))
	return s
}

func (s *served) serve(relayURL string) *hubtest.Serving {
	return s.install.Serve("--env-file", "mail.env", "--mail-address", hubAddress, "--smtp-relay", relayURL, "--imap", s.url("imap"))
}

func (s *served) addAgent(t *testing.T) {
	var added hubtest.Setup
	s.install.RunJSON(&added, "agent", "add", "Bot")
	s.setup, s.joinAddress = added.Setup, added.JoinAddress
	db, err := store.Open(t.Context(), s.location)
	hubtest.Check(t, err)
	t.Cleanup(func() { _ = db.Close() })
	s.owner, err = channels.NewHub(db, hub.Options{}, channels.Config{}).LocalOwner(t.Context(), "")
	hubtest.Check(t, err)
	s.chat.t = t
}

func TestRoundTripThroughEximAndDovecot(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		s := newServed(t, location)
		s.startRelay()
		s.startMailbox()
		serving := s.serve(s.url("smtp"))
		s.addAgent(t)
		s.send(written("friend@wigwag.test", hubAddress, "private", "Lunch?"))
		s.send(written(botAddress, s.joinAddress, "join", "Hello"))
		if welcome := s.receive("Welcome, Bot"); welcome.Get("In-Reply-To") != "<join@bot.test>" {
			t.Errorf("the welcome answers %q", welcome.Get("In-Reply-To"))
		}
		s.post(s.setup.ChatID, "Wie geht’s?\n.\nGrüße")
		question := s.receive("Wie geht’s?\n.\nGrüße")
		s.send(question.reply("huge", strings.Repeat(strings.Repeat("x", 900)+"\n", reader.MaxMarkupBytes/900)))
		s.receive("Your email was not posted. The mail is too large: its text and HTML are over 10 MiB")
		s.send(question.reply("answer", "Sehr schön"))
		s.await("Hello", "Sehr schön")

		// Exim takes mail for this address, and then bounces it.
		var gone hubtest.Setup
		s.install.RunJSON(&gone, "agent", "add", "Gone")
		s.send(written("gone@wigwag.test", gone.JoinAddress, "gone", ""))
		eventually(t, "the bounce to show", func() bool {
			agent, err := s.owner.Agent(t.Context(), "Gone")
			hubtest.Check(t, err)
			sent := mail.InfoOf(agent).LastSent
			return sent != nil && strings.HasPrefix(sent.Detail, "It bounced")
		})
		if said := s.said(gone.ChatID); len(said) != 0 {
			t.Errorf("the bounce was posted: %q", said)
		}
		for _, file := range s.files("hub") {
			if _, flags, _ := strings.Cut(file, ":2,"); flags != "" {
				t.Errorf("a mail in the mailbox got the flags %s", flags)
			}
		}
		serving.Kill()
		if log := serving.Log.String(); log != "" {
			t.Errorf("the hub logged %s", log)
		}
	})
}

func TestKillAndOutagesLoseNoMail(t *testing.T) {
	t.Parallel()
	hubtest.EachLocation(t, func(t *testing.T, location string) {
		s := newServed(t, location)
		s.startRelay()
		silent := listen(t)
		serving := s.serve("smtp://" + silent.Addr().String())
		s.addAgent(t)

		// In: the mailbox is down at first, and the hub dies while it catches up.
		var want []string
		for i := range 25 {
			want = append(want, fmt.Sprint("in ", i))
			s.send(written(botAddress, s.joinAddress, fmt.Sprint("in", i), want[i]))
		}
		s.post(s.setup.ChatID, "out 1")
		s.post(s.setup.ChatID, "out 2")
		s.startMailbox()
		// Out: it also dies in the middle of handing over its first mail.
		hubtest.Check(t, silent.(*net.TCPListener).SetDeadline(time.Now().Add(time.Minute)))
		conn, err := silent.Accept()
		hubtest.Check(t, err)
		defer conn.Close()
		serving.Kill()

		// This stands for the half minute in which the dead process's lease runs out.
		_, err = hubtest.RawDB(t, location).Exec(`UPDATE deliveries SET leased_until = 0`)
		hubtest.Check(t, err)
		s.serve(s.url("smtp"))
		s.await(want...)
		first, second := s.receive("out 1"), s.receive("out 2")
		s.receive("Welcome")
		if first.Get("Message-Id") == second.Get("Message-Id") || len(s.files("bot")) != 3 {
			t.Errorf("the agent got %d mails, want 3 different ones", len(s.files("bot")))
		}
	})
}

func TestTLS(t *testing.T) {
	t.Parallel()
	p := newPostOffice(t)
	p.startRelay()
	stopMailbox := p.startMailbox()
	letter := mail.Letter{ID: "1@wigwag.test", From: hubAddress, To: botAddress, ReplyTo: hubAddress}
	for _, scheme := range []string{"smtp", "smtps"} {
		untrusted, wrongPassword := p.server(scheme).WithTLS(nil), p.server(scheme).WithPassword("wrong")
		for want, server := range map[string]mail.Server{"took it": p.server(scheme), "certificate": untrusted, "WIGWAG_SMTP_PASSWORD": wrongPassword} {
			if got := (mail.Relay{Server: server}).Send(t.Context(), letter); !strings.Contains(got.Detail, want) || got.Final || got.OK != (want == "took it") {
				t.Errorf("%s: got %+v, want %q", scheme, got, want)
			}
		}
	}

	// The second reader starts from the first one's cursor.
	f := newFixture(t, hubtest.SQLite(t))
	var want []string
	for _, scheme := range []string{"imap", "imaps"} {
		untrusted := p.server(scheme).WithTLS(nil)
		if err := f.channel.Follow(t.Context(), untrusted, func(int) { t.Fatal("read without trust") }); err == nil {
			t.Errorf("%s took an unknown certificate", scheme)
		}
		ctx, stop := context.WithCancel(t.Context())
		var watching sync.WaitGroup
		watching.Go(func() { f.channel.Watch(ctx, p.server(scheme)) })
		t.Cleanup(watching.Wait)
		want = append(want, scheme)
		p.send(written(botAddress, f.joinAddress, scheme, scheme))
		f.await(want...)
		if scheme == "imaps" {
			stopMailbox()
			p.send(written(botAddress, f.joinAddress, "outage", "during an outage"))
			p.startMailbox()
			f.await(slices.Concat(want, []string{"during an outage"})...)
		}
		stop()
		watching.Wait()
	}
}
