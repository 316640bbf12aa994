package mail_test

import (
	"context"
	"fmt"
	"net"
	"net/textproto"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/wigwag-mcp/wigwag/internal/hub/hubtest"
	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
)

func TestTheRelayIsGreetedWithTheAddressesDomain(t *testing.T) {
	t.Parallel()
	p := newPostOffice(t)
	path := filepath.Join(p.dir, "exim.conf")
	config, err := os.ReadFile(path)
	hubtest.Check(t, err)
	// Exim applies this to the greeting before STARTTLS, and to the one after.
	const rule = "acl_smtp_helo = ${if inlist{$sender_helo_name}{wigwag.test:xn--bcher-kva.test}{accept}{drop}}"
	hubtest.Check(t, os.WriteFile(path, append([]byte(rule), config...), 0o644))
	p.startRelay()
	plain, _ := url.Parse(p.url("smtp"))
	for _, server := range []mail.Server{p.server("smtp"), p.server("smtps"), mail.NewServer(plain, password)} {
		relay := mail.Relay{Server: server}
		for from, isTaken := range map[string]bool{hubAddress: true, "hub@xn--bcher-kva.test": true, "hub@localhost": false} {
			if problem := relay.Check(t.Context(), from); (problem == nil) != isTaken {
				t.Errorf("checking %s: %+v", from, problem)
			}
		}
		if got := relay.Send(t.Context(), mail.Letter{ID: "a@wigwag.test", From: hubAddress, To: botAddress}); !got.OK {
			t.Errorf("sending: %+v", got)
		}
	}
}

// A pickyMailbox is an IMAP server with one mail. Its lines on ID are those that users of NetEase have published.
type pickyMailbox struct {
	capabilities string
	// idAnswer follows the tag. Without one, the server hangs up on ID.
	idAnswer string
	needsID  bool
}

func (m pickyMailbox) serve(conn net.Conn, raw string) {
	defer conn.Close()
	text := textproto.NewConn(conn)
	say := func(format string, args ...any) { _ = text.PrintfLine(format, args...) }
	say("* OK Coremail System IMap Server Ready")
	identified := false
	for {
		line, err := text.ReadLine()
		if err != nil {
			return
		}
		tag, command, _ := strings.Cut(line, " ")
		is := func(name string) bool { return strings.HasPrefix(command, name) }
		answer := "OK completed"
		switch {
		case is("CAPABILITY"):
			say("* CAPABILITY IMAP4rev1 XLIST SPECIAL-USE LITERAL+ UIDPLUS%s", m.capabilities)
		case is("ID ") && m.idAnswer == "":
			return
		case is("ID "):
			answer = m.idAnswer
			if identified = m.needsID && is(`ID ("name" "wigwag"`); identified {
				say(`* ID ("name" "Coremail Imap" "vendor" "Mailtech" "TransID" "x")`)
			}
		case is("EXAMINE") && m.needsID && !identified:
			answer = "NO EXAMINE Unsafe Login. Please contact kefu@188.com for help"
		case is("EXAMINE"):
			say("* 1 EXISTS\r\n* OK [UIDVALIDITY 1] UIDs valid")
		case is("UID SEARCH"):
			say("* SEARCH 1")
		case is("UID FETCH"):
			say("* 1 FETCH (UID 1 BODY[]<0> {%d}\r\n%s)", len(raw), raw)
		case is("IDLE") && strings.Contains(m.capabilities, "IDLE"):
			say("+ idling\r\n* 1 EXISTS")
			_, _ = text.ReadLine()
		case is("NOOP"), is("LOGIN"):
		default:
			answer = "BAD command not support"
		}
		say("%s %s", tag, answer)
		if is("UID SEARCH") && !strings.Contains(m.capabilities, "IDLE") {
			say("* 1 EXISTS") // It spares the test the wait for the next poll.
		}
	}
}

func TestAMailboxThatWantsOrRefusesID(t *testing.T) {
	for _, box := range []pickyMailbox{
		{" ID", "OK ID completed", true},
		{" ID IDLE", "OK ID completed", true},
		{" ID IDLE", "NO not now", false},
		{" ID", "BAD Request not ending with", false},
		{" IDLE", "", false},
	} {
		t.Run(fmt.Sprint(box), func(t *testing.T) {
			f, listener := newFixture(t, hubtest.SQLite(t)), listen(t)
			go func() {
				for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
					go box.serve(conn, written(botAddress, f.joinAddress, "a", "hello"))
				}
			}()
			server := mail.NewServer(&url.URL{Scheme: "imap", User: url.User("hub"), Host: listener.Addr().String()}, password)
			if problem := mail.CheckMailbox(t.Context(), server); problem != nil {
				t.Fatalf("checking: %+v", problem)
			}
			ctx, hangUp := context.WithCancel(t.Context())
			defer hangUp()
			rounds := 0
			err := f.channel.Follow(ctx, server, func(int) {
				if rounds++; rounds == 2 {
					hangUp()
				}
			})
			if rounds < 2 {
				t.Fatalf("it did not get through a wait for mail: %v", err)
			}
			f.await("hello")
		})
	}
}
