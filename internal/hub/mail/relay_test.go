package mail_test

import (
	"io"
	"net"
	"net/textproto"
	"net/url"
	"strings"
	"testing"

	"github.com/emersion/go-smtp"

	"github.com/wigwag-mcp/wigwag/internal/hub/mail"
)

// picky is a relay without TLS that refuses the recipient or the content with these codes, unless 0.
type picky struct{ recipient, content int }

func refusal(code int) error {
	if code == 0 {
		return nil
	}
	return &smtp.SMTPError{Code: code, Message: "not today"}
}

func (p picky) NewSession(*smtp.Conn) (smtp.Session, error) { return p, nil }
func (picky) Mail(string, *smtp.MailOptions) error          { return nil }
func (p picky) Rcpt(string, *smtp.RcptOptions) error        { return refusal(p.recipient) }
func (p picky) Data(io.Reader) error                        { return refusal(p.content) }
func (picky) Reset()                                        {}
func (picky) Logout() error                                 { return nil }

func TestOnlyRefusedContentIsGivenUp(t *testing.T) {
	for _, tt := range []struct {
		relay    picky
		needsTLS bool
		final    bool
		detail   string
	}{
		{picky{recipient: 550}, false, false, "refused the agent's address"},
		{picky{content: 451}, false, false, "tried again"},
		{picky{content: 554}, false, true, "not today"},
		{picky{}, true, false, "STARTTLS"},
	} {
		listener, server := listen(t), smtp.NewServer(tt.relay)
		go func() { _ = server.Serve(listener) }()
		relay := relayOn(listener)
		if tt.needsTLS {
			relay.Server = relay.Server.WithTLS(nil)
		}
		got := relay.Send(t.Context(), mail.Letter{From: hubAddress, To: botAddress})
		if got.OK || got.Final != tt.final || !strings.Contains(got.Detail, tt.detail) {
			t.Errorf("%+v: got %+v", tt, got)
		}
	}
}

// scripted is a relay that greets, and answers each line that starts with a key. It takes any other.
func scripted(t *testing.T, answers map[string]string) mail.Relay {
	listener := listen(t)
	go func() {
		conn, err := listener.Accept()
		if err != nil {
			return
		}
		defer conn.Close()
		text := textproto.NewConn(conn)
		for answer := "220 hello"; text.PrintfLine("%s", answer) == nil; {
			line, _ := text.ReadLine()
			answer = "250 ok"
			for start, given := range answers {
				if strings.HasPrefix(line, start) {
					answer = given
				}
			}
		}
	}()
	return relayOn(listener)
}

func relayOn(listener net.Listener) mail.Relay {
	return mail.Relay{Server: mail.NewServer(&url.URL{Scheme: "smtp", Host: listener.Addr().String()}, password)}
}

func TestARefusalBeforeTheContentLosesNothing(t *testing.T) {
	relay := scripted(t, map[string]string{"DATA": "550 5.4.5 Daily quota exceeded for \x1b" + password})
	got := relay.Send(t.Context(), mail.Letter{From: hubAddress, To: botAddress})
	if got.OK || got.Final || !strings.Contains(got.Detail, "quota exceeded for …") {
		t.Errorf("got %+v", got)
	}
}
